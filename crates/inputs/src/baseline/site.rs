//! Where one cluster lies in the repository.

use groundup_manifest::Object;

#[derive(Default)]
pub(crate) struct Site<'a> {
    pub entry: &'a str,
    /// The entries of the repository's other clusters.
    pub neighbours: &'a [String],
    /// The engine's namespace.
    pub namespace: &'a str,
    /// What the engine applies, and so is no part of the bootstrap.
    pub applied: Vec<&'a Object>,
}

impl Site<'_> {
    /// Whether `path` is this cluster's, in that no other cluster's entry shares more of its
    /// folders.
    pub(crate) fn owns(&self, path: &str) -> bool {
        let shared = |entry: &str| {
            entry.split('/').filter(|part| path.split('/').any(|it| it == *part)).count()
        };
        self.neighbours.iter().all(|other| shared(other) <= shared(self.entry))
    }
}
