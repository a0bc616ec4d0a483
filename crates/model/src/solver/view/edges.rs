//! From needs between steps to edges between units.

use std::collections::{BTreeMap, BTreeSet};

use super::{View, idle};
use crate::solver::network::{NeedIx, StepIx};
use crate::{Basis, Chain, Edge, NeedKind, Placed, UnitId};

pub(super) fn all(view: &View, units: &[Placed], critical_path: &Chain) -> Vec<Edge> {
    let network = &view.network;
    let mut groups: BTreeMap<_, Vec<(NeedIx, StepIx)>> = BTreeMap::new();
    for (ix, need) in network.needs().filter(|(ix, _)| view.applies(*ix)) {
        if let (Some(waiter), Some(step)) = (view.waiter(ix), view.supplier(ix))
            && let Some(supplier) = network.unit(step).filter(|it| *it != waiter)
        {
            groups.entry((waiter.0, supplier.0, need.basis)).or_default().push((ix, step));
        }
    }
    let edge = |((waiter, supplier, basis), mut needs): (_, Vec<(NeedIx, StepIx)>)| {
        needs.sort_by_key(|&(need, _)| view.gravity(need));
        let kinds: BTreeSet<_> = needs.iter().map(|&(need, _)| network.need(need).kind).collect();
        let idle: Option<Vec<_>> = needs.iter().map(|&(need, _)| idle::why(view, need)).collect();
        let mut wanted = BTreeSet::new();
        let distinct = needs.iter().filter(|(need, _)| wanted.insert(network.need(*need).target));
        Edge {
            waiter,
            supplier,
            basis,
            kinds: kinds.into_iter().collect(),
            reasons: distinct.map(|&(need, step)| view.links(need, step)).collect(),
            deadlock: needs.iter().any(|(need, _)| view.on_cycles.contains_key(need)),
            race: needs.iter().any(|(need, _)| view.races.contains_key(need)),
            critical: false,
            redundant: false,
            idle: idle.and_then(|reasons| reasons.into_iter().min()),
        }
    };
    let mut edges: Vec<Edge> = groups.into_iter().map(edge).collect();
    let ahead = ahead_of_suppliers(&edges, units);
    // A source is declared too, but nearly every unit has the same one.
    let is_an_order = |it: &Edge| it.basis == Basis::Declared && it.kinds != [NeedKind::Source];
    for pair in edges.chunk_by_mut(|a, b| (a.waiter, a.supplier) == (b.waiter, b.supplier)) {
        let (waiter, supplier) = (pair[0].waiter, pair[0].supplier);
        let for_a_child = view.is_within(Some(UnitId(supplier)), Some(UnitId(waiter)));
        let lead = pair.iter().position(is_an_order).unwrap_or(0);
        pair[lead].critical =
            !for_a_child && critical_path.units.windows(2).any(|it| it == [waiter, supplier]);
        for (position, edge) in pair.iter_mut().enumerate() {
            let shown_otherwise = position != lead || ahead[waiter].contains(&supplier);
            let is_plain = for_a_child || (shown_otherwise && !is_an_order(edge));
            edge.redundant = is_plain && !(edge.deadlock || edge.race || edge.critical);
        }
    }
    edges
}

/// For each unit, those that precede one of its suppliers. Only edges to an earlier wave count.
fn ahead_of_suppliers(edges: &[Edge], units: &[Placed]) -> Vec<BTreeSet<usize>> {
    let wave = |unit: usize| units[unit].wave;
    let mut forward: Vec<&Edge> =
        edges.iter().filter(|it| wave(it.supplier) < wave(it.waiter)).collect();
    forward.sort_by_key(|edge| wave(edge.waiter));
    let mut ahead = vec![BTreeSet::new(); units.len()];
    let mut suppliers = vec![BTreeSet::new(); units.len()];
    for edge in forward {
        let further = &ahead[edge.supplier] | &suppliers[edge.supplier];
        ahead[edge.waiter].extend(further);
        suppliers[edge.waiter].insert(edge.supplier);
    }
    ahead
}
