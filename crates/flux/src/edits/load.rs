//! What a move takes along, and from whom. One file may serve many units of many clusters.

use std::collections::{BTreeMap, BTreeSet};

use groundup_engine::edit::Spot;
use groundup_manifest::Object;
use groundup_model::{NeedKind, Relation, Term};
use groundup_repo::layout::kustomization_folders;

use super::new_unit::Model;
use super::{Scene, layout};
use crate::fleet::LoadedCluster;
use crate::kinds::{KUSTOMIZE, is_unit};
use crate::load::LoadedUnit;

/// Documents that move together.
pub(super) struct Load<'a> {
    /// The Kustomization that applies them in the cluster of the finding.
    pub from: &'a Object,
    /// What they come to there.
    pub what: String,
    pub documents: Vec<(Spot, Object)>,
    pub holders: Vec<Holder<'a>>,
    /// The folders that build them too, and that no cluster applies.
    pub idle_overlays: Vec<String>,
}

/// A Kustomization that applies some of a load.
pub(super) struct Holder<'a> {
    pub cluster: usize,
    pub scene: Scene<'a>,
    pub unit: &'a LoadedUnit,
    pub model: Option<Model>,
    /// Each object as it is built, and the position of its document in the load.
    pub objects: Vec<(usize, &'a Object)>,
}

impl Load<'_> {
    pub(super) fn files(&self) -> BTreeSet<&str> {
        self.documents.iter().map(|(source, _)| source.file.as_str()).collect()
    }

    /// Its objects, as they are written and as each holder builds them.
    pub(super) fn objects(&self) -> impl Iterator<Item = &Object> {
        let built = self.holders.iter().flat_map(|it| &it.objects).map(|(_, it)| *it);
        self.documents.iter().map(|(_, it)| it).chain(built)
    }

    /// Whether no holder keeps an object of this kind.
    pub(super) fn takes_every(&self, kind: &str) -> bool {
        self.holders.iter().all(|holder| {
            let leaving = holder.objects.iter().filter(|(_, it)| it.kind() == kind).count();
            holder.unit.objects().filter(|it| it.kind() == kind).count() == leaving
        })
    }
}

pub(super) fn describe(objects: &[&Object]) -> String {
    match objects {
        [first, second] => format!("{} and {}", first.id(), second.id()),
        [first, rest @ ..] if !rest.is_empty() => format!("{} and {} more", first.id(), rest.len()),
        all => all.iter().map(|it| it.id().to_string()).collect(),
    }
}

impl<'a> Scene<'a> {
    /// What of `unit` the chain speaks of: all that lack a CRD, and the objects of each other kind.
    pub(super) fn loads(&self, unit: &'a LoadedUnit) -> Vec<Load<'a>> {
        let is_named = |it: &&Object| {
            self.names(&it.id()) || self.names(&it.group_kind().named("", it.name()))
        };
        // The supplier itself stays: what it needs in turn is seldom on the chain.
        let may_go = |it: &&Object| !is_unit(&it.id()) || self.finding.waiters.contains(&it.id());
        let (lacking, others): (Vec<_>, Vec<_>) =
            self.movable(unit).partition(|it| self.lacks_its_crd(it));
        let mut by_kind: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
        for object in others.into_iter().filter(is_named).filter(may_go) {
            by_kind.entry(object.kind()).or_default().push(object);
        }
        let groups = [lacking].into_iter().chain(by_kind.into_values()).filter(|it| !it.is_empty());
        groups.filter_map(|objects| self.load(&unit.object, &objects)).collect()
    }

    pub(super) fn lacks_its_crd(&self, object: &Object) -> bool {
        let crd = Term::Crd(object.kind().into());
        self.finding.need == NeedKind::Crd
            && self
                .links()
                .any(|link| matches!(link.relation, Relation::NeedsCrd(_)) && link.object == crd)
    }

    fn movable(&self, unit: &'a LoadedUnit) -> impl Iterator<Item = &'a Object> {
        // The root's source stands before anything is applied, wherever it is written.
        unit.sets.iter().flatten().filter(|it| {
            !it.is(KUSTOMIZE, "Kustomization") && !self.loaded.root_sources.contains(&it.id())
        })
    }

    fn load(&self, from: &'a Object, objects: &[&Object]) -> Option<Load<'a>> {
        let mut originals = objects.to_vec();
        originals.sort_by_key(|it| &it["kind"].origin);
        originals.dedup_by_key(|it| &it["kind"].origin);
        let document = |object: &&Object| {
            let source = self.draft.source(object)?;
            self.draft.get(&source).map(|written| (source, Object(written)))
        };
        let mut load = Load {
            from,
            what: describe(objects),
            documents: originals.iter().map(document).collect::<Option<_>>()?,
            holders: Vec::new(),
            idle_overlays: Vec::new(),
        };
        let is_built_from = |object: &'a Object| {
            let origin = &object["kind"].origin;
            Some((originals.iter().position(|it| it["kind"].origin == *origin)?, object))
        };
        for (cluster, LoadedCluster { loaded, cluster: start, .. }) in
            self.fleet.clusters.iter().enumerate()
        {
            let scene = Scene { loaded, prefix: &start.root.prefix, ..*self };
            for unit in loaded.units.iter().filter(|it| it.object.group() == KUSTOMIZE) {
                let objects: Vec<_> = unit.objects().filter_map(is_built_from).collect();
                if !objects.is_empty() {
                    let model = scene.model(unit);
                    load.holders.push(Holder { cluster, scene, unit, model, objects });
                }
            }
        }
        load.idle_overlays = self.idle_overlays(&load);
        Some(load)
    }

    fn idle_overlays(&self, load: &Load) -> Vec<String> {
        let (tree, in_use) = (&self.fleet.tree, layout::in_use(self.fleet));
        let builds = |folder: &&str| {
            load.files().iter().any(|file| layout::route(tree, folder, file).is_some())
        };
        let idle = kustomization_folders(tree).filter(|folder| !in_use.contains(*folder));
        idle.filter(builds).map(String::from).collect()
    }
}
