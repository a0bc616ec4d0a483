//! One cluster as the repository declares it, to be compared with the one that runs.

use std::path::PathBuf;
use std::sync::Arc;

use groundup_catalogue::symbol;
use groundup_engine::Analysis;
use groundup_engine::live::{Contents, Live};
use groundup_manifest::secret::{Scrubber, expose};
use groundup_manifest::{Node, Object, ObjectId, Origin};
use groundup_model::{Fact, Finding, Graph, Outcome, Step, Unit, Yield};
use rustc_hash::FxHashMap;

use crate::error::DoctorError;

pub(super) struct Declared {
    pub name: String,
    /// The repository, and the `--entry` that was given with it.
    pub start: (PathBuf, Option<String>),
    pub graph: Arc<Graph>,
    /// What `check` finds.
    pub findings: Vec<Finding>,
    contents: Contents,
    /// For each fact, the positions of a step and of its yield.
    suppliers: FxHashMap<Fact, Vec<(usize, usize)>>,
}

impl Declared {
    /// Each cluster of `analysis` whose units run where they apply.
    pub(super) fn all(analysis: Analysis) -> Vec<Self> {
        let Analysis { repository, outcomes, clusters, .. } = analysis;
        let declare = |(contents, outcome): (Contents, Outcome)| {
            let graph = outcome.graph;
            let mut suppliers: FxHashMap<Fact, Vec<_>> = FxHashMap::default();
            for (step, yields) in graph.steps.iter().map(|step| &step.yields).enumerate() {
                for (position, yielded) in yields.iter().enumerate() {
                    suppliers.entry(yielded.fact.clone()).or_default().push((step, position));
                }
            }
            let accepted = outcome.accepted.into_iter().map(|(finding, _)| finding);
            Self {
                name: outcome.cluster,
                start: (repository.path.clone(), repository.options.entry.clone()),
                findings: outcome.findings.into_iter().chain(accepted).collect(),
                graph,
                contents,
                suppliers,
            }
        };
        let all = outcomes
            .into_iter()
            .enumerate()
            .filter_map(|(cluster, outcome)| Some((clusters.contents(cluster)?, outcome)));
        all.filter(|(contents, _)| !contents.remote).map(declare).collect()
    }

    /// The one with the most units that run with the same path.
    pub(super) fn best_match<'d>(
        all: &'d [Self],
        live: &Live,
    ) -> Result<Option<&'d Self>, DoctorError> {
        let path = |unit: &Object| {
            let path =
                live.controllers(&unit.id()).map_or("", |controllers| controllers.path(unit));
            expose(path).trim_matches(['.', '/']).to_owned()
        };
        let score = |cluster: &Self| {
            let units = cluster.contents.units.iter().map(|(unit, _)| unit);
            units
                .filter(|unit| {
                    live.get(&unit.id()).is_some_and(|running| path(running) == path(unit))
                })
                .count()
        };
        let best = all.iter().map(score).max();
        match all.iter().filter(|cluster| Some(score(cluster)) == best).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => Err(DoctorError::AmbiguousCluster(
                several.iter().map(|cluster| cluster.name.clone()).collect(),
            )),
        }
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.contents.manifests.keys().cloned()
    }

    pub(super) fn manifest(&self, id: &ObjectId) -> Option<&Object> {
        self.contents.manifests.get(id)
    }

    /// `object`, with the files and lines of its manifest.
    pub(super) fn placed(&self, object: &Object) -> Object {
        let mut placed = object.clone();
        self.manifest(&object.id())
            .inspect(|declared| copy_origins(&mut placed, declared, declared.place()));
        placed
    }

    pub(super) fn suppliers(&self, fact: &Fact) -> impl Iterator<Item = (&Step, &Yield)> {
        let positions = self.suppliers.get(fact).into_iter().flatten();
        positions.map(|&(step, ix)| (&self.graph.steps[step], &self.graph.steps[step].yields[ix]))
    }

    pub(super) fn absent_units(&self, live: &Live) -> impl Iterator<Item = &ObjectId> {
        let ids = self.graph.units.iter().map(|unit| &unit.id);
        ids.filter(|&id| Some(id) != self.contents.assumed.as_ref() && is_absent(live, id))
    }

    /// The absent units that the cluster is still to create.
    pub(super) fn awaited_units(&self, live: &Live) -> impl Iterator<Item = &ObjectId> {
        self.absent_units(live).filter(|id| self.is_pending(live, id))
    }

    /// Whether a unit has never been ready, and the cluster is on its way to it. One that a ready
    /// parent has not created is of another revision than the cluster's.
    pub(super) fn is_pending(&self, live: &Live, id: &ObjectId) -> bool {
        let Some(unit) = self.graph.units.iter().find(|unit| unit.id == *id) else { return false };
        let exists = |unit: &Unit| live.get(&unit.id).is_some();
        match (live.get(id), unit.parent) {
            (Some(seen), _) => !live.has_been_ready(seen) && !live.is_suspended(seen),
            _ if !is_absent(live, id) => false,
            (None, Some(parent)) => self.is_pending(live, &self.graph.unit(parent).id),
            (None, None) => !self.graph.units.iter().any(exists),
        }
    }

    pub(super) fn unapplied(&self, live: &Live) -> Vec<(ObjectId, Vec<(ObjectId, Origin)>)> {
        let absent = |object: &Object| {
            Some((object.id(), object.place().clone())).filter(|(id, _)| is_absent(live, id))
        };
        let of_unit = |(unit, objects): &(Object, Vec<Object>)| {
            let objects: Vec<_> = objects.iter().filter_map(absent).collect();
            (!objects.is_empty()).then(|| (unit.id(), objects))
        };
        self.contents.units.iter().filter_map(of_unit).collect()
    }

    pub(super) fn scrubber(&self) -> &Scrubber {
        &self.contents.scrubber
    }
}

/// Tools stamp a namespace on cluster-scoped kinds, and a name with an unknown value may be any.
fn is_absent(live: &Live, id: &ObjectId) -> bool {
    live.holds(&Fact::Exists(id.clone())) == Some(false)
        && live.get(&id.group_kind().named("", &id.name)).is_none()
        && !symbol::is_in(&id.to_string())
}

/// Gives each value of `node` the place of its counterpart in `declared`, or else that of its parent.
pub(super) fn copy_origins(node: &mut Node, declared: &Node, parent: &Origin) {
    let origin = declared.origin.or(parent).clone();
    if let Some(mapping) = node.as_mapping_mut() {
        mapping.iter_mut().for_each(|(key, value)| copy_origins(value, &declared[key], &origin));
    }
    let absent = Node::null(&origin);
    for (position, item) in node.as_sequence_mut().into_iter().flatten().enumerate() {
        let counterpart = match item["name"].non_empty() {
            Some(name) => declared.items().iter().find(|other| other["name"].text() == name),
            None => declared.items().get(position),
        };
        copy_origins(item, counterpart.unwrap_or(&absent), &origin);
    }
    node.origin = origin;
}
