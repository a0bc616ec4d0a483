//! Follows a root to all the units below it, and builds each as its controller would.
//!
//! A Kustomization needs its source and its variables, which any other may declare. So units are
//! built in waves, and what is still undeclared when no more can be built is taken to be absent.

mod artifact;
mod ignore;
mod kustomization;
mod resource_set;
mod sources;
mod variables;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use groundup_kustomize::Build;
use groundup_manifest::{Error, Object, ObjectId, Tree};
use groundup_model::Unseen;
use groundup_needs::{BlindSpot, Contents, Inventory, PRODUCT_MARK, Platform};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::variables::{data as config_data, references as variable_references};
use super::engine::Engine;
use super::root::RootKind;
use super::{Cluster, HELM, KUSTOMIZE, OPERATOR, SOURCE, is_unit};
use crate::baseline::Baseline;
use crate::charts::{self, Install};
use crate::redact::Redactor;
use crate::repository::Repository;

/// Everything that Flux would apply to one cluster.
#[derive(Default)]
pub(crate) struct Loaded {
    /// The root first, and each parent before its children.
    pub units: Vec<LoadedUnit>,
    pub engine: Engine,
    /// The sources that stand before Flux starts.
    pub root_sources: Vec<ObjectId>,
    /// The ExternalArtifacts that each ArtifactGenerator makes, if they could be listed.
    pub artifacts: FxHashMap<ObjectId, Vec<ObjectId>>,
    /// What is applied by hand together with the root.
    pub beside_the_root: Vec<ObjectId>,
    pub secrets: Redactor,
    /// The first definition of each object, and what operators are known to make of it.
    objects: FxHashMap<ObjectId, Object>,
    in_order: Vec<ObjectId>,
}

/// A Kustomization, HelmRelease or ResourceSet, and what it applies.
pub(crate) struct LoadedUnit {
    pub object: Object,
    pub parent: Option<usize>,
    /// Applied one after another. Only a ResourceSet with steps has more than one.
    pub sets: Vec<Vec<Object>>,
    pub install: Option<Install>,
    /// Why it does not build.
    pub faults: Vec<Error>,
    /// A variable that is not set, which fails the build only where Flux is strict.
    pub undefined: Option<Error>,
    pub unseen: Vec<Unseen>,
    pub blind_spots: Vec<BlindSpot>,
}

impl LoadedUnit {
    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        let installed = self.install.iter().flat_map(Install::objects);
        self.sets.iter().flatten().chain(installed)
    }

    /// Records manifests that were not read, and lie at `address` if they have one.
    fn miss(&mut self, unseen: Unseen, address: &str, may_hold_units: bool) {
        let namespace = self.object.at("spec.targetNamespace").non_empty().map(String::from);
        let contents = Contents::Manifests { namespace, text: None, may_hold_units };
        self.blind_spots.push(BlindSpot::new(&unseen.what, address, &unseen.origin, contents));
        self.unseen.push(unseen);
    }
}

impl Loaded {
    pub(crate) fn get(&self, id: &ObjectId) -> Option<&Object> {
        self.objects.get(id)
    }

    pub(crate) fn of_kind(&self, group: &str, kind: &str) -> impl Iterator<Item = &Object> {
        self.in_order.iter().filter(move |id| id.is(group, kind)).map(|id| &self.objects[id])
    }

    /// The inventory of all that is loaded, on top of `baseline`.
    pub(crate) fn inventory<'a>(
        &self,
        repository: &'a Repository,
        baseline: &Baseline,
    ) -> Inventory<'a> {
        let objects = self.units.iter().flat_map(LoadedUnit::objects).chain(baseline.objects());
        let installs = baseline
            .releases
            .iter()
            .map(|it| &it.install)
            .chain(self.units.iter().filter_map(|it| it.install.as_ref()));
        let homes = installs.flat_map(|it| {
            it.outline.provides.iter().map(|name| (name.clone(), it.namespace.clone()))
        });
        let platform = Platform { operators: homes.collect(), ..baseline.platform.clone() };
        Inventory::new(&repository.catalogue, platform, objects.cloned().collect())
    }
}

