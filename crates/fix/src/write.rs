//! Writing the changes: all of them, or none.

use std::fs::{self, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Component, Path, PathBuf};

use groundup_engine::edit::Change;
use groundup_fetch::Checkout;
use tempfile::NamedTempFile;

const OWNER_MAY_WRITE: u32 = 0o200;
/// The mode of a new file, less the umask.
const NEW_FILE_MODE: u32 = 0o666;

/// Why the changes were not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The files are as they were.
    #[error("cannot write {file}: {cause}; nothing was changed")]
    Refused {
        /// The file that stood in the way.
        file: String,
        /// What is wrong with it.
        cause: Refusal,
    },
    /// A write failed, and so did taking back an earlier one.
    #[error("cannot write {file}: {cause}; and these could not be restored: {}", left.join(", "))]
    Incomplete {
        /// The file that could not be written.
        file: String,
        /// What the system said.
        cause: io::Error,
        /// The files that stay changed.
        left: Vec<String>,
    },
}

/// What keeps one file from being written.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// It, or a folder on the way to it, is a link.
    #[error("{0} is a symbolic link")]
    Link(String),
    /// It lies above the top of the checkout, or in Git's own folder.
    #[error("it lies outside the repository")]
    Outside,
    /// Its owner may not write to it.
    #[error("it is read-only")]
    ReadOnly,
    /// The same for its folder.
    #[error("its folder is read-only")]
    ReadOnlyFolder,
    /// It is to be new, and its name is taken.
    #[error("something of that name is there, and was not read")]
    Unread,
    /// Someone else has edited it.
    #[error("it has changed since it was read")]
    Changed,
    /// Only root can give a file to another user.
    #[error("its owner and group cannot be kept: {0}")]
    Owner(io::Error),
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Whether [`write`] would refuse any of these changes to `folder`. Nothing is written.
pub fn check_writable(folder: &Path, changes: &[Change]) -> Result<(), WriteError> {
    targets(folder, changes).map(drop)
}

/// Makes every change to `folder`, or none.
pub fn write(folder: &Path, changes: &[Change]) -> Result<(), WriteError> {
    let mut targets = targets(folder, changes)?;
    // If the process is killed halfway, what moves is in both places, and never in neither.
    targets.sort_by_key(|target| (target.change.before.is_some(), target.change.after.is_none()));
    let mut new_folders = Vec::new();
    let stage =
        |target| Staged::new(target, &mut new_folders).map_err(|why| refused(target.change, why));
    let result = targets.iter().map(stage).collect::<Result<Vec<_>, _>>().and_then(commit);
    let emptied = targets.iter().filter(|target| target.change.after.is_none());
    let unused: Vec<&Path> = match result {
        Ok(()) => emptied.filter_map(|target| target.path.parent()).collect(),
        Err(_) => new_folders.iter().rev().map(PathBuf::as_path).collect(),
    };
    // A folder goes only if it is empty.
    unused.into_iter().for_each(|folder| _ = fs::remove_dir(folder));
    result
}

/// A change, and the place on disk where it may be made.
struct Target<'a> {
    change: &'a Change,
    path: PathBuf,
    /// The file whose mode and owner it is to have.
    model: Option<PathBuf>,
}

/// A change whose new and old content both wait beside their place, so that only renames are left.
struct Staged<'a> {
    target: &'a Target<'a>,
    after: Option<NamedTempFile>,
    before: Option<NamedTempFile>,
}

fn refused(change: &Change, cause: Refusal) -> WriteError {
    WriteError::Refused { file: change.file.clone(), cause }
}

fn targets<'a>(folder: &Path, changes: &'a [Change]) -> Result<Vec<Target<'a>>, WriteError> {
    let checkout = Checkout::around(folder);
    let target = |change: &'a Change| {
        let folder = folder.canonicalize()?;
        let top = checkout.as_ref().map_or(folder.as_path(), Checkout::top);
        let path = locate(top, &folder, &change.file)?;
        inspect(&path, change)?;
        let model = match (&change.before, &change.moved_from) {
            (Some(_), _) => Some(path.clone()),
            (None, source) => source.as_ref().map(|file| folder.join(file)),
        };
        Ok(Target { change, path, model })
    };
    changes.iter().map(|change| target(change).map_err(|why| refused(change, why))).collect()
}

