//! From a folder that the user gives for a source to its files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use groundup_bootstrap::Program;
use groundup_fetch::{Checkout, Ignored};
use groundup_manifest::Tree;

use crate::programs::Programs;
use crate::{Failure, config};

/// Where a given folder lies.
pub(crate) enum Location {
    /// At this path of the repository, so that edits and revisions apply to it.
    Own(String),
    Other(Arc<OtherCheckout>),
}

/// Files that are no part of the repository.
pub(crate) struct OtherCheckout {
    /// The way there from the repository, with which the origins of its files begin.
    pub name: String,
    pub tree: Arc<Tree>,
    programs: Programs,
}

impl OtherCheckout {
    pub(crate) fn programs(&self) -> &[Program] {
        self.programs.of(&self.tree)
    }
}

/// Reads each folder once.
pub(crate) struct Reader {
    /// The repository's folder in the user's working tree, with no link in its path.
    home: PathBuf,
    /// The top of the revision that is read in place of that working tree, if one is.
    revision: Option<PathBuf>,
    read: BTreeMap<PathBuf, Arc<OtherCheckout>>,
}

impl Reader {
    /// For the repository in `folder`, which may lie in another revision of `working_tree`.
    pub(crate) fn new(folder: &Path, working_tree: Option<&Path>) -> Self {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let in_revision = working_tree.and_then(|working_tree| {
            let revision = Checkout::around(&folder)?.top().to_owned();
            Some((working_tree.join(folder.strip_prefix(&revision).ok()?), Some(revision)))
        });
        let (home, revision) = in_revision.unwrap_or((folder, None));
        Self { home, revision, read: BTreeMap::new() }
    }

    pub(crate) fn of_flag(&mut self, name: &str, folder: &Path) -> Result<Location, Failure> {
        let location = existing(folder).and_then(|folder| self.locate(folder));
        location.map_err(|cause| Failure::NoSourceFolder {
            name: name.into(),
            folder: folder.into(),
            cause,
        })
    }

    pub(crate) fn of_key(&mut self, name: &str, listed: &str) -> Result<Location, Failure> {
        let refusal = |why: String| {
            Failure::from(config::error(format!(
                "cannot read `{listed}` for source `{name}`: {why}"
            )))
        };
        let folder = existing(&self.home.join(listed)).map_err(|it| refusal(it.to_string()))?;
        if !self.may_be_listed(&folder) {
            let why = "it lies neither in a Git checkout nor beside this one; --source can name it";
            return Err(refusal(why.into()));
        }
        self.locate(folder).map_err(|it| refusal(it.to_string()))
    }

    /// Whoever can change `groundup.toml` must not get to read any folder of the machine.
    fn may_be_listed(&self, folder: &Path) -> bool {
        let top = Checkout::around(&self.home).map_or(self.home.clone(), |it| it.top().into());
        let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let is_in_plain_view_of = |above: &Path| {
            folder.strip_prefix(above).is_ok_and(|below| !below.components().any(is_hidden))
        };
        let beside = top.parent().filter(|parent| parent.parent().is_some() && *parent != folder);
        (folder.starts_with(&top) && !folder.components().any(|it| it.as_os_str() == ".git"))
            || beside.is_some_and(is_in_plain_view_of)
            || Checkout::around(folder).is_some_and(|it| is_in_plain_view_of(it.top()))
    }

    fn locate(&mut self, folder: PathBuf) -> io::Result<Location> {
        let (own, name) = (Checkout::around(&self.home), way(&self.home, &folder));
        let is_versioned_with = |start: &Path| {
            folder.starts_with(start)
                && Checkout::around(&folder) == own
                && !Ignored::below(start).skips(&folder)
        };
        if is_versioned_with(&self.home) {
            return Ok(Location::Own(name));
        }
        if let Some(known) = self.read.get(&folder) {
            return Ok(Location::Other(Arc::clone(known)));
        }
        let top = own.as_ref().map(Checkout::top).filter(|top| is_versioned_with(top));
        let in_revision = self.revision.as_ref().zip(top);
        let tree = match in_revision.map(|(revision, top)| revision.join(way(top, &folder))) {
            Some(then) if !then.is_dir() => Tree::default(),
            then => groundup_fetch::read_checkout_as(then.as_ref().unwrap_or(&folder), &name)?,
        };
        let other =
            Arc::new(OtherCheckout { name, tree: tree.into(), programs: Programs::default() });
        self.read.insert(folder, Arc::clone(&other));
        Ok(Location::Other(other))
    }
}

fn existing(folder: &Path) -> io::Result<PathBuf> {
    let folder = folder.canonicalize()?;
    if folder.is_dir() { Ok(folder) } else { Err(io::ErrorKind::NotADirectory.into()) }
}

/// The relative path between two folders.
fn way(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into()
}
