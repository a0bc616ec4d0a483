//! Files as a tool on the user's machine sees them: through symbolic links, and beside the folder.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use groundup_fetch::Ignored;
use groundup_manifest::{File, Tree, path};
use groundup_repo::{Failure, Overlay, Repository};
use walkdir::{DirEntry, WalkDir};

use crate::sops::Decryptor;

/// How many links to folders are followed. A short chain of links can multiply into billions of paths.
const MAX_FOLDER_LINKS: usize = 1_000;

/// A tree that grows as more of the disk is asked for. Its files are named from one folder.
pub(crate) struct Disk {
    pub tree: Tree,
    /// The top of the Git checkout, or else of the file system. Nothing outside it is read.
    top: PathBuf,
    /// The folder that files are named from, as a path of the tree.
    home: String,
    mounted: Vec<String>,
    /// The folders that were left out because Git ignores them.
    ignored: Vec<String>,
    folder_links: usize,
    decryptor: Decryptor,
    overlay: Overlay,
}

impl Disk {
    pub(crate) fn new(repository: &Repository, decryptor: Decryptor) -> Result<Self, Failure> {
        let folder = &repository.folder;
        let unreadable = |cause| Failure::Unreadable { path: folder.into(), cause };
        let folder = folder.canonicalize().map_err(unreadable)?;
        let is_top = |folder: &&Path| folder.join(".git").exists() || folder.parent().is_none();
        let top = folder.ancestors().find(is_top).unwrap_or(&folder).to_owned();
        let home = tree_path(&top, &folder);
        Ok(Self {
            tree: Tree::default(),
            top,
            home,
            mounted: Vec::new(),
            ignored: Vec::new(),
            folder_links: 0,
            decryptor,
            overlay: repository.overlay.clone(),
        })
    }

    /// The path in the tree of what is at `relative` from the folder, unless that leaves the checkout.
    pub(crate) fn locate(&self, relative: &str) -> Option<String> {
        path::join(&self.home, relative)
    }

    /// Where `place` is on disk.
    pub(crate) fn path(&self, place: &str) -> PathBuf {
        self.top.join(place).components().collect()
    }

    /// The top of the Git checkout, if there is one.
    pub(crate) fn checkout(&self) -> Option<&Path> {
        self.top.parent().map(|_| self.top.as_path())
    }

    /// The path in the tree of a file that the user named.
    pub(crate) fn place_of(&self, path: &Path) -> Option<String> {
        path.canonicalize()
            .ok()
            .filter(|real| real.starts_with(&self.top))
            .map(|real| tree_path(&self.top, &real))
    }

    /// A file that the user named, which may be anywhere.
    pub(crate) fn outside_file(&self, path: &Path) -> Result<Arc<File>, Failure> {
        let name = self
            .place_of(path)
            .map_or_else(|| path.display().to_string(), |place| self.name(&place));
        let read = || {
            self.decryptor.open(
                &name,
                &std::path::absolute(path)?,
                groundup_fetch::read_file(path)?,
            )
        };
        read()
            .map(|content| File::new(&name, content))
            .map_err(|cause| Failure::Unreadable { path: path.into(), cause })
    }

    /// Whether `place` lies in a folder that was left out, and would be read if it were asked for.
    pub(crate) fn is_ignored(&self, place: &str) -> bool {
        let depth = |folders: &[String]| {
            folders
                .iter()
                .filter(|folder| path::below(folder, place).is_some())
                .map(String::len)
                .max()
        };
        depth(&self.ignored) > depth(&self.mounted)
    }

