//! Splitting the edits into those that can be merged now, and those that wait for a guard.

use std::collections::{BTreeMap, BTreeSet};

use groundup_engine::edit::{Candidate, Wait};
use groundup_manifest::ObjectId;
use groundup_model::{Delay, PendingGuard, Repair, Severity};
use groundup_repo::Failure;

use crate::FINDING_BUDGET;
use crate::search::{Budget, Search};
use crate::world::{Key, Target, World};

/// What one run does, and what it leaves for a later one.
pub(super) struct Stage {
    pub now: Vec<Step>,
    pub later: Vec<Step>,
    /// The repository with the edits of `now` and the guards of `later`, unless that is the start.
    pub result: Option<World>,
    /// Whether an error is left after the edits of both.
    pub stays_blocked: bool,
}

/// One proved edit.
pub(super) struct Step {
    pub key: Key,
    pub repair: Repair,
    /// The objects that need a guard for it, each with its cluster.
    pub guarded: Vec<(usize, ObjectId)>,
}

pub(super) struct Planner<'a> {
    pub search: Search<'a>,
    /// The repository as it was when the run began.
    pub start: &'a World,
}

impl Planner<'_> {
    /// Goes on until another run would write nothing more.
    pub(super) fn stage(&self) -> Result<Stage, Failure> {
        let start = self.start;
        let (mut now, mut result) = (Vec::new(), None);
        loop {
            let world = result.as_ref().unwrap_or(start);
            let (steps, end) = self.mend_all(world);
            let stays_blocked = end.as_ref().unwrap_or(world).has_an_error();
            if steps.iter().all(|step| step.repair.waits.is_empty()) {
                now.extend(steps);
                return Ok(Stage { now, later: Vec::new(), result: end.or(result), stays_blocked });
            }
            let (independent, later, edited) = self.hold_back(world, steps);
            // Guards open the way for no further edit.
            let is_settled = independent.is_empty();
            now.extend(independent);
            result = edited.or(result);

            let world = result.as_ref().unwrap_or(start);
            let guarded: Vec<_> = later.iter().flat_map(|step| step.guarded.clone()).collect();
            let draft = world.guarding(&guarded);
            if draft.overlay != world.draft.overlay {
                result = Some(world.with(draft, world.analysis.scope)?);
            }
            if is_settled {
                return Ok(Stage { now, later, result, stays_blocked });
            }
        }
    }

    /// Every edit, as if no guard had to land first, and the world after them.
    fn mend_all(&self, start: &World) -> (Vec<Step>, Option<World>) {
        let (mut steps, mut latest) = (Vec::new(), None);
        let mut beyond_repair: Vec<Key> = Vec::new();
        loop {
            let world: &World = latest.as_ref().unwrap_or(start);
            let is_open = |target: &Target| !beyond_repair.contains(&target.key());
            let Some(target) = world.targets().find(is_open) else { break };
            let Some((step, after)) = self.mend(world, target) else {
                beyond_repair.push(target.key());
                continue;
            };
            // An edit may open the way for another.
            beyond_repair.retain(|key| key.severity != Severity::Error);
            steps.push(step);
            latest = Some(after);
        }
        (steps, latest)
    }

    /// Makes those of `steps` that do not wait, and that are proved alike without those that do.
    /// Returns them, the others, and the world after them.
    fn hold_back(&self, start: &World, steps: Vec<Step>) -> (Vec<Step>, Vec<Step>, Option<World>) {
        let (mut now, mut later, mut latest) = (Vec::new(), Vec::new(), None);
        for step in steps {
            let world = latest.as_ref().unwrap_or(start);
            let target = world.targets().find(|target| target.key() == step.key);
            let target = target.filter(|_| step.repair.waits.is_empty());
            match target.and_then(|target| self.mend(world, target)) {
                Some((alone, after))
                    if alone.repair.waits.is_empty()
                        && alone.repair.summary == step.repair.summary =>
                {
                    now.push(alone);
                    latest = Some(after);
                }
                _ => later.push(step),
            }
        }
        (now, later, latest)
    }

    fn mend(&self, world: &World, target: Target) -> Option<(Step, World)> {
        let search = Search { budget: &Budget::new(FINDING_BUDGET), ..self.search };
        let (edit, after) = search.best(world, target).edit?;
        let (edit, after) = search.widened(world, target, &edit).unwrap_or((edit, after));
        let waits = self.start.moves().map_or_else(Vec::new, |moves| {
            moves.waits(
                &self.start.analysis.repository,
                &*world.analysis.clusters,
                &*after.analysis.clusters,
            )
        });
        Some((Step::new(world, target, edit, waits), after))
    }
}

impl Step {
    fn new(world: &World, target: Target, mut edit: Candidate, waits: Vec<Wait>) -> Self {
        edit.guarded.extend(waits.iter().map(|wait| (wait.cluster, wait.object.clone())));
        edit.notes.extend(
            world.moves().and_then(|moves| moves.caution(&edit.guarded, !waits.is_empty())),
        );
        edit.notes.extend(edit.draft.hidden_from_git(&world.draft));
        let repair = Repair {
            finding: target.finding.clone(),
            summary: edit.summary,
            risks: edit.risks,
            notes: edit.notes,
            waits: pending_guards(&waits),
        };
        Self { key: target.key(), repair, guarded: edit.guarded }
    }
}

/// One entry for each reason among `waits`.
fn pending_guards(waits: &[Wait]) -> Vec<PendingGuard> {
    let mut by_reason: BTreeMap<&Delay, BTreeSet<&ObjectId>> = BTreeMap::new();
    for wait in waits {
        by_reason.entry(&wait.reason).or_default().insert(&wait.object);
    }
    let pending = |(delay, objects): (&Delay, BTreeSet<&ObjectId>)| {
        let object = (*objects.first()?).clone();
        Some(PendingGuard { object, count: objects.len(), delay: delay.clone() })
    };
    by_reason.into_iter().filter_map(pending).collect()
}