pub(crate) struct Loader<'a> {
    pub repository: &'a Repository<'a>,
    pub cluster: &'a Cluster,
    pub loaded: Loaded,
    known_units: FxHashSet<ObjectId>,
    /// Units that wait for a source or an input provider to be declared.
    unbuilt: Vec<usize>,
    /// Kustomizations that are built, and wait for their variables.
    unsubstituted: Vec<(usize, Build)>,
    /// HelmReleases whose chart has not been looked at.
    unopened: Vec<usize>,
    trees: FxHashMap<ObjectId, Result<Arc<Tree>, sources::Unavailable>>,
}

impl<'a> Loader<'a> {
    /// Loads all but the contents of charts.
    pub(crate) fn start(repository: &'a Repository<'a>, cluster: &'a Cluster) -> Self {
        let root = &cluster.root;
        let mut loader = Self {
            repository,
            cluster,
            loaded: Loaded { root_sources: vec![root.source.id()], ..Loaded::default() },
            known_units: FxHashSet::default(),
            unbuilt: Vec::new(),
            unsubstituted: Vec::new(),
            unopened: Vec::new(),
            trees: FxHashMap::default(),
        };
        loader.loaded.engine.version = cluster.flux_version;
        if let RootKind::Instance(instance) = &root.kind {
            loader.loaded.engine.read_instance(instance);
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
        loader.read_version();
        loader
    }

    /// Looks into the chart of each HelmRelease, and loads the units that those bring.
    pub(crate) fn open_charts(&mut self, baseline: &Baseline) {
        while !self.unopened.is_empty() {
            let releases = std::mem::take(&mut self.unopened);
            charts::open_all(self, baseline, &releases);
            for release in releases {
                let objects: Vec<Object> = self.loaded.units[release].objects().cloned().collect();
                self.register(Some(release), &objects);
            }
            self.expand();
        }
    }

    /// Where the root did not tell Flux's version, the manifests that upgrade Flux may.
    fn read_version(&mut self) {
        let loaded = &self.loaded;
        let instances = loaded
            .of_kind(OPERATOR, "FluxInstance")
            .map(|it| it.at("spec.distribution.version").text());
        let sources = ["OCIRepository", "GitRepository"]
            .into_iter()
            .flat_map(|kind| loaded.of_kind(SOURCE, kind));
        let is_flux =
            |url: &str| url.contains("fluxcd/flux-manifests") || url.contains("fluxcd/flux2");
        let tags = sources
            .filter(|it| is_flux(it.at("spec.url").text()))
            .map(|it| it.at("spec.ref.tag").text());
        let bases =
            loaded.units.iter().flat_map(|unit| &unit.unseen).filter(|it| is_flux(&it.what));
        let refs = bases.filter_map(|it| Some(it.what.split_once("ref=")?.1));
        let found = instances.chain(tags).chain(refs).find_map(|it| it.parse().ok());
        self.loaded.engine.version = self.loaded.engine.version.or(found);
    }

    fn expand(&mut self) {
        while self.build_declared()
            || self.substitute_declared()
            || self.substitute_anyway()
            || self.build_anyway()
        {}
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
        for object in objects {
            let products = self.repository.catalogue.products(object);
            for known in [object.clone()].into_iter().chain(products) {
                // A manifest of the same name as an operator's product is a placeholder for it.
                match self.loaded.objects.entry(known.id()) {
                    Entry::Vacant(first) => self.loaded.in_order.push(first.insert(known).id()),
                    Entry::Occupied(mut placeholder) if known.get(PRODUCT_MARK).is_some() => {
                        _ = placeholder.insert(known)
                    }
                    Entry::Occupied(_) => {}
                }
            }
            let id = object.id();
            if !is_unit(&id) || !self.known_units.insert(id) {
                continue;
            }
            let queue = if object.group() == HELM { &mut self.unopened } else { &mut self.unbuilt };
            queue.push(self.loaded.units.len());
            self.loaded.units.push(LoadedUnit {
                object: object.clone(),
                parent,
                sets: Vec::new(),
                install: None,
                faults: Vec::new(),
                undefined: None,
                unseen: Vec::new(),
                blind_spots: Vec::new(),
            });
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

impl LoadedUnit {
    /// Whether it has a `kubeConfig`. If so, its objects are recorded as unseen.
    pub(crate) fn targets_another_cluster(&mut self) -> bool {
        let Some(config) = self.object["spec"].get("kubeConfig") else { return false };
        let what = format!("the objects of {}", self.object.id());
        self.unseen.push(Unseen::new(what, "they go to another cluster", &config.origin));
        self.blind_spots.clear();
        true
    }
}
