//! A folder on disk as a [`Tree`].

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use groundup_manifest::{File, Tree};

use crate::Ignored;

/// The largest file that a tree will read: 64 MiB. A larger one is listed, and fails when read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// The regular files below `root`, each read when it is first needed. `.git` and symbolic links
/// are left out. A file's origin is `name_prefix/path`, or its path if the prefix is empty.
pub fn read_folder(root: &Path, name_prefix: &str) -> io::Result<Tree> {
    let name_prefix = name_prefix.trim_end_matches('/');
    read_named(root, |path| join(name_prefix, path))
}

/// As [`read_folder`], without the folders that Git ignores, but for those that are `named`.
pub fn read_checkout(root: &Path, named: &[&str]) -> io::Result<Tree> {
    let mut ignored = Ignored::below(root);
    named.iter().for_each(|path| ignored.except(path));
    walk(root, |path| path.into(), |folder| ignored.skips(folder))
}

/// As [`read_folder`], without the folders that Git ignores.
pub fn read_checkout_as(root: &Path, name_prefix: &str) -> io::Result<Tree> {
    let mut ignored = Ignored::below(root);
    walk(root, |path| join(name_prefix, path), |folder| ignored.skips(folder))
}

pub(crate) fn read_named(root: &Path, name: impl Fn(&str) -> String) -> io::Result<Tree> {
    walk(root, name, |_| false)
}

fn walk(
    root: &Path,
    name: impl Fn(&str) -> String,
    mut skips: impl FnMut(&Path) -> bool,
) -> io::Result<Tree> {
    let mut files = Vec::new();
    let mut folders = vec![(root.to_owned(), String::new())];
    while let Some((on_disk, folder)) = folders.pop() {
        let named = |e: io::Error| io::Error::new(e.kind(), format!("{}: {e}", on_disk.display()));
        for entry in fs::read_dir(&on_disk).map_err(named)? {
            let entry = entry?;
            let (file_name, kind) = (entry.file_name(), entry.file_type()?);
            if file_name == ".git" {
                continue;
            }
            let path = join(&folder, &file_name.to_string_lossy());
            if kind.is_dir() && !skips(&entry.path()) {
                folders.push((entry.path(), path));
            } else if kind.is_file() {
                let file = lazy_file(&name(&path), entry.path());
                files.push((path, file));
            }
        }
    }
    Ok(files.into_iter().collect())
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, name].join("/") }
}

fn lazy_file(name: &str, on_disk: PathBuf) -> Arc<File> {
    File::lazy(name, move || read_file(&on_disk))
}

/// The content of a file, unless it is over [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    let too_large = || io::Error::other(format!("it is over {} MiB", MAX_FILE_BYTES >> 20));
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe that the user names has no size.
    if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}
