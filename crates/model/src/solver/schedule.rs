//! An order of writes for an engine that is free to choose one.

use petgraph::acyclic::Acyclic;
use petgraph::data::Build;
use petgraph::graph::{DiGraph, NodeIndex};

use super::deadlock;
use super::network::{FactIx, NeedIx, Network, StepIx};
use super::reach::{Binding, Reach};
use crate::{Fact, Graph, Link, Need, NeedKind, Relation, UnitId, Unmet};

/// Something that must be so before a unit is written.
#[derive(Clone, Debug)]
pub struct Gate {
    /// The unit that is held back.
    pub unit: UnitId,
    /// The unit that is written first. Unset if the fact comes from outside.
    pub writer: Option<UnitId>,
    /// What must then be seen on the cluster: a kind is served, or an object exists or is ready.
    pub fact: Fact,
    /// The sort of need behind it.
    pub need: NeedKind,
    /// The reason.
    pub why: Option<Link>,
}

/// The gates of each unit's first step, which is taken to be its write. They hold no cycle.
///
/// A write is gated by its own needs. It also follows, without waiting, the writes that its later
/// steps would otherwise fail for want of, and those in `preferences`. A need of `graph` that its
/// step would do without becomes one that it waits for, if a gate ensures it.
pub fn schedule(graph: &mut Graph, preferences: &[(UnitId, Need)]) -> Vec<Gate> {
    let network = Network::new(graph);
    let binding = Binding::unconditional(&network);
    let binding = binding.without(&deadlock::break_cycles(&network, &binding));
    let mut scheduler = Scheduler::new(&network, binding);

    let (mut conditional, mut retried) = (Vec::new(), Vec::new());
    for (ix, need) in network.needs() {
        let Some(unit) = network.unit(need.step) else { continue };
        let of_the_write = scheduler.writes[unit.0] == need.step;
        match need.unmet {
            _ if need.trigger.is_some() || need.unmet == Unmet::CarriesOn => conditional.push(ix),
            _ if of_the_write && (scheduler.binding.has(ix) || !need.supplied) => {
                scheduler.observe(unit, need.target, need.source);
            }
            Unmet::Retries | Unmet::CatchesUp => retried.push((unit, need.source)),
            _ => {}
        }
    }
    // These come before the webhooks, so that all that a backend may want is known to precede it.
    for (unit, need) in retried.into_iter().chain(preferences.iter().map(|(u, need)| (*u, need))) {
        scheduler.follow(unit, network.find(&need.fact), need);
    }
    conditional.retain(|&need| scheduler.place(need));

    let gates = scheduler.gates;
    let positions = conditional.iter().map(|&ix| {
        let step = network.need(ix).step;
        (step, ix - network.steps[step].needs.start)
    });
    for (step, position) in positions.collect::<Vec<_>>() {
        graph.steps[step].needs[position].unmet = Unmet::Waits;
    }
    gates
}

struct Scheduler<'a> {
    network: &'a Network<'a>,
    binding: Binding,
    reach: Reach,
    /// The first step of each unit.
    writes: Vec<StepIx>,
    /// Each step, with an edge to those that follow it.
    order: Acyclic<DiGraph<(), ()>>,
    nodes: Vec<NodeIndex>,
    gates: Vec<Gate>,
}

impl<'a> Scheduler<'a> {
    fn new(network: &'a Network<'a>, binding: Binding) -> Self {
        let reach = Reach::new(network, &binding);
        let mut writes = vec![0; network.graph.units.len()];
        for step in (0..network.steps.len()).rev() {
            network.unit(step).into_iter().for_each(|unit| writes[unit.0] = step);
        }
        let mut order = Acyclic::<DiGraph<(), ()>>::new();
        let mut nodes = vec![NodeIndex::end(); network.steps.len()];
        reach.order.iter().for_each(|&step| nodes[step] = order.add_node(()));
        let mut this = Self { network, binding, reach, writes, order, nodes, gates: Vec::new() };
        for (ix, need) in network.needs() {
            if let Some(supplier) = this.supplier(need.target).filter(|_| this.binding.has(ix)) {
                this.put(supplier, need.step);
            }
        }
        this
    }