/// Where `file` of `folder` is, if the way there stays below `top` and passes no link.
fn locate(top: &Path, folder: &Path, file: &str) -> Result<PathBuf, Refusal> {
    let (mut path, mut walked) = (folder.to_owned(), PathBuf::new());
    for part in Path::new(file).components() {
        walked.push(part);
        match part {
            Component::CurDir => {}
            Component::ParentDir if path != top => _ = path.pop(),
            Component::Normal(name) if !name.eq_ignore_ascii_case(".git") => path.push(name),
            _ => return Err(Refusal::Outside),
        }
        if path.is_symlink() {
            return Err(Refusal::Link(walked.display().to_string()));
        }
    }
    Ok(path)
}

/// Modes are looked at here, since the system holds neither root nor a rename to them.
fn inspect(path: &Path, change: &Change) -> Result<(), Refusal> {
    let is_read_only = |metadata: &Metadata| metadata.mode() & OWNER_MAY_WRITE == 0;
    match (&change.before, path.symlink_metadata()) {
        (None, Ok(_)) => return Err(Refusal::Unread),
        (None, Err(error)) if error.kind() == io::ErrorKind::NotFound => {}
        (_, Err(error)) => return Err(error.into()),
        (Some(_), Ok(metadata)) if is_read_only(&metadata) => return Err(Refusal::ReadOnly),
        (Some(before), Ok(metadata)) => {
            if !metadata.is_file() || fs::read(path)? != before.as_bytes() {
                return Err(Refusal::Changed);
            }
        }
    }
    let folder = path.ancestors().skip(1).find_map(|above| above.metadata().ok());
    if folder.as_ref().is_some_and(is_read_only) { Err(Refusal::ReadOnlyFolder) } else { Ok(()) }
}

impl<'a> Staged<'a> {
    fn new(target: &'a Target, new_folders: &mut Vec<PathBuf>) -> Result<Self, Refusal> {
        let folder = target.path.parent().ok_or(Refusal::Outside)?;
        make_folder(folder, new_folders)?;
        let model = target.model.as_deref();
        if let Some(old_folder) = model.and_then(Path::parent)
            && new_folders.iter().any(|new| new == folder)
        {
            // A private folder may be all that protects what is in it.
            let mode = folder.metadata()?.mode() & (old_folder.metadata()?.mode() | !0o077);
            fs::set_permissions(folder, Permissions::from_mode(mode))?;
        }
        let stage = |content: &Option<String>| {
            content.as_deref().map(|text| temporary_file(folder, text, model)).transpose()
        };
        Ok(Self {
            target,
            after: stage(&target.change.after)?,
            before: stage(&target.change.before)?,
        })
    }
}

fn commit(mut staged: Vec<Staged>) -> Result<(), WriteError> {
    for position in 0..staged.len() {
        let Staged { target, after, before } = &mut staged[position];
        let change = target.change;
        let Err(cause) = put(&target.path, after.take(), before.is_some()) else { continue };
        let unrestored = |Staged { target, before, .. }: Staged| {
            let restored = put(&target.path, before, target.change.after.is_some());
            restored.is_err().then(|| target.change.file.clone())
        };
        let left: Vec<String> = staged.drain(..position).rev().filter_map(unrestored).collect();
        return Err(match left.is_empty() {
            true => refused(change, cause.into()),
            false => WriteError::Incomplete { file: change.file.clone(), cause, left },
        });
    }
    Ok(())
}

/// A file is replaced in one step, so that it is never seen half written.
fn put(path: &Path, content: Option<NamedTempFile>, replaces: bool) -> io::Result<()> {
    match content {
        None => fs::remove_file(path),
        Some(file) if replaces => Ok(file.persist(path).map(drop)?),
        Some(file) => Ok(file.persist_noclobber(path).map(drop)?),
    }
}

