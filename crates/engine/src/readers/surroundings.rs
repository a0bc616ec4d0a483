//! What a draft's own files do not show: the rest of the checkout, its links, and its addresses.

use std::path::Path;

use groundup_fetch::{Checkout, FetchError};
use groundup_manifest::{File, Tree, path};
use groundup_repo::git_url::normalized;
use groundup_repo::layout::is_a_manifest;
use walkdir::{DirEntry, WalkDir};

use super::has_a_placeholder;
use crate::edit::Moves;
use crate::{Analysis, Scope};

/// The checkout around the folder that was named.
pub struct Surroundings {
    /// The folder that was named, from the top of the checkout.
    home: String,
    /// The tracked files outside that folder.
    outside: Tree,
    /// Each symbolic link, and the place that it leads to.
    pub links: Vec<(String, String)>,
    /// The last part of each URL that this repository is known by.
    names: Vec<String>,
}

impl Surroundings {
    /// Fails if the checkout holds more than the folder, and Git cannot list it or omits it.
    pub fn new(analysis: &Analysis) -> Result<Self, FetchError> {
        let repository = &analysis.repository;
        let folder = repository.folder.canonicalize().unwrap_or_else(|_| repository.folder.clone());
        let mut checkout = Checkout::around(&folder).filter(|_| analysis.scope == Scope::Checkout);
        match checkout
            .as_ref()
            .map(|checkout| (checkout.leaves_out(&repository.folder), checkout.top()))
        {
            Some((Err(error), top)) if top != folder => return Err(error),
            Some((Ok(true) | Err(_), _)) => checkout = None,
            Some((Ok(false), _)) | None => {}
        }
        let absent = checkout.iter().flat_map(|checkout| checkout.absent(checkout.top())).flatten();
        let mut absent = absent.map(|file| file.to_string_lossy().into_owned());
        if let Some(file) = absent.find(|file| is_a_manifest(file)) {
            return Err(FetchError::new(format!("this sparse checkout omits {file}")));
        }
        let top = checkout.as_ref().map_or(folder.as_path(), Checkout::top);
        let place_of = |on_disk: &Path| Some(on_disk.strip_prefix(top).ok()?.to_str()?.to_owned());
        let home = place_of(&folder).unwrap_or_default();

        let way_up = "../".repeat(home.split_terminator('/').count());
        let (mut outside, mut links) = (Tree::default(), links_in(&folder, &repository.tree));
        let tracked = checkout.iter().flat_map(Checkout::tracked_files).flatten();
        let tracked = tracked.map(|file| file.to_string_lossy().into_owned());
        for file in tracked.filter(|file| path::below(&home, file).is_none()) {
            let (name, on_disk) = (format!("{way_up}{file}"), top.join(&file));
            if on_disk.is_symlink() {
                links.push(name);
            } else if on_disk.is_file() {
                outside
                    .insert(file, File::lazy(&name, move || groundup_fetch::read_file(&on_disk)));
            }
        }
        let followed = |link: String| {
            let target = place_of(&folder.join(&link).canonicalize().ok()?)?;
            Some((link, target))
        };

        let remotes = checkout.iter().flat_map(Checkout::remotes);
        let urls = analysis.clusters.moves().into_iter().flat_map(Moves::urls);
        // A clone of a local folder is named after that folder.
        let urls = urls.chain(
            remotes
                .map(|remote| remote.url)
                .filter(|url| url.contains(':') && !url.starts_with("file:")),
        );
        let names = urls.filter_map(|url| repository_name(&url)).collect();
        Ok(Self { home, outside, links: links.into_iter().filter_map(followed).collect(), names })
    }

    /// `files`, at their place in the checkout. They keep their names in reports.
    pub fn around(&self, files: &Tree) -> Tree {
        let mut tree = self.outside.clone();
        files.files().for_each(|(name, file)| tree.insert(self.place(name), file.clone()));
        tree
    }

    /// The path from the top of the checkout to a file or folder of the draft.
    pub fn place(&self, name: &str) -> String {
        path::join(&self.home, name).unwrap_or_default()
    }

    /// Whether the folder `written` of the Git repository at `url` may be one of ours. Host and owner
    /// are ignored, since a mirror has others.
    pub fn may_be_ours(&self, url: &str, written: &str) -> bool {
        match repository_name(url) {
            Some(name) if !self.names.is_empty() => self.names.contains(&name),
            // The top of one repository looks like that of any other.
            _ => !is_the_top(written),
        }
    }
}

/// Whether the path `written` is the top of its source.
pub fn is_the_top(written: &str) -> bool {
    path::join("", written).is_some_and(|folder| folder.is_empty())
}

/// The last part of `url`, if that is known.
pub fn repository_name(url: &str) -> Option<String> {
    let name = path::file_name(&normalized(url)).to_owned();
    (!name.is_empty() && !has_a_placeholder(&name)).then_some(name)
}

/// The links among the folders of `tree`, and in those that hold nothing else.
fn links_in(folder: &Path, tree: &Tree) -> Vec<String> {
    let name =
        |entry: &DirEntry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned());
    let is_near = |entry: &DirEntry| {
        entry.file_name() != ".git"
            && name(entry).is_some_and(|name| tree.is_folder(path::parent(path::parent(&name))))
    };
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_near).flatten();
    entries.filter(DirEntry::path_is_symlink).filter_map(|entry| name(&entry)).collect()
}
