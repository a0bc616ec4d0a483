//! The files of the user's own repository as they were at a commit.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use groundup_scratch::Scratch;

use crate::checkout::{GITLINK, git, text};
use crate::{Checkout, FetchError, MAX_FILE_BYTES, Result, read_checkout};

/// A commit, checked out in a temporary folder. It differs from the working tree only in what is
/// committed: it has the same name, remotes and ignored files, and its submodules.
pub struct Revision {
    top: PathBuf,
    files: PathBuf,
    _scratch: Scratch,
}

impl Revision {
    /// Checks out `name` of the repository that holds `folder`. Its index and files stay untouched.
    pub fn check_out(folder: &Path, name: &str) -> Result<Self> {
        let top = text(git(folder).args(["rev-parse", "--show-toplevel"]))?;
        let checkout = Checkout::at(Path::new(&top));
        let checkout = checkout.ok_or_else(|| FetchError::new("it is in no Git checkout"))?;
        let commit = resolve(&checkout, name).ok_or_else(|| {
            FetchError::new("there is no such commit here; a shallow clone must fetch it first")
        })?;
        let (top, scratch) = (checkout.top().to_owned(), Scratch::new()?);
        let files = scratch.path().join(top.file_name().unwrap_or("files".as_ref()));
        let named = folder.canonicalize()?;
        let named = named.strip_prefix(&top).ok().and_then(Path::to_str);
        write_worktree(&checkout, &commit, &files, named.as_slice())?;
        Ok(Self { top, files, _scratch: scratch })
    }

    /// The top of the checkout that it was taken from.
    pub fn working_tree(&self) -> &Path {
        &self.top
    }

    /// What `path`, of the working tree, was at this commit. Unset if it was not there.
    pub fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let path = self.files.join(path.canonicalize().ok()?.strip_prefix(&self.top).ok()?);
        path.exists().then_some(path)
    }
}

fn resolve(checkout: &Checkout, name: &str) -> Option<String> {
    let name = format!("{name}^{{commit}}");
    let commit = text(checkout.git().args(["rev-parse", "--verify", "--end-of-options", &name]));
    commit.ok().filter(|commit| hex::decode(commit).is_ok())
}

/// Makes `target` a linked worktree, of which the repository keeps no record. The folders that are
/// `named` are there even if Git ignores them.
fn write_worktree(checkout: &Checkout, commit: &str, target: &Path, named: &[&str]) -> Result<()> {
    let common = checkout.top().join(text(checkout.git().args(["rev-parse", "--git-common-dir"]))?);
    fs::create_dir_all(target.join(".git"))?;
    fs::write(target.join(".git/commondir"), common.as_os_str().as_encoded_bytes())?;
    fs::write(target.join(".git/HEAD"), commit)?;
    for arguments in [["read-tree", commit], ["checkout-index", "--all"]] {
        // The user's own Git folder has the keys of filters that decrypt.
        let mut git = checkout.git();
        git.env("GIT_INDEX_FILE", target.join(".git/index")).env("GIT_WORK_TREE", target);
        text(git.args(arguments))?;
    }
    copy_ignored_files(checkout, target, named)?;

    let entries = Checkout::at(target).map(|it| it.ls_files(&["--stage"])).transpose()?;
    for entry in entries.iter().flatten().filter_map(|it| it.to_str()?.strip_prefix(GITLINK)) {
        let Some((commit, path)) = entry.split_once(" 0\t") else { continue };
        let submodule = Checkout::at(&checkout.top().join(path));
        if let Some(submodule) = submodule.filter(|it| resolve(it, commit).is_some()) {
            write_worktree(&submodule, commit, &target.join(path), &[])?;
        }
    }
    Ok(())
}

/// No commit has these, such as the values of a plan, so every revision shares them.
fn copy_ignored_files(checkout: &Checkout, target: &Path, named: &[&str]) -> Result<()> {
    let options = ["--others", "--ignored", "--exclude-standard", "--directory"];
    let ignored = checkout.ls_files(&options)?;
    if ignored.is_empty() {
        return Ok(());
    }
    let tree = read_checkout(checkout.top(), named)?;
    let files = tree.files().map(|(name, _)| Path::new(name));
    let files = files.filter(|name| ignored.iter().any(|path| name.starts_with(path)));
    let links = ignored.iter().filter(|name| checkout.top().join(name).is_symlink());
    for name in files.chain(links.map(PathBuf::as_path)) {
        let (from, to) = (checkout.top().join(name), target.join(name));
        // What the commit has there stays, and so does a link on the way, which may lead anywhere.
        let is_free = to.symlink_metadata().is_err()
            && !to.ancestors().take_while(|it| *it != target).any(Path::is_symlink);
        if is_free && from.symlink_metadata()?.len() <= MAX_FILE_BYTES {
            // One that cannot be copied matters only if it is read, and the head then says so.
            _ = fs::create_dir_all(to.with_file_name("")).and_then(|()| match from.read_link() {
                Ok(link) => symlink(link, to),
                Err(_) => fs::copy(from, to).map(drop),
            });
        }
    }
    Ok(())
}
