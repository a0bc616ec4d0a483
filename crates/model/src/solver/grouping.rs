//! Which deadlocks one edit would mend, so that they are one finding.

use std::collections::BTreeSet;

use super::cycles::Wait;
use super::deadlock::{Cycle, display_order};
use super::network::{NeedIx, Network};
use crate::{Basis, NeedKind};

/// `groups` holds the cycles of each waiting unit and supplier, the shortest first.
pub(super) fn joined(network: &Network, groups: Vec<Vec<Cycle>>) -> Vec<Vec<Cycle>> {
    let mut merged: Vec<(Vec<Cycle>, Option<Lateness>)> = Vec::new();
    for outer in groups {
        let late = lateness(network, &outer);
        let is_the_same = |(inner, other): &&mut (Vec<Cycle>, _)| {
            (late.is_some() && late == *other) || encloses(network, &outer, inner)
        };
        match merged.iter_mut().find(is_the_same) {
            Some((inner, _)) => inner.extend(outer),
            None => merged.push((outer, late)),
        }
    }
    merged.into_iter().map(|(cycles, _)| cycles).collect()
}

/// Why a supplier comes too late for a unit: the one need that orders it, the sort of thing that it is
/// wanted for, and whether that is in doubt.
type Lateness = (NeedIx, NeedKind, bool);

/// `None` unless each of `cycles` leaves its supplier by the same need: a declared one, or that for
/// a parent which first waits for another of its children.
fn lateness(network: &Network, cycles: &[Cycle]) -> Option<Lateness> {
    let basis = |wait: &Wait| network.need(wait.need).basis;
    let parent = |wait: &Wait| network.graph.unit(network.unit(wait.supplier)?).parent;
    let edge = |cycle: &Cycle| {
        let crosses =
            |it: &&Wait| network.unit(network.need(it.need).step) != network.unit(it.supplier);
        let mut onward = cycle[1..].iter().filter(crosses);
        let (edge, next) = (onward.next()?, onward.next());
        let creator = network.unit(edge.supplier).filter(|it| Some(*it) == parent(&cycle[0]));
        let is_an_order = match creator {
            Some(_) => next.and_then(parent) == creator,
            None => basis(edge) == Basis::Declared,
        };
        (is_an_order && basis(&cycle[0]) == Basis::Inferred).then_some(edge.need)
    };
    let first =
        edge(&cycles[0]).filter(|&it| cycles.iter().all(|cycle| edge(cycle) == Some(it)))?;
    Some((first, network.need(cycles[0][0].need).kind, display_order(network, &cycles[0]).0))
}

/// Whether `outer` is only a longer way round `inner`: a like unit needs the same things in the
/// same way from the same supplier, and its cycle runs through the other's unit. One edge makes
/// both.
fn encloses(network: &Network, outer: &[Cycle], inner: &[Cycle]) -> bool {
    let waiter = |wait: &Wait| network.need(wait.need).step;
    let likeness = |cycles: &[Cycle]| {
        let (first, step) = (cycles[0][0], waiter(&cycles[0][0]));
        let wanted: BTreeSet<_> = cycles.iter().map(|it| network.need(it[0].need).target).collect();
        let kind = network.unit_name(step).map(|unit| &unit.kind);
        (
            wanted,
            network.unit(first.supplier),
            kind,
            network.steps[step].source.prompt,
            display_order(network, &cycles[0]).0,
        )
    };
    let inferred = |cycles: &[Cycle]| network.need(cycles[0][0].need).basis == Basis::Inferred;
    let inner_unit = network.unit(waiter(&inner[0][0]));
    outer[0].iter().any(|wait| network.unit(waiter(wait)) == inner_unit)
        && inferred(outer)
        && inferred(inner)
        && likeness(outer) == likeness(inner)
}
