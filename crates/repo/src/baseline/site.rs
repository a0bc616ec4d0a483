//! Where one cluster lies in the repository.

use groundup_manifest::{Object, ObjectId};

use crate::charts::{Chart, Values};

/// One cluster's place in the repository, which tells its bootstrap from that of the others.
#[derive(Default)]
pub struct Site<'a> {
    /// The folder or file that it starts from.
    pub entry: &'a str,
    /// The entries of the repository's other clusters.
    pub neighbours: &'a [String],
    /// The programs that start another cluster from the same entry.
    pub foreign_programs: &'a [String],
    /// The engine's namespace.
    pub namespace: &'a str,
    /// What the engine applies, and so is no part of the bootstrap.
    pub applied: Vec<&'a Object>,
    /// Whether an object tells the engine to apply a path, as a root does.
    pub unit_test: Option<fn(&Object) -> bool>,
    /// What a release of a helmfile borrows from, where its own fields cannot be worked out.
    pub namesake: Option<&'a Namesake<'a>>,
}

/// Finds the chart and values of the engine's own release of the same name.
pub type Namesake<'a> = dyn Fn(&ObjectId) -> Option<(Chart, Values)> + Sync + 'a;

impl Site<'_> {
    pub(super) fn is_unit(&self, object: &Object) -> bool {
        self.unit_test.is_some_and(|is_unit| is_unit(object))
    }

    /// Whether the engine applies `object`, be it into another namespace.
    pub(super) fn applies(&self, object: &Object) -> bool {
        let mut alike = self
            .applied
            .iter()
            .filter(|it| it.name() == object.name() && it.kind() == object.kind());
        alike.any(|it| it.namespace() == object.namespace() || it.place() == object.place())
    }

    /// Whether `path` is this cluster's, in that no other cluster's entry shares more of its
    /// folders.
    pub fn owns(&self, path: &str) -> bool {
        let shared = |entry: &str| {
            entry.split('/').filter(|part| path.split('/').any(|folder| folder == *part)).count()
        };
        self.neighbours.iter().all(|other| shared(other) <= shared(self.entry))
    }
}
