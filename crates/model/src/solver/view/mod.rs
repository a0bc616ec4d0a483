//! The solved graph, read unit by unit. `check` runs none of this.

mod edges;
mod explain;
mod idle;
mod paths;

use std::collections::BTreeMap;

pub(crate) use self::explain::explain;
use self::paths::Paths;
use super::impact::Complete;
use super::network::{NeedIx, Network, StepIx};
use super::reach::{Binding, Reach};
use super::{bind, deadlock, race};
use crate::{BootOrder, Costs, Fact, Graph, Link, Outcome, Placed, Relation, UnitId, UnitState};

pub(crate) fn boot_order(outcome: &Outcome) -> BootOrder {
    let view = View::new(&outcome.graph);
    let (graph, paths) = (view.network.graph, Paths::new(&view));
    let place = |unit: UnitId| {
        let source = graph.unit(unit);
        let suspended = graph.suspension(unit).is_some();
        let end = view.end(unit);
        let on_cycle = |&need: &NeedIx| view.waiter(need) == Some(unit);
        Placed {
            id: source.id.clone(),
            origin: source.origin.clone(),
            // A plan's outcome also covers its other profiles, in which the unit may run.
            state: if suspended { UnitState::Suspended } else { outcome.units[unit.0].1 },
            wave: (!suspended).then(|| end.map_or(0, |end| paths.wave(end))),
            deadlocked: view.on_cycles.keys().any(on_cycle),
            chain: end.map(|end| paths.chain(end)).unwrap_or_default(),
            race_cost: paths.race_cost(unit),
        }
    };
    let units: Vec<Placed> = graph.unit_ids().map(place).collect();
    let ends = graph.unit_ids().filter_map(|unit| view.end(unit));
    let critical_path = paths.longest(ends).map(|end| paths.chain(end)).unwrap_or_default();
    let costs = || Costs { polling: paths.polling(), races: paths.lost_races() };
    BootOrder {
        edges: edges::all(&view, &units, &critical_path),
        costs: (!graph.paces.is_empty()).then(costs),
        units,
        critical_path,
    }
}

/// A network with its deadlocks broken, and what the solver knows of each need.
struct View<'g> {
    network: Network<'g>,
    binding: Binding,
    mended: Binding,
    reach: Reach,
    /// The needs on the cycles of deadlocks, each with its supplier there.
    on_cycles: BTreeMap<NeedIx, StepIx>,
    /// The needs that race, and whether retries heal that.
    races: BTreeMap<NeedIx, bool>,
}

impl<'g> View<'g> {
    fn new(graph: &'g Graph) -> Self {
        let network = Network::new(graph);
        let (binding, waivers) = bind(&network);
        let mended = binding.without(&waivers);
        let complete = Complete::new(&network, mended.clone());
        let proven = complete.proven();
        let cycle = |&need| deadlock::shortest_cycle(&complete, &proven, need);
        let on_cycles = waivers.iter().flat_map(cycle).map(|it| (it.need, it.supplier)).collect();
        let races = race::races(&network, &binding, &mended);
        let races = races.iter().map(|race| (race.need(), race.heals())).collect();
        let reach = complete.reach;
        Self { network, binding, mended, reach, on_cycles, races }
    }

    fn waiter(&self, need: NeedIx) -> Option<UnitId> {
        self.network.unit(self.network.need(need).step)
    }

    fn supplier(&self, need: NeedIx) -> Option<StepIx> {
        let first = || self.reach.first_supplier(self.network.need(need).target);
        self.on_cycles.get(&need).copied().or_else(first)
    }

    /// Whether it has a part in the cold start, which a webhook that comes later has not.
    fn applies(&self, need: NeedIx) -> bool {
        self.network.need(need).trigger.is_none()
            || self.binding.has(need)
            || self.races.contains_key(&need)
    }

    /// The needs that `step` cannot do without, each with the first step to meet it.
    fn conditions(&self, step: StepIx) -> impl Iterator<Item = (NeedIx, StepIx)> {
        let needs = self.network.steps[step].needs.clone().filter(|&need| self.mended.has(need));
        needs.filter_map(|it| Some((it, self.reach.first_supplier(self.network.need(it).target)?)))
    }

    /// The step that makes `unit` ready.
    fn end(&self, unit: UnitId) -> Option<StepIx> {
        let ready = Fact::Ready(self.network.graph.unit(unit).id.clone());
        self.reach.first_supplier(self.network.find(&ready)?)
    }

    /// Whether `inner` is `outer`, or is created by it, directly or not.
    fn is_within(&self, inner: Option<UnitId>, outer: Option<UnitId>) -> bool {
        let parent = |&unit: &UnitId| self.network.graph.unit(unit).parent;
        std::iter::successors(inner, parent).any(|unit| Some(unit) == outer)
    }

    /// For each step, whether it is one of `first` or needs what such a step yields.
    fn behind(&self, first: &[StepIx]) -> Vec<bool> {
        let mut behind = vec![false; self.network.steps.len()];
        first.iter().for_each(|&step| behind[step] = true);
        for &step in &self.reach.order {
            behind[step] |= self.conditions(step).any(|(_, supplier)| behind[supplier]);
        }
        behind
    }

    /// The links from `need` to `supplier`. A plan's own order has none, and is given one.
    fn links(&self, need: NeedIx, supplier: StepIx) -> Vec<Link> {
        let mut links: Vec<Link> = self.network.links(need, supplier).cloned().collect();
        if let (Some(waiter), Some(earlier)) = (self.waiter(need), self.network.unit(supplier))
            && waiter != earlier
            && links.is_empty()
        {
            let [waiter, earlier] = [waiter, earlier].map(|it| self.network.graph.unit(it));
            let statement = Relation::ComesAfter.between(&waiter.id, &earlier.id);
            links.push(Link::new(statement, &waiter.origin));
        }
        links
    }

    /// Sorts needs on cycles first, and then those that race.
    fn gravity(&self, need: NeedIx) -> (bool, bool) {
        (!self.on_cycles.contains_key(&need), !self.races.contains_key(&need))
    }
}
