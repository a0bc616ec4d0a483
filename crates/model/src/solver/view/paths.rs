//! Longest paths: by hand-overs from unit to unit, and by the time that timers can add.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::View;
use crate::solver::network::{NeedIx, StepIx};
use crate::{Basis, Chain, Fact, NeedKind, Pace, Progress, UnitId};

pub(super) struct Paths<'v> {
    view: &'v View<'v>,
    arrivals: Vec<Arrival>,
    /// What each step loses with a race.
    retries: BTreeMap<StepIx, Duration>,
}

/// The longest way to one step.
#[derive(Clone, Copy, Default)]
struct Arrival {
    hand_overs: usize,
    by: Option<(NeedIx, StepIx)>,
    /// As `hand_overs`, but a unit does not come after the children that it waits for.
    wave: usize,
}

impl<'v> Paths<'v> {
    pub(super) fn new(view: &'v View<'v>) -> Self {
        let network = &view.network;
        let mut arrivals = vec![Arrival::default(); network.steps.len()];
        for &step in &view.reach.order {
            let (unit, mut arrival, mut best) = (network.unit(step), Arrival::default(), None);
            for (need, supplier) in view.conditions(step) {
                let (before, other) = (arrivals[supplier], network.unit(supplier));
                let is_own = view.is_within(other, unit);
                let hand_overs = before.hand_overs + usize::from(other.is_some() && !is_own);
                if other == unit {
                    arrival.wave = arrival.wave.max(before.wave);
                } else if !is_own {
                    arrival.wave = arrival.wave.max(hand_overs);
                }
                // Of two ways that are as long, the one that the user wrote says more.
                let (basis, kind) = (network.need(need).basis, network.need(need).kind);
                let is_written = basis == Basis::Declared && kind == NeedKind::Dependency;
                let rank = Some((hand_overs, is_written && !is_own, Reverse(basis)));
                if rank > best && !network.facts[network.need(need).target].given {
                    (best, arrival.hand_overs) = (rank, hand_overs);
                    arrival.by = Some((need, supplier));
                }
            }
            arrivals[step] = arrival;
        }
        let healing = view.races.iter().filter(|(_, heals)| **heals);
        let steps = healing.map(|(&need, _)| network.need(need).step);
        let retries = steps.filter_map(|step| Some((step, pace(view, step)?.retry?))).collect();
        Self { view, arrivals, retries }
    }

    pub(super) fn wave(&self, step: StepIx) -> usize {
        self.arrivals[step].wave
    }

    /// The one of `steps` with the longest way to it.
    pub(super) fn longest(&self, steps: impl Iterator<Item = StepIx>) -> Option<StepIx> {
        steps.max_by_key(|&step| (self.arrivals[step].hand_overs, self.wave(step), Reverse(step)))
    }

    pub(super) fn chain(&self, end: StepIx) -> Chain {
        let waits = std::iter::successors(self.arrivals[end].by, |it| self.arrivals[it.1].by);
        let steps = [end].into_iter().chain(waits.clone().map(|(_, supplier)| supplier));
        let mut units: Vec<usize> =
            steps.filter_map(|step| self.view.network.unit(step)).map(UnitId::index).collect();
        units.dedup();
        let links = waits.flat_map(|(need, supplier)| self.view.links(need, supplier)).collect();
        Chain { units, links }
    }

    pub(super) fn race_cost(&self, unit: UnitId) -> Option<Duration> {
        let own = self.retries.iter().filter(|it| self.view.network.unit(*it.0) == Some(unit));
        own.map(|(_, retry)| *retry).reduce(Duration::saturating_add)
    }

    pub(super) fn lost_races(&self) -> Duration {
        self.longest_delay(|step, _| self.retries.get(&step).copied())
    }

    pub(super) fn polling(&self) -> Duration {
        self.longest_delay(|step, need| {
            let (need, yields) = (self.view.network.need(need), &self.view.network.steps[step]);
            let begins = yields
                .source
                .yields
                .iter()
                .any(|yielded| matches!(yielded.fact, Fact::Stage(_, Progress::BEGUN)));
            let polled = need.basis == Basis::Declared && need.kind == NeedKind::Dependency;
            pace(self.view, step).filter(|_| begins && polled).map(|pace| pace.poll)
        })
    }

    /// The longest path, if a step notices so late that a need is met.
    fn longest_delay(&self, delay: impl Fn(StepIx, NeedIx) -> Option<Duration>) -> Duration {
        let mut done = vec![Duration::ZERO; self.arrivals.len()];
        for &step in &self.view.reach.order {
            let late = |(need, supplier): (NeedIx, StepIx)| {
                done[supplier].saturating_add(delay(step, need).unwrap_or_default())
            };
            done[step] = self.view.conditions(step).map(late).max().unwrap_or_default();
        }
        done.into_iter().max().unwrap_or_default()
    }
}

/// The engine's timers, if `step` is a stage of its unit: a pod or an operator keeps its own time.
fn pace(view: &View, step: StepIx) -> Option<Pace> {
    let source = view.network.steps[step].source;
    let is_a_stage = source.yields.iter().any(|it| matches!(it.fact, Fact::Stage(..)));
    view.network.graph.paces.get(&source.unit?).copied().filter(|_| is_a_stage)
}
