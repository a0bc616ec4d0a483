//! Follows a root to all the units below it, and builds each as its controller would.
//!
//! A Kustomization needs its source and its variables, which any other may declare. So units are
//! built in waves, and what is still undeclared when no more can be built is taken to be absent.

mod artifact;
mod ignore;
mod kustomization;
mod links;
mod loaded;
mod post_build;
mod resource_set;
mod shared;
mod sources;
mod variables;

use groundup_kustomize::Build;
use groundup_manifest::{Error, Object, ObjectId};
use groundup_repo::baseline::Baseline;
use groundup_repo::{Census, Repository};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::loaded::{Loaded, LoadedUnit};
pub(crate) use self::shared::Shared;
use crate::charts;
use crate::discover::Cluster;
use crate::kinds::{HELM, KUSTOMIZE, is_unit};
use crate::root::RootKind;

/// How deep units may lie within units. Templates and variables can make each bring a new one for
/// ever.
const MAX_NESTING: usize = 64;

pub(crate) struct Loader<'a> {
    pub repository: &'a Repository,
    pub cluster: &'a Cluster,
    pub loaded: Loaded,
    known_units: FxHashSet<ObjectId>,
    /// Units that wait for a source or an input provider to be declared.
    unbuilt: Vec<usize>,
    /// Kustomizations that are built, and wait for their variables.
    unsubstituted: Vec<(usize, Build)>,
    /// HelmReleases whose chart has not been looked at.
    unopened: Vec<usize>,
    trees: FxHashMap<ObjectId, sources::Files>,
    /// How many sources are being resolved, each for the one before it.
    source_depth: usize,
    census: Census,
}

impl<'a> Loader<'a> {
    /// Loads all but the contents of charts.
    pub(crate) fn start(repository: &'a Repository, cluster: &'a Cluster) -> Self {
        let root = &cluster.root;
        let mut loader = Self {
            repository,
            cluster,
            loaded: Loaded::default(),
            known_units: FxHashSet::default(),
            unbuilt: Vec::new(),
            unsubstituted: Vec::new(),
            unopened: Vec::new(),
            trees: FxHashMap::default(),
            source_depth: 0,
            census: Census::default(),
        };
        loader.loaded.root_sources.push(root.source.id());
        loader.loaded.installation.version = cluster.flux_version;
        if let RootKind::Instance(instance) = &root.kind {
            loader.loaded.installation.read_instance(instance);
        }
        let (kustomization, source) = loader.root_as_patched();
        loader.register(None, &[source, kustomization]);
        // Where the folder is only assumed to be a start, the user has asked for that folder alone.
        for outer in cluster.outer_roots.iter().filter(|_| !root.is_assumed()) {
            loader.loaded.root_sources.push(outer.source.id());
            loader.register(None, &[outer.source.clone(), outer.kustomization.clone()]);
        }
        loader.loaded.root_sources.dedup();
        loader.expand();
        loader.loaded.read_version();
        loader
    }

    /// Looks into the chart of each HelmRelease, and loads the units that those bring.
    pub(crate) fn open_charts(&mut self, baseline: &Baseline) {
        while !self.unopened.is_empty() {
            let releases = std::mem::take(&mut self.unopened);
            charts::open_all(self, baseline, &releases);
            for release in releases {
                let objects: Vec<Object> = self.loaded.units[release].objects().cloned().collect();
                self.census.add_objects(objects.len());
                self.register(Some(release), &objects);
            }
            self.expand();
        }
    }

    fn expand(&mut self) {
        while self.census.excess().is_none()
            && (self.build_declared()
                || self.substitute_declared()
                || self.substitute_anyway()
                || self.build_anyway())
        {}
        if let Some(excess) = self.census.excess() {
            self.refuse(excess);
        }
    }

    /// Leaves only the root, at fault. Findings about a part of the cluster would mislead.
    fn refuse(&mut self, why: String) {
        let mut root = LoadedUnit::new(self.loaded.units[0].object.clone(), None);
        root.faults.push(Error::new(root.object.place(), why));
        self.loaded.units = vec![root];
        (self.unbuilt, self.unsubstituted, self.unopened) = Default::default();
    }

    /// Builds the units whose inputs are declared. Returns whether there were any.
    fn build_declared(&mut self) -> bool {
        let (mut sourced, mut any) = (Vec::new(), false);
        for unit in std::mem::take(&mut self.unbuilt) {
            let object = self.loaded.units[unit].object.clone();
            if !object.is(KUSTOMIZE, "Kustomization") {
                let declared = resource_set::providers(&self.loaded, &object).is_ok();
                if declared {
                    self.render_resource_set(unit)
                } else {
                    self.unbuilt.push(unit)
                }
                any |= declared;
            } else if let Some(tree) = self.source_of(unit) {
                sourced.push((unit, tree));
                any = true;
            } else {
                self.unbuilt.push(unit);
            }
        }
        self.build_kustomizations(sourced);
        any
    }

    /// Gives up on inputs that nothing declares, unless they can be taken for this repository.
    fn build_anyway(&mut self) -> bool {
        if self.adopt_undeclared_root_sources() {
            return true;
        }
        let waiting = std::mem::take(&mut self.unbuilt);
        let (kustomizations, sets): (Vec<_>, Vec<_>) = waiting
            .into_iter()
            .partition(|&unit| self.loaded.units[unit].object.group() == KUSTOMIZE);
        if sets.is_empty() {
            let sourced: Vec<_> = kustomizations
                .into_iter()
                .map(|unit| (unit, self.in_place_of_undeclared_source(unit)))
                .collect();
            let any = !sourced.is_empty();
            self.build_kustomizations(sourced);
            return any;
        }
        self.unbuilt = kustomizations;
        sets.into_iter().for_each(|unit| self.render_resource_set(unit));
        true
    }

    /// Records what `parent` applies, and queues the units among it.
    fn register(&mut self, parent: Option<usize>, objects: &[Object]) {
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
        self.list_artifacts(objects);
    }

    /// Ends the loading of `unit`. What goes to another cluster is no part of this one.
    fn finish(&mut self, unit: usize, sets: Vec<Vec<Object>>) {
        if self.loaded.units[unit].targets_another_cluster() {
            return;
        }
        sets.iter().for_each(|objects| self.register(Some(unit), objects));
        self.loaded.units[unit].sets = sets;
    }
}