    /// Puts `earlier` before `later`, unless that would close a cycle.
    fn put(&mut self, earlier: StepIx, later: StepIx) -> bool {
        self.order.try_update_edge(self.nodes[earlier], self.nodes[later], ()).is_ok()
    }

    fn supplier(&self, fact: FactIx) -> Option<StepIx> {
        self.reach.first_supplier(fact)
    }

    fn writer(&self, fact: FactIx) -> Option<UnitId> {
        self.network.unit(self.supplier(fact)?)
    }

    /// Gates `unit` on `fact`, or, if that cannot be seen on a cluster, on what it follows from.
    fn observe(&mut self, unit: UnitId, fact: FactIx, reason: &Need) {
        let (network, writer) = (self.network, self.writer(fact));
        match network.facts[fact].source {
            seen @ (Fact::Served(_) | Fact::Exists(_) | Fact::Ready(_)) => {
                self.gate(unit, writer, seen.clone(), reason);
            }
            _ => {
                let needs = self.supplier(fact).map_or(0..0, |it| network.steps[it].needs.clone());
                for need in needs {
                    if self.binding.has(need) {
                        self.observe(unit, network.need(need).target, reason);
                    }
                }
            }
        }
    }

    /// Writes `unit` after the unit that supplies `fact`, if it can be.
    fn follow(&mut self, unit: UnitId, fact: Option<FactIx>, reason: &Need) {
        if let Some(writer) = fact.and_then(|fact| self.writer(fact))
            && self.put(self.writes[writer.0], self.writes[unit.0])
        {
            let written = Fact::Exists(self.network.graph.unit(writer).id.clone());
            self.gate(unit, Some(writer), written, reason);
        }
    }

    /// Meets a need that a webhook brings, and says whether a gate now ensures it. What the
    /// webhook's backend itself waits for is instead done before the webhook is registered.
    fn place(&mut self, ix: NeedIx) -> bool {
        let need = self.network.need(ix);
        let (Some(unit), Some(supplier)) =
            (self.network.unit(need.step), self.supplier(need.target))
        else {
            return false;
        };
        let write = self.writes[unit.0];
        // Pods that are refused are tried again, so their workload has nothing to wait for.
        let waits = need.step == write || need.unmet == Unmet::CarriesOn;
        let held = if waits { write } else { need.step };
        let registration = need.trigger.and_then(|trigger| self.supplier(trigger));
        let can_follow = |step: StepIx| {
            step != held && self.order.is_valid_edge(self.nodes[step], self.nodes[held])
        };
        if can_follow(supplier) && registration.is_none_or(can_follow) {
            self.put(supplier, held);
            self.follow(unit, need.trigger, need.source);
            if waits {
                self.observe(unit, need.target, need.source);
            }
            return need.unmet == Unmet::CarriesOn;
        }
        if let Some(registrar) = registration.and_then(|step| self.network.unit(step))
            && self.put(need.step, self.writes[registrar.0])
        {
            let done = if need.step == write { Fact::Exists } else { Fact::Ready };
            let id = &self.network.graph.unit(unit).id;
            let statement = Relation::PrecedesWebhookBackend.about(id);
            let origin = need.link.as_ref().map(|link| link.origin.clone()).unwrap_or_default();
            let reason = Need::inferred(need.kind, done(id.clone()), statement, &origin);
            self.gate(registrar, Some(unit), reason.fact.clone(), &reason);
        }
        false
    }

    fn gate(&mut self, unit: UnitId, writer: Option<UnitId>, fact: Fact, reason: &Need) {
        self.gates.push(Gate { unit, writer, fact, need: reason.kind, why: reason.link.clone() });
    }
}
