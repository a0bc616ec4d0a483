//! The graph of what waits for what on the cluster now.

use std::collections::VecDeque;

use groundup_engine::live::{Blockers, Live};
use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Absent, Fact, Graph, Need, Step, Unit, UnitId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Context;
use crate::examine;

/// A fact that does not hold.
pub(super) struct UnmetFact {
    pub fact: Fact,
    /// The unit that it is part of, or else the object through which it was found.
    pub owner: ObjectId,
    pub blockers: Blockers,
    /// Who waits for it: a position among the unmet facts, and one among that fact's needs.
    waiters: Vec<(usize, usize)>,
}

pub(super) struct Waits<'a> {
    pub live: &'a Live<'a>,
    pub unmet: Vec<UnmetFact>,
}

impl<'a> Waits<'a> {
    /// Asks each unready object what it waits for, and so on.
    pub(super) fn follow(context: &Context<'a>) -> Self {
        let (mut unmet, mut positions) =
            (Vec::<UnmetFact>::new(), FxHashMap::<Fact, usize>::default());
        for object in examine::unready(context) {
            let mut queue = VecDeque::from([(Fact::Ready(object.clone()), object, None)]);
            while let Some((fact, through, waiter)) = queue.pop_front() {
                let position = *positions.entry(fact.clone()).or_insert(unmet.len());
                if position == unmet.len() {
                    let (owner, blockers) = (
                        owner(context.live, &fact).unwrap_or(through),
                        examine::examine(context, &fact),
                    );
                    let needs = blockers.needs.iter().enumerate();
                    queue.extend(needs.map(|(ix, need)| {
                        (need.fact.clone(), owner.clone(), Some((position, ix)))
                    }));
                    unmet.push(UnmetFact { fact, owner, blockers, waiters: Vec::new() });
                }
                unmet[position].waiters.extend(waiter);
            }
        }
        Self { live: context.live, unmet }
    }

    /// Every need, with the position of the fact that has it.
    pub(super) fn needs(&self) -> impl Iterator<Item = (usize, &Need)> {
        let unmet = self.unmet.iter().enumerate();
        unmet.flat_map(|(position, unmet)| {
            unmet.blockers.needs.iter().map(move |need| (position, need))
        })
    }

    /// The needs of the fact at `position`, each with whoever has it.
    pub(super) fn waiters(&self, position: usize) -> impl Iterator<Item = (usize, &Need)> {
        let waiters = self.unmet[position].waiters.iter();
        waiters.map(|&(waiter, need)| (waiter, &self.unmet[waiter].blockers.needs[need]))
    }

    /// The units and objects that are not ready because of the facts at `positions`, nearest first.
    pub(super) fn victims(&self, positions: &[usize]) -> Vec<ObjectId> {
        let mut seen = FxHashSet::default();
        let mut queue: VecDeque<usize> = positions.iter().copied().collect();
        let mut victims = Vec::new();
        while let Some(position) = queue.pop_front() {
            if seen.insert(position) {
                if let Fact::Ready(id) = &self.unmet[position].fact {
                    victims.push(id.clone());
                }
                queue.extend(self.waiters(position).map(|(waiter, _)| waiter));
            }
        }
        victims
    }

    /// The needs that lead from the nearest unit down to `position`. If no unit waits for it, they
    /// start from the farthest thing that does.
    pub(super) fn path_from_unit(&self, position: usize) -> Vec<(usize, &Need)> {
        let mut seen = FxHashSet::from_iter([position]);
        let mut queue = VecDeque::from([(position, Vec::new())]);
        let mut farthest = Vec::new();
        while let Some((at, path)) = queue.pop_front() {
            if at != position && self.unit_at(at).is_some() {
                return path;
            }
            for (waiter, need) in self.waiters(at).filter(|(waiter, _)| seen.insert(*waiter)) {
                queue.push_back((waiter, [&[(waiter, need)], &path[..]].concat()));
            }
            farthest = path;
        }
        farthest
    }

    pub(super) fn unit_at(&self, position: usize) -> Option<&ObjectId> {
        match &self.unmet[position].fact {
            Fact::Ready(id) => Some(id).filter(|id| self.live.is_unit(id)),
            _ => None,
        }
    }

    /// The same waits for the solver, which finds their cycles. A dead end is a step that needs nothing.
    pub(super) fn graph(&self) -> Graph {
        let (mut graph, mut ids) = (Graph::default(), FxHashMap::<&ObjectId, UnitId>::default());
        for UnmetFact { fact, owner, blockers, .. } in &self.unmet {
            let unit = *ids.entry(owner).or_insert_with(|| {
                let id = owner.clone();
                graph.add_unit(Unit {
                    id,
                    origin: Origin::default(),
                    parent: None,
                    suspended: None,
                })
            });
            let step = |needs: &[Need]| {
                let needs = needs.iter().map(|need| need.clone().if_absent(Absent::Assumed));
                Step::of(Some(unit)).needing(needs).yielding([fact.clone()])
            };
            match blockers.any_suffices && !blockers.needs.is_empty() {
                true => graph.steps.extend(blockers.needs.chunks(1).map(step)),
                false => graph.steps.push(step(&blockers.needs)),
            }
        }
        graph
    }
}

fn owner(live: &Live, fact: &Fact) -> Option<ObjectId> {
    match fact {
        Fact::Ready(id) if live.is_unit(id) => Some(id.clone()),
        _ => live.owner(live.get(fact.object()?)?),
    }
}
