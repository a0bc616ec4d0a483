//! The Git checkout that the user's files lie in, and what Git says of it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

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

/// How `git ls-files --stage` starts the line of a submodule.
pub(crate) const GITLINK: &str = "160000 ";

/// A working tree: of a clone, a linked worktree or a submodule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Checkout {
    top: PathBuf,
}

/// A remote of a checkout.
pub struct Remote {
    /// Such as `origin`.
    pub name: String,
    /// It may hold a login.
    pub url: String,
}

impl Checkout {
    /// The innermost one that holds `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.canonicalize().ok()?.ancestors().find_map(Self::at)
    }

    /// The one whose top is `folder`.
    pub fn at(folder: &Path) -> Option<Self> {
        let top = folder.join(".git").exists().then(|| folder.canonicalize().ok())??;
        Some(Self { top })
    }

    /// Its top folder, with no link in the path.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Its remotes. There are none if Git cannot tell.
    pub fn remotes(&self) -> Vec<Remote> {
        let mut git = self.git();
        git.args(["config", "--local", "--null", "--get-regexp", r"^remote\..*\.url$"]);
        let remote = |entry: &str| {
            let (name, url) = entry.strip_prefix("remote.")?.split_once(".url\n")?;
            Some(Remote { name: name.into(), url: url.into() })
        };
        text(&mut git).unwrap_or_default().split('\0').filter_map(remote).collect()
    }

    /// Every file that Git tracks, named from the top.
    pub fn tracked_files(&self) -> Result<Vec<PathBuf>> {
        self.ls_files(&["--cached"])
    }

    /// Whether `folder` only happens to lie in this checkout: Git tracks files, but none in it.
    pub fn leaves_out(&self, folder: &Path) -> Result<bool> {
        let (tracked, folder) = (self.tracked_files()?, folder.canonicalize()?);
        let is_inside = |file: &PathBuf| self.top.join(file).starts_with(&folder);
        Ok(!tracked.is_empty() && !tracked.iter().any(is_inside))
    }

    /// What Git tracks below `folder` and has not checked out: submodules, and the files that a
    /// sparse checkout omits. They are named from the top.
    pub fn absent(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_absent = |entry: &PathBuf| {
            let (state, name) = entry.to_str()?.split_once('\t')?;
            let on_disk = self.top.join(name);
            let is_absent = match state.split_once(' ')? {
                (_, stage) if stage.starts_with(GITLINK) => !on_disk.join(".git").exists(),
                ("S", _) => !on_disk.exists(),
                _ => false,
            };
            (is_absent && on_disk.starts_with(folder)).then(|| name.into())
        };
        Ok(self.ls_files(&["-t", "--stage"])?.iter().filter_map(is_absent).collect())
    }

    /// What `git ls-files` lists with these options.
    pub(crate) fn ls_files(&self, options: &[&str]) -> Result<Vec<PathBuf>> {
        let listing = run(self.git().args(["ls-files", "-z"]).args(options))?;
        let entries = listing.split(|byte| *byte == 0).filter(|entry| !entry.is_empty());
        Ok(entries.map(|entry| OsStr::from_bytes(entry).into()).collect())
    }

    /// Naming both folders also lets Git read a checkout of another user, as in a container.
    pub(crate) fn git(&self) -> Command {
        let mut git = git(&self.top);
        git.env("GIT_DIR", self.top.join(".git")).env("GIT_WORK_TREE", &self.top);
        git
    }
}

/// Git in `folder`, where it finds the repository by itself.
pub(crate) fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).env("GIT_LFS_SKIP_SMUDGE", "1").env_remove("GIT_DIR");
    for name in INHERITED {
        git.env_remove(name);
    }
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git
}

/// What Git prints, without the last newline.
pub(crate) fn text(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(git)?).trim_end_matches('\n').into())
}

fn run(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().map_err(|it| FetchError::new(format!("cannot run git: {it}")))?;
    if !output.status.success() {
        return Err(FetchError::new(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(output.stdout)
}
