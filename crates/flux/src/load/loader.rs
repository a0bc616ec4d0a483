//! The state of loading one cluster: what is declared so far, and which units wait for what.

use groundup_kustomize::Build;
use groundup_manifest::{Error, Object, ObjectId};
use groundup_repo::{Census, Repository};
use rustc_hash::FxHashSet;

use super::loaded::{Loaded, LoadedUnit};
use super::sources::Sources;
use crate::discover::Cluster;
use crate::kinds::{EXTENSIONS, HELM, is_unit};

/// How deep units may lie within units. With templates and variables, each unit can declare another
/// without end.
const MAX_NESTING: usize = 64;

pub(crate) struct Loader<'a> {
    pub repository: &'a Repository,
    pub cluster: &'a Cluster,
    pub loaded: Loaded,
    known_units: FxHashSet<ObjectId>,
    /// Units that wait for a source or an input provider to be declared.
    pub unbuilt: Vec<usize>,
    /// Kustomizations that are built, and wait for their variables.
    pub unsubstituted: Vec<(usize, Build)>,
    /// HelmReleases whose chart has not been looked at.
    pub unopened: Vec<usize>,
    pub sources: Sources<'a>,
    pub census: Census,
}

impl<'a> Loader<'a> {
    pub(super) fn new(repository: &'a Repository, cluster: &'a Cluster) -> Self {
        Self {
            repository,
            cluster,
            loaded: Loaded::default(),
            known_units: FxHashSet::default(),
            unbuilt: Vec::new(),
            unsubstituted: Vec::new(),
            unopened: Vec::new(),
            sources: Sources::new(repository, &cluster.root),
            census: Census::default(),
        }
    }

    /// Keeps only the root, with `why` as its error. Findings about a part of the cluster would
    /// mislead.
    pub(super) fn refuse(&mut self, why: String) {
        let mut root = LoadedUnit::new(self.loaded.units[0].object.clone(), None);
        root.faults.push(Error::new(root.object.place(), why));
        self.loaded.units = vec![root];
        (self.unbuilt, self.unsubstituted, self.unopened) = Default::default();
    }

    /// Records what `parent` applies, and queues the units among it.
    pub(super) fn register(&mut self, parent: Option<usize>, objects: &[Object]) {
        let mut lineage = std::iter::successors(parent, |&unit| self.loaded.units[unit].parent);
        if let (Some(parent), Some(_)) = (parent, lineage.nth(MAX_NESTING)) {
            let unit = &mut self.loaded.units[parent];
            let message = format!("it lies more than {MAX_NESTING} units deep");
            return unit.faults.push(Error::new(unit.object.place(), message));
        }
        for object in objects {
            self.loaded.declare(object.clone());
            self.repository
                .catalogue
                .products(object)
                .into_iter()
                .for_each(|made| self.loaded.declare(made));
            let id = object.id();
            if !is_unit(&id) || !self.known_units.insert(id) {
                continue;
            }
            let queue = if object.group() == HELM { &mut self.unopened } else { &mut self.unbuilt };
            queue.push(self.loaded.units.len());
            self.census.add_unit();
            self.loaded.units.push(LoadedUnit::new(object.clone(), parent));
        }
        for generator in objects.iter().filter(|object| object.is(EXTENSIONS, "ArtifactGenerator"))
        {
            let artifacts = self.sources.artifacts_of(&self.loaded, generator);
            self.loaded.artifacts.insert(generator.id(), artifacts);
        }
    }

    /// Ends the loading of `unit`. What goes to another cluster is no part of this one.
    pub(super) fn finish(&mut self, unit: usize, sets: Vec<Vec<Object>>) {
        if self.loaded.units[unit].targets_another_cluster() {
            return;
        }
        sets.iter().for_each(|objects| self.register(Some(unit), objects));
        self.loaded.units[unit].sets = sets;
    }
}
