//! What the checkout has on disk and its tree does not: symbolic links, and what Git ignores.

use groundup_fetch::Ignored;
use groundup_manifest::path;
use walkdir::{DirEntry, WalkDir};

use crate::Repository;

/// Why a path is not in the tree.
pub enum LeftOut<'a> {
    /// This part of it is a symbolic link.
    Link(&'a str),
    /// Git ignores this part of it.
    Ignored(&'a str),
}

/// Why the tree lacks `place`, if the checkout may have it.
pub fn cause<'a>(repository: &Repository, place: &'a str) -> Option<LeftOut<'a>> {
    let checkout = &repository.folder;
    let on_the_way = || path::folders(place).chain([place]);
    if let Some(link) = on_the_way().find(|prefix| checkout.join(prefix).is_symlink()) {
        return Some(LeftOut::Link(link));
    }
    if !checkout.join(place).exists() {
        return None;
    }
    let mut ignored = Ignored::below(checkout);
    on_the_way().find(|prefix| ignored.skips(&checkout.join(prefix))).map(LeftOut::Ignored)
}

/// The symbolic links in `folder`, by their names from it.
pub fn links(repository: &Repository, folder: &str, recurse: bool) -> Vec<String> {
    let folder = repository.folder.join(folder);
    let walk = WalkDir::new(&folder).follow_root_links(false).sort_by_file_name();
    let entries = walk.max_depth(if recurse { usize::MAX } else { 1 }).into_iter();
    let mut ignored = Ignored::below(&folder);
    let is_read = |entry: &DirEntry| {
        entry.file_name() != ".git" && !(entry.file_type().is_dir() && ignored.skips(entry.path()))
    };
    let links = entries.filter_entry(is_read).flatten().filter(|entry| entry.path_is_symlink());
    let name = |link: DirEntry| Some(link.path().strip_prefix(&folder).ok()?.to_str()?.to_owned());
    links.filter_map(name).collect()
}
