//! What reads the files that an edit changes, and is not loaded: a unit that follows a tag, one of
//! another engine, an overlay, a link. Each engine lists its own.

mod folders;
mod method;
mod surroundings;

use groundup_manifest::{Node, Object, Tree};
use groundup_model::ReaderName;

pub use self::folders::{Folders, all_folders, as_glob, down_to, has_a_placeholder};
pub use self::method::{Method, read_files};
pub use self::surroundings::{Surroundings, is_the_top, repository_name};
use crate::Analysis;

/// Something that reads folders of the checkout.
pub struct Reader {
    /// What it is, and where it is declared.
    pub name: ReaderName,
    /// What it may read.
    pub folders: Folders,
    /// How it comes from a folder to objects.
    pub method: Method,
    /// The loaded cluster that it is on, if that is known.
    pub cluster: Option<usize>,
    /// Set if it applies units that wait for others by name.
    pub dependencies: Option<Dependencies>,
}

/// Lists the kind and name of each unit that a unit depends on.
pub type Dependencies = fn(&Object) -> Vec<(&str, &str)>;

/// An object that may say what something reads, and the folder from which its paths are looked up.
pub struct Declaration {
    /// The object, as built or as written.
    pub object: Object,
    /// That folder, from the top of the checkout.
    pub place: String,
    /// The loaded cluster that applies it, if one does.
    pub cluster: Option<usize>,
}

/// The checkout, as an engine searches it for readers.
pub struct Survey<'a> {
    /// The clusters that are loaded.
    pub analysis: &'a Analysis,
    /// What lies around their folder.
    pub surroundings: &'a Surroundings,
    /// The files, named from the top of the checkout.
    pub tree: &'a Tree,
    /// The objects of all engines, wherever the checkout has them.
    pub declarations: &'a [Declaration],
}

impl Reader {
    /// A reader on no loaded cluster.
    pub fn new(name: ReaderName, folders: Folders, method: Method) -> Self {
        Self { name, folders, method, cluster: None, dependencies: None }
    }
}

impl Declaration {
    /// The object and its place.
    pub fn name(&self) -> ReaderName {
        ReaderName::Declared(self.object.id(), self.object.place().clone())
    }
}

impl Survey<'_> {
    /// Every node of `documents` that lies outside the objects of the engines.
    pub fn loose_nodes<'n>(&self, documents: &'n [Node]) -> Vec<&'n Node> {
        let (mut all, mut next): (Vec<&Node>, _) = (documents.iter().collect(), 0);
        while let Some(&node) = all.get(next) {
            if !self.analysis.engines.own(node) {
                all.extend(node.items().iter().chain(node.entries().map(|(_, value)| value)));
            }
            next += 1;
        }
        all
    }
}
