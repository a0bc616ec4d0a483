//! The documents that a move takes along, and the Kustomizations that apply them. One file may
//! serve many units of many clusters.

use std::collections::{BTreeMap, BTreeSet};

use groundup_engine::edit::Spot;
use groundup_manifest::Object;
use groundup_model::{NeedKind, Objects, Relation, Term};
use groundup_repo::layout::kustomization_folders;

use super::context::EditContext;
use super::layout;
use super::new_unit::{Template, template_of};
use crate::fleet::LoadedCluster;
use crate::kinds::{KUSTOMIZE, is_unit};
use crate::load::LoadedUnit;

/// Documents that move together.
pub(super) struct Batch<'a> {
    /// The Kustomization that applies them in the cluster of the finding.
    pub from: &'a LoadedUnit,
    /// A description of the objects that they build to there.
    pub what: Objects,
    pub documents: Vec<(Spot, Object)>,
    pub owners: Vec<BatchOwner<'a>>,
    /// The folders that build them too, and that no cluster applies.
    pub idle_overlays: Vec<String>,
}

/// A Kustomization that applies some of a batch.
pub(super) struct BatchOwner<'a> {
    pub cluster: usize,
    pub context: EditContext<'a>,
    pub unit: &'a LoadedUnit,
    pub template: Option<Template>,
    /// Each object as it is built, and the position of its document in the batch.
    pub objects: Vec<(usize, &'a Object)>,
}

impl Batch<'_> {
    pub(super) fn files(&self) -> BTreeSet<&str> {
        self.documents.iter().map(|(source, _)| source.file.as_str()).collect()
    }

    /// Its objects, as they are written and as each owner builds them.
    pub(super) fn objects(&self) -> impl Iterator<Item = &Object> {
        let built = self.owners.iter().flat_map(|owner| &owner.objects).map(|(_, object)| *object);
        self.documents.iter().map(|(_, object)| object).chain(built)
    }

    /// Whether no owner keeps an object of this kind.
    pub(super) fn takes_every(&self, kind: &str) -> bool {
        self.owners.iter().all(|owner| {
            let leaving = owner.objects.iter().filter(|(_, object)| object.kind() == kind).count();
            owner.unit.objects().filter(|object| object.kind() == kind).count() == leaving
        })
    }
}

pub(super) fn describe(objects: &[&Object]) -> Objects {
    objects.iter().map(|object| Term::Object(object.id())).collect()
}

/// The objects of `unit` that the chain names: one batch for all that lack a CRD, and one for each
/// other kind.
pub(super) fn batches_of<'a>(context: &EditContext<'a>, unit: &'a LoadedUnit) -> Vec<Batch<'a>> {
    let is_named = |object: &&Object| {
        context.names(&object.id()) || context.names(&object.group_kind().named("", object.name()))
    };
    // The supplier itself stays: what it needs in turn is seldom on the chain.
    let may_go =
        |object: &&Object| !is_unit(&object.id()) || context.finding.waiters.contains(&object.id());
    let (lacking, others): (Vec<_>, Vec<_>) =
        movable(context, unit).partition(|object| lacks_its_crd(context, object));
    let mut by_kind: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
    for object in others.into_iter().filter(is_named).filter(may_go) {
        by_kind.entry(object.kind()).or_default().push(object);
    }
    let groups =
        [lacking].into_iter().chain(by_kind.into_values()).filter(|group| !group.is_empty());
    groups.filter_map(|objects| batch_of(context, unit, &objects)).collect()
}

pub(super) fn lacks_its_crd(context: &EditContext, object: &Object) -> bool {
    let crd = Term::Crd(object.kind().into());
    context.finding.need == NeedKind::Crd
        && context
            .links()
            .any(|link| matches!(link.relation, Relation::NeedsCrd(_)) && link.object == crd)
}

fn movable<'a>(
    context: &EditContext<'a>,
    unit: &'a LoadedUnit,
) -> impl Iterator<Item = &'a Object> {
    // The root's source exists before anything is applied, wherever it is written.
    unit.sets.iter().flatten().filter(|object| {
        !object.is(KUSTOMIZE, "Kustomization")
            && !context.loaded.root_sources.contains(&object.id())
    })
}

fn batch_of<'a>(
    context: &EditContext<'a>,
    from: &'a LoadedUnit,
    objects: &[&Object],
) -> Option<Batch<'a>> {
    let mut originals = objects.to_vec();
    originals.sort_by_key(|object| &object["kind"].origin);
    originals.dedup_by_key(|object| &object["kind"].origin);
    let document = |object: &&Object| {
        let source = context.draft.source(object)?;
        context.draft.get(&source).map(|written| (source, Object(written)))
    };
    let mut batch = Batch {
        from,
        what: describe(objects),
        documents: originals.iter().map(document).collect::<Option<_>>()?,
        owners: Vec::new(),
        idle_overlays: Vec::new(),
    };
    let is_built_from = |object: &'a Object| {
        let origin = &object["kind"].origin;
        Some((originals.iter().position(|original| original["kind"].origin == *origin)?, object))
    };
    for (cluster, LoadedCluster { loaded, cluster: start, .. }) in
        context.fleet.clusters.iter().enumerate()
    {
        let in_cluster = EditContext { loaded, prefix: &start.root.prefix, ..*context };
        for unit in loaded.units.iter().filter(|unit| unit.object.group() == KUSTOMIZE) {
            let objects: Vec<_> = unit.objects().filter_map(is_built_from).collect();
            if !objects.is_empty() {
                let template = template_of(&in_cluster, unit);
                batch.owners.push(BatchOwner {
                    cluster,
                    context: in_cluster,
                    unit,
                    template,
                    objects,
                });
            }
        }
    }
    batch.idle_overlays = find_idle_overlays(context, &batch);
    Some(batch)
}

fn find_idle_overlays(context: &EditContext, batch: &Batch) -> Vec<String> {
    let (tree, in_use) = (&context.fleet.tree, layout::in_use(context.fleet));
    let builds = |folder: &&str| {
        batch.files().iter().any(|file| layout::route(tree, folder, file).is_some())
    };
    let idle = kustomization_folders(tree).filter(|folder| !in_use.contains(*folder));
    idle.filter(builds).map(String::from).collect()
}
