//! Finding the best edit for one finding.

use std::cell::Cell;

use groundup_engine::Scope;
use groundup_engine::edit::{Candidate, Rank, Verdict};
use groundup_model::{Class, Edit, Harm, Help, Risk};

use crate::proof;
use crate::readers::Readers;
use crate::world::{Key, Target, World};

/// An edit may cause this many new findings, if further edits mend them all.
const MAX_FOLLOW_UPS: usize = 4;
/// Solving a tiny repository costs as much as solving this many units.
const LEAST_COST: usize = 15;

/// How many more units may be solved. It is no time, so that the result is the same on every machine.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub(super) fn new(units: usize) -> Self {
        Self(Cell::new(units))
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    fn spend(&self, units: usize) -> Option<()> {
        let left = self.0.get().checked_sub(units.max(LEAST_COST));
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub budget: &'a Budget,
    pub allow_unsafe: bool,
}

/// What came of the search for one finding.
pub(super) struct Found {
    /// The best edit, and the world after it.
    pub edit: Option<(Candidate, World)>,
    /// The first edit that failed only for a reader's sake.
    pub refused: Option<Help>,
}

impl Search<'_> {
    pub(super) fn best(&self, world: &World, target: Target) -> Found {
        let mut refused = None;
        Found { edit: self.first_proved(world, target, &mut refused), refused }
    }

    /// The first edit that is proved, and the world after it. Each rank is tried alone, and then with
    /// follow-ups, before the next. Giving up an order that is needed yields to an ordinary edit that
    /// adds no race.
    fn first_proved(
        &self,
        world: &World,
        target: Target,
        refused: &mut Option<Help>,
    ) -> Option<(Candidate, World)> {
        let mut racy = None;
        for rank in self.permitted(world, target).chunk_by(|a, b| a.rank == b.rank) {
            let (mut proved, mut promising) = (Vec::new(), Vec::new());
            for candidate in rank {
                if racy.is_some() && (candidate.rank > Rank::Ordinary || candidate.stands_alone) {
                    continue;
                }
                let Some((edit, after, new)) =
                    self.attempt(world, target, candidate.clone(), refused)
                else {
                    continue;
                };
                if !new.is_empty() {
                    let is_worth_it = new.len() <= MAX_FOLLOW_UPS && !edit.stands_alone;
                    promising.extend(is_worth_it.then_some((edit, after)));
                } else if (edit.drops.is_some() || racy.is_some())
                    && proof::adds_a_race(world, &after, target.finding)
                {
                    racy.get_or_insert((edit, after));
                } else {
                    proved.push((edit, after));
                    if !candidate.rank.interprets() {
                        break;
                    }
                }
            }
            let followed_up = || {
                let mut promising = promising.into_iter().filter(|_| racy.is_none());
                promising.find_map(|(edit, after)| self.follow_up(world, edit, after))
            };
            // Of the things that may have been meant, it was the one that leaves the fewest faults.
            let best = proved.into_iter().min_by_key(|(_, after)| proof::weight(after));
            if let Some(best) = best.or_else(followed_up) {
                return Some(best);
            }
        }
        racy
    }

    /// `edit`, made at once to all the units that race with the same supplier.
    pub(super) fn widened(
        &self,
        world: &World,
        target: Target,
        edit: &Candidate,
    ) -> Option<(Candidate, World)> {
        let (mut all, pattern) = (edit.clone(), edit.pattern.as_ref()?);
        let is_alike = |other: &Target| {
            other.finding.class == Class::Race && other.finding.supplier == target.finding.supplier
        };
        let same_edit = |other| {
            world
                .candidates(other)
                .into_iter()
                .find(|candidate| candidate.pattern.as_ref() == Some(pattern))
        };
        let others = world.targets().filter(is_alike).filter_map(same_edit);
        let more = others.filter(|other| all.draft.absorb(&other.draft, &world.draft)).count();
        all.summary = Edit::Repeated(all.summary.into(), more);
        let (all, after, new) =
            (more > 0).then(|| self.attempt(world, target, all, &mut None))??;
        // Each of them must have removed a finding.
        let count = |world: &World| world.findings().count();
        (new.is_empty() && count(&after) + more < count(world)).then_some((all, after))
    }

    fn permitted(&self, world: &World, target: Target) -> Vec<Candidate> {
        let mut candidates =
            if self.budget.is_spent() { Vec::new() } else { world.candidates(target) };
        candidates.retain(|candidate| self.allow_unsafe || candidate.rank < Rank::Unsafe);
        candidates
    }

    /// The world after `candidate` and the findings that are new in it, if it removes `target` and
    /// harms nothing.
    fn attempt(
        &self,
        world: &World,
        target: Target,
        mut candidate: Candidate,
        refused: &mut Option<Help>,
    ) -> Option<(Candidate, World, Vec<Key>)> {
        self.budget.spend(world.units())?;
        let after = world.with(candidate.draft.clone(), world.analysis.scope).ok()?;
        let count =
            |world: &World| world.findings().filter(|other| other.key() == target.key()).count();
        match proof::judge(world, &after, &candidate) {
            _ if count(&after) >= count(world) => return None,
            Verdict::Harmful => return None,
            Verdict::Loses(lost) => candidate = candidate.endangering(Risk::Lost(lost)),
            Verdict::Harmless => {}
        }
        let new = proof::new_findings(world, &after);
        if !self.allow_unsafe && candidate.is_unsafe() {
            return None;
        }
        if let Some(harm) = harm_to_readers(world, &after, &candidate) {
            if new.is_empty() {
                refused.get_or_insert(Help::Refused(candidate.summary, harm));
            }
            return None;
        }
        Some((candidate, after, new))
    }

    /// Mends, one by one, what `edit` has made new since `start`. No follow-up is more unsafe than it.
    fn follow_up(
        &self,
        start: &World,
        mut edit: Candidate,
        mut world: World,
    ) -> Option<(Candidate, World)> {
        let search = Self { allow_unsafe: edit.is_unsafe(), ..*self };
        // To point a `dependsOn` elsewhere and then drop it is only to drop it.
        let meant = edit.means.clone();
        for _ in 0..MAX_FOLLOW_UPS {
            let open = proof::new_findings(start, &world);
            let target = world.findings().find(|target| open.contains(&target.key()))?;
            let mut tries = search
                .permitted(&world, target)
                .into_iter()
                .filter(|candidate| candidate.rank < Rank::LastResort && !candidate.stands_alone)
                .filter(|candidate| meant.is_none() || candidate.drops != meant);
            let (next, after, left) = tries.find_map(|candidate| {
                let (next, after, _) = search.attempt(&world, target, candidate, &mut None)?;
                let left = proof::new_findings(start, &after).len();
                (left < open.len() && proof::weight(&after) < proof::weight(start))
                    .then_some((next, after, left))
            })?;
            (edit, world) = (edit.and(next), after);
            if left == 0 {
                return Some((edit, world));
            }
        }
        None
    }
}

fn harm_to_readers(before: &World, after: &World, edit: &Candidate) -> Option<Harm> {
    let readers = || before.readers.get_or_init(|| Readers::find(&before.analysis));
    match (before.analysis.scope, edit.hands_over() || edit.may_lose) {
        (Scope::Asked, _) | (Scope::Folder, false) => None,
        (Scope::Checkout, false) => {
            readers().as_ref().ok()?.stranded(&after.analysis.repository.tree)
        }
        (_, true) => match readers() {
            Ok(readers) => readers.harm(before.moves()?, &after.analysis.repository.tree),
            Err(cause) => Some(Harm::Unknown(cause.to_string())),
        },
    }
}
