//! Declared dependencies that gate nothing.

use super::View;
use crate::solver::network::{NeedIx, StepIx};
use crate::{Absent, Basis, Idle, NeedKind, Unmet};

/// Why `gate` is idle, if it is a dependency that keeps a unit from starting. Where a fact has two
/// suppliers, the doubt goes to the dependency.
pub(super) fn why(view: &View, gate: NeedIx) -> Option<Idle> {
    let network = &view.network;
    let (need, waiter) = (network.need(gate), view.waiter(gate));
    let is_dependency = need.basis == Basis::Declared && need.kind == NeedKind::Dependency;
    let is_first_step = || (0..need.step).all(|step| network.unit(step) != waiter);
    // A wait in a plan is an end in itself.
    if !is_dependency
        || need.absent == Absent::Assumed
        || !view.mended.has(gate)
        || !is_first_step()
    {
        return None;
    }
    let supplier = view.supplier(gate)?;
    let others = network.steps[need.step].needs.clone().filter(|&other| {
        other != gate && view.mended.has(other) && network.need(other).unmet == Unmet::Waits
    });
    let anyway = ancestry(view, others.collect(), Certainty::Surely);
    if anyway[supplier] {
        return Some(Idle::Implied);
    }

    let (awaited, behind) =
        (ancestry(view, vec![gate], Certainty::Perhaps), view.behind(&[need.step]));
    let mut wanted = network.needs().filter(|(_, it)| {
        behind[it.step] && (it.basis == Basis::Inferred || it.kind != NeedKind::Dependency)
    });
    let is_gained = |&step: &StepIx| awaited[step] && !anyway[step];
    if wanted.any(|(ix, _)| view.applies(ix) && network.suppliers(ix).iter().any(is_gained)) {
        return None;
    }
    let races_with_it = view.races.keys().any(|&race| {
        let from = view.supplier(race).and_then(|step| network.unit(step));
        view.is_within(view.waiter(race), waiter) && view.is_within(from, network.unit(supplier))
    });
    Some(if races_with_it { Idle::ReadyTooSoon } else { Idle::Unneeded })
}

#[derive(PartialEq)]
enum Certainty {
    Surely,
    Perhaps,
}

/// For each step, whether it has run by the time that `needs` are met.
fn ancestry(view: &View, mut needs: Vec<NeedIx>, certainty: Certainty) -> Vec<bool> {
    let network = &view.network;
    let mut has_run = vec![false; network.steps.len()];
    while let Some(need) = needs.pop() {
        let suppliers = network.suppliers(need);
        let is_open = certainty == Certainty::Surely && suppliers.len() > 1;
        if is_open || network.facts[network.need(need).target].given {
            continue;
        }
        for &step in suppliers {
            if !std::mem::replace(&mut has_run[step], true) {
                needs.extend(view.conditions(step).map(|(need, _)| need));
            }
        }
    }
    has_run
}
