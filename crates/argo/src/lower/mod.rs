//! From loaded Applications to steps: generate the manifests, check every kind, and then each wave.

mod application;
mod health;
mod outside;
mod pods;
mod wave;

use groundup_engine::stages::{Sequence, invalid, settle, unit_term};
use groundup_manifest::ObjectId;
use groundup_model::{
    Attempt, Doubt, Fact, Graph, Link, Need, Relation, Step, Unit, UnitId, Unmet, Unseen, Yield,
};
use groundup_needs::{BlindSpot, Inventory};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use rustc_hash::FxHashSet;

use self::application::Syncing;
pub(crate) use self::pods::created;
use crate::load::{Loaded, LoadedUnit, inventory};

/// The graph of one cluster, and all that it was built without.
pub(crate) fn graph(
    repository: &Repository,
    loaded: &Loaded,
    baseline: &Baseline,
) -> (Graph, Vec<Unseen>) {
    let inventory = inventory(repository, baseline, &loaded.units);
    let mut lowering = Lowering {
        repository,
        loaded,
        baseline,
        inventory: &inventory,
        units: loaded.units.iter().map(|it| it.object.id()).collect(),
        graph: Graph { strict: repository.config.strict, ..Graph::default() },
        fragile: FxHashSet::default(),
    };
    let roots = loaded.units.iter().filter(|it| it.parent.is_none());
    lowering.push(baseline.step(&inventory).yielding(roots.map(|it| Fact::Exists(it.object.id()))));
    let (mut blind_spots, mut unseen) = (baseline.blind_spots.clone(), baseline.unseen.clone());
    for release in &baseline.releases {
        blind_spots.extend(release.install.blind_spot(&release.id));
        unseen.extend_from_slice(&release.install.unseen);
    }

    let mut ids: Vec<UnitId> = Vec::new();
    for unit in &loaded.units {
        let (object, parent) = (&unit.object, unit.parent.map(|it| ids[it]));
        let id = lowering.graph.add_unit(Unit {
            id: object.id(),
            origin: object.place().clone(),
            parent,
            suspended: None,
        });
        ids.push(id);
        let installer = Some((id, Sequence::begun(object.id())));
        blind_spots.extend(
            unit.blind_spots
                .iter()
                .map(|it| BlindSpot { installer: installer.clone(), ..it.clone() }),
        );
        unseen.extend_from_slice(&unit.unseen);
        match unit.is_a_set() {
            true => lowering.set(id, unit),
            false => Syncing::new(&mut lowering, id, unit).lower(),
        }
    }
    lowering.raise_stakes();
    let mut graph = lowering.graph;
    outside::allow_for_other_tools(&mut graph, &repository.tree, &inventory);
    baseline.allow_for_a_script(&mut graph, &inventory);
    unseen.extend(settle(&mut graph, &inventory, blind_spots));
    (graph, unseen)
}

struct Lowering<'a> {
    repository: &'a Repository,
    loaded: &'a Loaded,
    baseline: &'a Baseline,
    inventory: &'a Inventory<'a>,
    units: FxHashSet<ObjectId>,
    graph: Graph,
    /// The readiness of objects that fail a sync, and so spend its retries, while they lack anything.
    fragile: FxHashSet<Fact>,
}

impl Lowering<'_> {
    fn push(&mut self, step: Step) {
        self.graph.steps.push(step);
    }

    /// An ApplicationSet creates all its Applications at once. It waits for them only in a rollout.
    fn set(&mut self, id: UnitId, unit: &LoadedUnit) {
        let (set, mut sequence) = (&unit.object, Sequence::new(id, unit.object.id()));
        let generated = unit.objects().map(|child| {
            let link = Link::new(
                Relation::GeneratedBy.between(unit_term(child), unit_term(set)),
                child.place(),
            );
            Yield::shown(Fact::Exists(child.id()), link)
        });
        let faults = unit.faults.iter().map(|error| invalid(set, Attempt::Generate, error));
        self.push(sequence.step().needing(faults).yielding(generated));
        let rolled_out =
            self.children(id.index()).filter(|it| it.policy.step.is_some()).map(|child| {
                let statement =
                    Relation::RollsOut.between(unit_term(set), unit_term(&child.object));
                Need::declared(
                    Fact::Ready(child.object.id()),
                    statement,
                    &set.at("spec.strategy").origin,
                )
                .doubted(Some(Doubt::EarlyRollout))
            });
        let end = sequence.end().needing(rolled_out);
        self.push(end);
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = &LoadedUnit> {
        self.loaded.units.iter().filter(move |it| it.parent == Some(parent))
    }

    fn raise_stakes(&mut self) {
        let steps = self.graph.steps.iter_mut().skip(1);
        let fragile = steps
            .filter(|step| step.yields.first().is_some_and(|it| self.fragile.contains(&it.fact)));
        for need in fragile.flat_map(|step| &mut step.needs).filter(|it| it.unmet == Unmet::Retries)
        {
            need.unmet = Unmet::GivesUp;
        }
    }
}