fn temporary_file(
    folder: &Path,
    text: &str,
    model: Option<&Path>,
) -> Result<NamedTempFile, Refusal> {
    let mut builder = tempfile::Builder::new();
    if model.is_none() {
        builder.permissions(Permissions::from_mode(NEW_FILE_MODE));
    }
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    match model.map(Path::metadata).transpose()? {
        Some(model) => {
            give_to(file.path(), &model).map_err(Refusal::Owner)?;
            file.as_file().set_permissions(model.permissions())?;
        }
        None => adopt(file.path(), folder)?,
    }
    Ok(file)
}

fn make_folder(folder: &Path, new_folders: &mut Vec<PathBuf>) -> io::Result<()> {
    if let Some(parent) = folder.parent().filter(|_| !folder.exists()) {
        make_folder(parent, new_folders)?;
        fs::create_dir(folder)?;
        new_folders.push(folder.into());
        adopt(folder, parent)?;
    }
    Ok(())
}

/// Gives what root has just made to the owner of its folder. Anyone else keeps what they make.
fn adopt(path: &Path, folder: &Path) -> io::Result<()> {
    if path.metadata()?.uid() == 0 {
        // In a container, root may lack the right. The file is still of use.
        _ = give_to(path, &folder.metadata()?);
    }
    Ok(())
}

fn give_to(path: &Path, model: &Metadata) -> io::Result<()> {
    let own = path.metadata()?;
    match (own.uid(), own.gid()) == (model.uid(), model.gid()) {
        true => Ok(()),
        false => chown(path, Some(model.uid()), Some(model.gid())),
    }
}

#[cfg(test)]
mod tests {
    use groundup_testkit::folder;

    use super::*;

    fn change(file: &str, before: Option<&str>, after: Option<&str>) -> Change {
        let [before, after] = [before, after].map(|text| text.map(String::from));
        Change { file: file.into(), before, after, moved_from: None }
    }

    fn names(folder: &Path) -> Vec<String> {
        let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name();
        entries.into_iter().map(|entry| entry.unwrap().file_name().display().to_string()).collect()
    }

    #[test]
    fn one_refusal_leaves_every_file_alone() {
        let root = folder("#- repo/a.yaml\nold\n#- repo/b.yaml\nold\n#- outside/c.yaml\nold\n");
        let repo = root.path().join("repo");
        for (link, target) in [("out", "../outside"), ("l.yaml", "b.yaml"), ("dangling", "../x")] {
            std::os::unix::fs::symlink(target, repo.join(link)).unwrap();
        }
        let listed = names(root.path());
        for (file, before, cause) in [
            ("out/c.yaml", Some("old\n"), "out is a symbolic link"),
            ("out/new.yaml", None, "out is a symbolic link"),
            ("l.yaml", Some("old\n"), "l.yaml is a symbolic link"),
            ("dangling", None, "dangling is a symbolic link"),
            ("dangling/new.yaml", None, "dangling is a symbolic link"),
            ("../outside/c.yaml", Some("old\n"), "it lies outside the repository"),
            (".git/config", None, "it lies outside the repository"),
            ("b.yaml", None, "something of that name is there"),
            ("b.yaml", Some("older\n"), "it has changed since it was read"),
            ("b.yaml/c.yaml", None, "Not a directory"),
        ] {
            let changes = [
                change("a.yaml", Some("old\n"), Some("new\n")),
                change(file, before, Some("new\n")),
            ];
            let error = write(&repo, &changes).unwrap_err().to_string();
            assert!(error.starts_with(&format!("cannot write {file}: {cause}")), "{error}");
            assert_eq!(fs::read_to_string(repo.join("a.yaml")).unwrap(), "old\n");
            assert_eq!(names(root.path()), listed);
        }
    }

    #[test]
    fn a_failure_halfway_takes_back_what_was_written() {
        let root = folder("#- a.yaml\nold\n#- b.yaml\nold\n");
        let removal = change("b.yaml", Some("old\n"), None);
        let changes = [
            change("new/c.yaml", None, Some("new\n")),
            change("a.yaml", Some("old\n"), Some("new\n")),
            removal.clone(),
            removal,
        ];
        let error = write(root.path(), &changes).unwrap_err();
        assert!(matches!(error, WriteError::Refused { .. }), "{error}");
        assert_eq!(names(root.path()), ["a.yaml", "b.yaml"]);
        assert_eq!(fs::read_to_string(root.path().join("a.yaml")).unwrap(), "old\n");
    }
}
