//! The files of the user's own repository as they were at a commit.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::git::INHERITED;
use crate::{FetchError, Result};

/// Nothing is to be run, or written to the user's repository.
const SETTINGS: [&str; 5] = [
    // A commit can hold a folder that looks like a repository, with commands in its `config`.
    "safe.bareRepository=explicit",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
];

/// A commit, checked out in a temporary folder.
pub struct Revision {
    top: PathBuf,
    scratch: TempDir,
}

impl Revision {
    /// Checks out `name` of the repository that holds `folder`. Its index and files stay untouched.
    pub fn check_out(folder: &Path, name: &str) -> Result<Self> {
        let top = run(git(folder).args(["rev-parse", "--show-toplevel"]))?;
        let revision = Self { top: Path::new(&top).canonicalize()?, scratch: TempDir::new()? };
        let commit = format!("{name}^{{commit}}");
        let commit = run(git(folder).args(["rev-parse", "--verify", "--end-of-options", &commit]));
        let commit = commit.ok().filter(|it| hex::decode(it).is_ok()).ok_or_else(|| {
            FetchError::new("there is no such commit here; a shallow clone must fetch it first")
        })?;

        std::fs::create_dir(revision.files())?;
        for arguments in [["read-tree", &commit], ["checkout-index", "--all"]] {
            let mut git = git(&revision.top);
            git.env("GIT_INDEX_FILE", revision.scratch.path().join("index"));
            run(git.env("GIT_WORK_TREE", revision.files()).args(arguments))?;
        }
        // This marks the top, which nothing that is read may leave.
        std::fs::create_dir(revision.files().join(".git"))?;
        Ok(revision)
    }

    /// What `path`, of the working tree, was at this commit. Unset if it was not there.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let path = self.files().join(path.canonicalize().ok()?.strip_prefix(&self.top).ok()?);
        path.exists().then_some(path)
    }

    fn files(&self) -> PathBuf {
        self.scratch.path().join("files")
    }
}

pub(crate) fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).env("GIT_LFS_SKIP_SMUDGE", "1").env_remove("GIT_DIR");
    for name in INHERITED {
        git.env_remove(name);
    }
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git
}

pub(crate) fn run(git: &mut Command) -> Result<String> {
    let output = git.output().map_err(|it| FetchError::new(format!("cannot run git: {it}")))?;
    if !output.status.success() {
        return Err(FetchError::new(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}
