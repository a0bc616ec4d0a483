//! The cold start itself: the least fixed point, in linear time.

use super::network::{FactIx, NeedIx, Network, StepIx};

/// Which needs hold their steps back. The others are waived.
#[derive(Clone)]
pub(super) struct Binding(Vec<bool>);

impl Binding {
    /// The needs that something supplies and that wait for no trigger.
    pub(super) fn unconditional(network: &Network) -> Self {
        Self(network.needs().map(|(_, need)| need.can_block() && need.trigger.is_none()).collect())
    }

    pub(super) fn has(&self, need: NeedIx) -> bool {
        self.0[need]
    }

    pub(super) fn with(&self, needs: &[NeedIx]) -> Self {
        self.setting(needs, true)
    }

    pub(super) fn without(&self, needs: &[NeedIx]) -> Self {
        self.setting(needs, false)
    }

    fn setting(&self, needs: &[NeedIx], binds: bool) -> Self {
        let mut binding = self.clone();
        needs.iter().for_each(|&need| binding.0[need] = binds);
        binding
    }
}

/// All that happens when every step is tried until it succeeds.
pub(super) struct Reach {
    /// The steps that run, in an order in which they can.
    pub order: Vec<StepIx>,
    /// For each fact, the first step to yield it.
    first_supplier: Vec<Option<StepIx>>,
    open_needs: Vec<usize>,
}

impl Reach {
    pub(super) fn new(network: &Network, binding: &Binding) -> Self {
        let binding_needs =
            |step: StepIx| network.steps[step].needs.clone().filter(|&n| binding.has(n));
        let steps = 0..network.steps.len();
        let mut open_needs: Vec<_> =
            steps.clone().map(|step| binding_needs(step).count()).collect();
        let mut order: Vec<_> = steps.filter(|&step| open_needs[step] == 0).collect();
        let mut first_supplier = vec![None; network.facts.len()];
        let mut next = 0;
        while let Some(&step) = order.get(next) {
            next += 1;
            for &fact in &network.steps[step].yields {
                if first_supplier[fact].is_some() {
                    continue;
                }
                first_supplier[fact] = Some(step);
                for &need in network.facts[fact].wanted_by.iter().filter(|&&n| binding.has(n)) {
                    let waiter = network.need(need).step;
                    open_needs[waiter] -= 1;
                    if open_needs[waiter] == 0 {
                        order.push(waiter);
                    }
                }
            }
        }
        Self { order, first_supplier, open_needs }
    }

    pub(super) fn holds(&self, fact: FactIx) -> bool {
        self.first_supplier[fact].is_some()
    }

    pub(super) fn first_supplier(&self, fact: FactIx) -> Option<StepIx> {
        self.first_supplier[fact]
    }

    pub(super) fn is_complete(&self) -> bool {
        self.order.len() == self.open_needs.len()
    }
}
