//! Writing the changes: all of them, or none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

/// One file, before and after. It is absent where that is `None`.
#[derive(Clone, Debug)]
pub struct Change {
    /// Its name in reports.
    pub file: String,
    /// Where it is.
    pub path: PathBuf,
    /// Its content now.
    pub before: Option<String>,
    /// Its content afterwards.
    pub after: Option<String>,
}

/// Makes every change. If one cannot be made, or a file is no longer as it was read, none stays.
pub fn write(changes: &[Change]) -> io::Result<()> {
    let named = |change: &Change, error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("cannot write {}: {error}; nothing was changed", change.file),
        )
    };
    for change in changes {
        if fs::read_to_string(&change.path).ok() != change.before {
            return Err(named(change, io::Error::other("it has changed since it was read")));
        }
    }
    for (done, change) in changes.iter().enumerate() {
        if let Err(error) = put(&change.path, change.after.as_deref()) {
            changes[..done].iter().rev().try_for_each(|it| put(&it.path, it.before.as_deref()))?;
            return Err(named(change, error));
        }
    }
    Ok(())
}

/// A file is replaced in one step, so that it is never seen half written.
fn put(path: &Path, content: Option<&str>) -> io::Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().unwrap_or(Path::new("."));
    let Some(content) = content else {
        fs::remove_file(path)?;
        // It goes only if that left it empty.
        _ = fs::remove_dir(folder);
        return Ok(());
    };
    let Ok(metadata) = fs::metadata(path) else {
        fs::create_dir_all(folder)?;
        return fs::write(path, content);
    };
    let new = NamedTempFile::new_in(folder)?;
    fs::write(&new, content)?;
    fs::set_permissions(&new, metadata.permissions())?;
    Ok(new.persist(path).map(drop)?)
}
