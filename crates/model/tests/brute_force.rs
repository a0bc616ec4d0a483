//! The solver against a search of every order, on small random graphs.
#![cfg(test)]

use std::collections::BTreeSet;

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{
    Basis, Class, Fact, Graph, Link, Need, NeedKind, Outcome, Provision, Relation, Severity, Step,
    Term, Unit, UnitState, Unmet, solve,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FACTS: usize = 7;

#[derive(Clone, Debug)]
struct SmallNeed {
    fact: usize,
    unmet: Unmet,
    basis: Basis,
    trigger: Option<usize>,
}

#[derive(Clone, Debug)]
struct SmallStep {
    needs: Vec<SmallNeed>,
    yields: Vec<usize>,
}

/// A step and the position of one of its needs.
type NeedName = (usize, usize);
/// The steps that have succeeded, a bit each.
type Moment = u32;

struct Small(Vec<SmallStep>);

impl Small {
    fn supplied(&self, fact: usize) -> bool {
        self.holds(Moment::MAX, fact)
    }

    fn holds(&self, moment: Moment, fact: usize) -> bool {
        let mut steps = self.0.iter().enumerate();
        steps.any(|(ix, step)| moment >> ix & 1 == 1 && step.yields.contains(&fact))
    }

    /// What nothing supplies comes from outside.
    fn met(&self, moment: Moment, fact: usize) -> bool {
        !self.supplied(fact) || self.holds(moment, fact)
    }

    fn can(
        &self,
        moment: Moment,
        step: usize,
        counts: impl Fn(NeedName, &SmallNeed) -> bool,
    ) -> bool {
        let mut needs = self.0[step].needs.iter().enumerate();
        moment >> step & 1 == 0
            && needs.all(|(ix, need)| !counts((step, ix), need) || self.met(moment, need.fact))
    }

    /// Every moment of every order, if only the `binding` needs hold steps back.
    fn moments(&self, binding: &BTreeSet<NeedName>) -> BTreeSet<Moment> {
        let mut seen = BTreeSet::from([0]);
        let mut open = vec![0];
        while let Some(moment) = open.pop() {
            for step in 0..self.0.len() {
                let next = moment | 1 << step;
                if self.can(moment, step, |name, _| binding.contains(&name)) && seen.insert(next) {
                    open.push(next);
                }
            }
        }
        seen
    }

    fn attempts(&self, binding: &BTreeSet<NeedName>, step: usize) -> Vec<Moment> {
        let gate = |name, need: &SmallNeed| binding.contains(&name) && need.unmet == Unmet::Waits;
        self.moments(binding).into_iter().filter(|&moment| self.can(moment, step, gate)).collect()
    }

    fn needs(&self) -> impl Iterator<Item = (NeedName, &SmallNeed)> {
        self.0.iter().enumerate().flat_map(|(step, small)| {
            small.needs.iter().enumerate().map(move |(ix, need)| ((step, ix), need))
        })
    }

    /// The blocking needs whose trigger, if they have one, holds at every attempt.
    fn binding(&self) -> BTreeSet<NeedName> {
        let mut binding = BTreeSet::new();
        loop {
            let sure = |&((step, _), need): &(NeedName, &SmallNeed)| {
                let attempts = self.attempts(&binding, step);
                need.unmet.blocks()
                    && need.trigger.is_none_or(|it| attempts.iter().all(|&at| self.met(at, it)))
            };
            let next: BTreeSet<_> = self.needs().filter(sure).map(|(name, _)| name).collect();
            if next == binding {
                return binding;
            }
            binding = next;
        }
    }

    fn comes_up(&self, binding: &BTreeSet<NeedName>) -> bool {
        self.moments(binding).contains(&((1 << self.0.len()) - 1))
    }

    /// Each step is a unit of its own, and each need's link gives its name.
    fn solve(&self) -> Outcome {
        let mut graph = Graph::default();
        for (step, small) in self.0.iter().enumerate() {
            let id = ObjectId::new("", "Step", "", &step.to_string());
            let unit =
                Unit { id: id.clone(), origin: Origin::default(), parent: None, suspended: None };
            let needs = small.needs.iter().enumerate().map(|(ix, need)| Need {
                basis: need.basis,
                unmet: need.unmet,
                trigger: need.trigger.map(fact),
                ..Need::inferred(
                    NeedKind::Other,
                    fact(need.fact),
                    Relation::Needs.between(&id, Term::Name(ix.to_string().into())),
                    &unit.origin,
                )
            });
            let needs: Vec<_> = needs.collect();
            let yields = small.yields.iter().copied().map(fact).chain([Fact::Ready(id)]);
            let unit = graph.add_unit(unit);
            graph.steps.push(Step::of(Some(unit)).needing(needs).yielding(yields));
        }
        solve(&graph)
    }
}

fn fact(number: usize) -> Fact {
    Provision::Controller(number.to_string().into()).into()
}

fn named(link: &Link) -> NeedName {
    let (Term::Object(step), Term::Name(ix)) = (&link.subject, &link.object) else {
        unreachable!()
    };
    (step.name.parse().unwrap(), ix.parse().unwrap())
}

fn graphs(triggers: f64) -> impl Strategy<Value = Vec<SmallStep>> {
    let unmet = [Unmet::Waits, Unmet::Waits, Unmet::Retries, Unmet::GivesUp, Unmet::CarriesOn];
    let need = (
        0..FACTS,
        prop::sample::select(unmet.to_vec()),
        prop::sample::select(vec![Basis::Declared, Basis::Inferred]),
        (0.0..1.0, 0..FACTS).prop_map(move |(dice, fact)| (dice < triggers).then_some(fact)),
    )
        .prop_map(|(fact, unmet, basis, trigger)| SmallNeed { fact, unmet, basis, trigger });
    let step = (prop::collection::vec(need, 0..3), prop::collection::vec(0..FACTS, 1..3))
        .prop_map(|(needs, yields)| SmallStep { needs, yields });
    prop::collection::vec(step, 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_unit_is_blocked_exactly_when_no_order_runs_it(steps in graphs(0.0)) {
        let small = Small(steps);
        let ever = small.moments(&small.binding()).into_iter().fold(0, |all, moment| all | moment);
        for (step, (_, state)) in small.solve().units.into_iter().enumerate() {
            prop_assert_eq!(state == UnitState::Ready, ever >> step & 1 == 1, "step {}", step);
        }
    }

    #[test]
    fn there_is_a_deadlock_exactly_when_no_order_runs_everything(steps in graphs(0.3)) {
        let small = Small(steps);
        let deadlocked = small.solve().findings.iter().any(|it| it.class == Class::Deadlock);
        prop_assert_eq!(deadlocked, !small.comes_up(&small.binding()));
    }

    #[test]
    fn deadlocks_are_cycles_and_together_they_are_all_the_causes(steps in graphs(0.0)) {
        let small = Small(steps);
        let mut binding = small.binding();
        for finding in small.solve().findings.iter().filter(|it| it.class == Class::Deadlock) {
            let cycle: Vec<_> = finding.chain.iter().map(|step| named(&step.link)).collect();
            for (&(step, ix), &(next, _)) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                prop_assert!(small.0[next].yields.contains(&small.0[step].needs[ix].fact));
            }
            let waiters: Vec<usize> = finding.waiters.iter().map(|it| it.name.parse().unwrap()).collect();
            binding.retain(|&(step, ix)| {
                let fact = Term::from(fact(small.0[step].needs[ix].fact));
                !waiters.contains(&step) || !finding.wanted.contains(&fact)
            });
        }
        prop_assert!(small.comes_up(&binding));
    }

    #[test]
    fn a_need_races_exactly_when_some_order_attempts_it_too_early(steps in graphs(0.3)) {
        let small = Small(steps);
        let binding = small.binding();
        if !small.comes_up(&binding) {
            return Ok(());
        }
        let early = small.needs().filter(|&((step, _), need)| {
            let applies = |at| need.trigger.is_none_or(|trigger| small.met(at, trigger));
            let mut attempts = small.attempts(&binding, step).into_iter();
            need.unmet != Unmet::Waits && attempts.any(|at| applies(at) && !small.met(at, need.fact))
        });
        let expected: BTreeSet<_> = early.map(|(name, _)| name).collect();
        let mut found = BTreeSet::new();
        for finding in small.solve().findings {
            let names: Vec<_> = finding.chain.iter().map(|step| named(&step.link)).collect();
            let heals = |&(step, ix): &NeedName| small.0[step].needs[ix].unmet == Unmet::Retries;
            prop_assert!(finding.severity == Severity::Warning || names.iter().all(heals));
            found.extend(names);
        }
        prop_assert_eq!(found, expected);
    }
}
