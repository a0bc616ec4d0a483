//! How a plan's name relates to other names that the cluster may know.

use std::collections::{BTreeMap, BTreeSet};

/// The other names that bear on a plan, and what its inventory records of a run.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// What groundup 0.1 called its Lease and record.
    pub legacy_name: String,
    /// Names that the same folder may have had, as before its first commit.
    pub predecessors: Vec<String>,
    /// The plans of its own files and subfolders, whose objects it takes over.
    pub parts: Vec<String>,
    /// The plans of the folders around it, the innermost first. It writes an object in the name of
    /// one that has it from the same file.
    pub enclosing: Vec<String>,
    /// Its file or folder, from the folder that its name comes from.
    pub place: String,
    /// The objects of each of its files, which are named likewise.
    pub sources: BTreeMap<String, BTreeSet<String>>,
    /// The namespace of manifests that name none.
    pub namespace: String,
    /// Whether its objects depend on that namespace.
    pub uses_namespace: bool,
    /// The name of the values file that the user chose. Other values may yield other objects.
    pub values: String,
}
