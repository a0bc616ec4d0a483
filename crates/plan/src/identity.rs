//! How a plan's name relates to other names that the cluster may know.

/// The other names that bear on a plan, and what its inventory records of a run.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// What groundup 0.1 called its Lease and record.
    pub legacy_name: String,
    /// Names that the same folder may have had, as before its first commit.
    pub predecessors: Vec<String>,
    /// The plans of its own files and subfolders, whose objects it takes over.
    pub parts: Vec<String>,
    /// The plans of the folders around it that read the same files. It writes their objects in
    /// their name.
    pub enclosing: Vec<String>,
    /// The namespace of manifests that name none.
    pub namespace: String,
    /// Whether its objects depend on that namespace.
    pub uses_namespace: bool,
    /// The name of the values file that the user chose. Other values may yield other objects.
    pub values: String,
}
