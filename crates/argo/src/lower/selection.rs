//! Applications that a selector on unknown labels may or may not bring.

use groundup_model::{Doubt, Fact, Graph, Step};
use rustc_hash::FxHashMap;

use crate::load::LoadedUnit;

/// Doubts each need that turns on a unit which may be absent where the needing one is present.
pub(super) fn doubt_what_may_be_absent(graph: &mut Graph, units: &[LoadedUnit]) {
    if units.iter().all(|unit| unit.assumptions.selectors.is_empty()) {
        return;
    }
    let selectors = |step: &Step| match step.unit {
        Some(id) => units[id.index()].assumptions.selectors.as_slice(),
        None => &[],
    };
    let mut suppliers: FxHashMap<Fact, Vec<_>> = FxHashMap::default();
    for step in &graph.steps {
        for yielded in &step.yields {
            suppliers.entry(yielded.fact.clone()).or_default().push(selectors(step));
        }
    }
    for step in &mut graph.steps {
        let own = selectors(step);
        let may_be_absent = |fact: &Fact| {
            let is_optional = |theirs: &&[_]| !theirs.iter().all(|it| own.contains(it));
            suppliers.get(fact).is_some_and(|all| all.iter().all(is_optional))
        };
        for need in &mut step.needs {
            if let Some(link) = &mut need.link
                && (may_be_absent(&need.fact) || need.trigger.as_ref().is_some_and(may_be_absent))
            {
                link.doubt.get_or_insert(Doubt::UnknownClusterLabels);
            }
        }
    }
}
