//! A quick proof that one step cannot happen before another.
//!
//! Each step is tied to the latest step that alone supplies one of its conditions. Those ties form a
//! forest, in which a step surely follows all its ancestors. Most orders that users declare show in it.

use std::ops::Range;

use super::network::{FactIx, Network, StepIx};

/// For each step, the places that it and its descendants take in a walk of the forest.
pub(super) struct Lineage(Vec<Range<usize>>);

impl Lineage {
    /// `order` is one in which the steps can run.
    pub(super) fn new(network: &Network, conditions: &[Vec<FactIx>], order: &[StepIx]) -> Self {
        let mut position = vec![0; conditions.len()];
        order.iter().enumerate().for_each(|(at, &step)| position[step] = at);
        let parent = |facts: &Vec<FactIx>| {
            facts.iter().filter_map(|&it| network.only_supplier(it)).max_by_key(|&it| position[it])
        };
        let parents: Vec<Option<StepIx>> = conditions.iter().map(parent).collect();

        let mut sizes = vec![1; conditions.len()];
        for &step in order.iter().rev() {
            parents[step].into_iter().for_each(|parent| sizes[parent] += sizes[step]);
        }
        let (mut spans, mut free_within, mut free) =
            (vec![0..0; sizes.len()], vec![0; sizes.len()], 0);
        for &step in order {
            let next = parents[step].map_or(&mut free, |parent| &mut free_within[parent]);
            spans[step] = *next..*next + sizes[step];
            *next = spans[step].end;
            free_within[step] = spans[step].start + 1;
        }
        Self(spans)
    }

    /// Whether `later` is `earlier`, or is known to need it. A no proves nothing.
    pub(super) fn needs(&self, later: StepIx, earlier: StepIx) -> bool {
        !self.0[later].is_empty() && self.0[earlier].contains(&self.0[later].start)
    }
}
