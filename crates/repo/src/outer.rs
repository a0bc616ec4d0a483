//! The repository around a subfolder, whose `groundup.toml` holds there too.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Failure, Options, Repository, config};

/// The nearest folder above the one that was named which has a `groundup.toml`.
pub struct Outer {
    /// That folder, with no entry.
    pub repository: Repository,
    /// The folder that was named, from there.
    pub subfolder: String,
}

impl Outer {
    /// Looks no further up than the top of the Git checkout.
    pub(crate) fn of(inner: &Repository) -> Result<Option<Self>, Failure> {
        let unreadable = |cause| Failure::Unreadable { path: inner.folder.clone(), cause };
        let start = inner.folder.canonicalize().map_err(unreadable)?;
        let has = |folder: &std::path::Path, name| folder.join(name).symlink_metadata().is_ok();
        let top =
            start.ancestors().find(|folder| has(folder, config::FILE_NAME) || has(folder, ".git"));
        let Some(top) = top.filter(|top| *top != start && has(top, config::FILE_NAME)) else {
            return Ok(None);
        };
        let subfolder = start.strip_prefix(top).expect("it is an ancestor");
        let way_up: PathBuf = subfolder.components().map(|_| "..").collect();
        let options = Options { entry: None, ..Options::clone(&inner.options) };
        let repository = Repository::open_alone(&inner.folder.join(way_up), Arc::new(options))?;
        Ok(Some(Self { repository, subfolder: subfolder.to_string_lossy().into() }))
    }
}