    /// Adds the file or folder at `wanted`, if there is one, and returns the paths that are new. The
    /// folders below it that Git ignores are left out.
    pub(crate) fn mount(&mut self, wanted: &str) -> Result<Vec<String>, Failure> {
        let start = self.top.join(wanted);
        let is_mounted = self.mounted.iter().any(|folder| path::below(folder, wanted).is_some());
        if !start.exists() || (is_mounted && !self.is_ignored(wanted)) {
            return Ok(Vec::new());
        }
        self.mounted.push(wanted.into());
        let (mut added, mut ignored) = (Vec::new(), Ignored::below(&start));
        let mut walk = WalkDir::new(&start).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let (on_disk, problem) = match entry {
                Ok(entry) if entry.file_name() == ".git" && entry.file_type().is_dir() => {
                    walk.skip_current_dir();
                    continue;
                }
                Ok(entry) if entry.file_type().is_dir() && ignored.skips(entry.path()) => {
                    self.ignored.push(tree_path(&self.top, entry.path()));
                    walk.skip_current_dir();
                    continue;
                }
                Ok(entry) => match (self.obstacle(&entry), entry.file_type()) {
                    // Tools keep such links in hidden folders, which are read only by name.
                    (Some(cause), kind) if is_hidden(&start, entry.path()) => {
                        if kind.is_dir() {
                            walk.skip_current_dir();
                        }
                        (entry.into_path(), Some(cause))
                    }
                    (Some(cause), _) => return Err(refusal(entry.into_path(), cause)),
                    (None, kind) if kind.is_file() => (entry.into_path(), None),
                    (None, kind) if kind.is_dir() => {
                        self.folder_links += usize::from(entry.path_is_symlink());
                        if self.folder_links > MAX_FOLDER_LINKS {
                            let cause =
                                format!("it takes more than {MAX_FOLDER_LINKS} links to folders");
                            return Err(refusal(start, &cause));
                        }
                        continue;
                    }
                    // Opening a pipe would wait for ever.
                    (None, _) => (entry.into_path(), Some("it is not a regular file")),
                },
                // Following a link opens the folder, before it can be skipped.
                Err(ref error) if error.path().is_some_and(|path| ignored.skips(path)) => continue,
                // A link to nowhere matters only if it is read.
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|cause| cause.kind() == io::ErrorKind::NotFound) =>
                {
                    (error.path().unwrap_or(&start).to_owned(), Some("it links to nothing"))
                }
                Err(ref error)
                    if let Some(path) = error.path().filter(|path| is_hidden(&start, path)) =>
                {
                    (path.to_owned(), Some("it cannot be followed"))
                }
                Err(error) => return Err(Failure::Unreadable { path: start, cause: error.into() }),
            };
            let place = tree_path(&self.top, &on_disk);
            let (name, decryptor) = (self.name(&place), self.decryptor.clone());
            let edited = self.overlay.get(&name).cloned().flatten();
            let file = File::lazy(&name.clone(), move || match problem {
                _ if let Some(edited) = &edited => Ok(edited.as_bytes().into()),
                Some(problem) => Err(io::Error::other(problem)),
                None => decryptor.open(&name, &on_disk, groundup_fetch::read_file(&on_disk)?),
            });
            self.tree.insert(&place, file);
            added.push(place);
        }
        Ok(added)
    }

    /// Why `entry` may not be read, if so. Git's own folder often holds a login.
    fn obstacle(&self, entry: &DirEntry) -> Option<&'static str> {
        if !entry.path_is_symlink() && entry.depth() > 0 {
            return None;
        }
        let target = entry.path().canonicalize().unwrap_or_default();
        match target.strip_prefix(&self.top) {
            Err(_) => Some("it links out of the repository"),
            Ok(inside) => inside
                .iter()
                .any(|part| part.eq_ignore_ascii_case(".git"))
                .then_some("it lies in Git's own folder"),
        }
    }

    /// The relative path from the folder to `place`.
    fn name(&self, place: &str) -> String {
        let mut shared = self.home.as_str();
        let mut name = String::new();
        loop {
            if let Some(rest) = path::below(shared, place) {
                return name + rest;
            }
            shared = path::parent(shared);
            name.push_str("../");
        }
    }
}

fn refusal(path: PathBuf, cause: &str) -> Failure {
    Failure::Unreadable { path, cause: io::Error::other(cause) }
}

fn is_hidden(start: &Path, on_disk: &Path) -> bool {
    tree_path(start, on_disk).split('/').any(|part| part.starts_with('.'))
}

fn tree_path(top: &Path, on_disk: &Path) -> String {
    let parts = on_disk.strip_prefix(top).unwrap_or(on_disk).components();
    let names = parts.filter(|part| matches!(part, Component::Normal(_)));
    names.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
