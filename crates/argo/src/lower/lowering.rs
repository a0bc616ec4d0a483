//! The graph of one cluster, while it is built.

use groundup_manifest::ObjectId;
use groundup_model::{Fact, Graph, Step, Unmet};
use groundup_needs::Inventory;
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use rustc_hash::FxHashSet;

use crate::load::{Loaded, LoadedUnit};

pub(super) struct Lowering<'a> {
    pub repository: &'a Repository,
    pub loaded: &'a Loaded,
    pub baseline: &'a Baseline,
    pub inventory: &'a Inventory<'a>,
    pub units: FxHashSet<ObjectId>,
    /// What holds before any sync. It joins the graph last, as its first step.
    pub given: Step,
    pub graph: Graph,
    /// The readiness of each object that is Degraded, and so fails its sync, while it lacks anything.
    pub fragile: FxHashSet<Fact>,
}

impl Lowering<'_> {
    pub(super) fn push(&mut self, step: Step) {
        self.graph.steps.push(step);
    }

    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = &LoadedUnit> {
        self.loaded.units.iter().filter(move |unit| unit.parent == Some(parent))
    }

    /// What a fragile object lacks fails the sync, which gives up once its retries are spent.
    pub(super) fn give_up_on_fragile_objects(&mut self) {
        let steps = self.graph.steps.iter_mut();
        let fragile = steps.filter(|step| {
            step.yields.first().is_some_and(|yielded| self.fragile.contains(&yielded.fact))
        });
        for need in
            fragile.flat_map(|step| &mut step.needs).filter(|need| need.unmet == Unmet::Retries)
        {
            need.unmet = Unmet::GivesUp;
        }
    }
}
