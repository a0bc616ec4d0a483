//! Mending: each edit that an expert would try is made in memory, and kept only if solving again
//! shows that it helps and does no harm.

mod advice;
mod help;
mod proof;
mod readers;
mod search;
mod staging;
mod world;
mod write;

use std::path::PathBuf;

use groundup_engine::edit::Change;
use groundup_engine::{Analysis, Engines, Scope};
use groundup_model::{Help, Outcome, Repair, Severity};
use groundup_repo::{Failure, Repository};

pub use self::write::{Refusal, WriteError, check_writable, write};
use crate::help::with_help;
use crate::search::{Budget, Search};
use crate::staging::{Planner, Stage, Step};
use crate::world::{Target, World};

/// `check` tries edits only while this many units, in all, have been solved again.
const HELP_BUDGET: usize = 3000;
/// In a repository of more units, even one try would slow it too much.
const MAX_UNITS_FOR_HELP: usize = 300;
/// The budget for one finding of `fix`.
const FINDING_BUDGET: usize = 40_000;

/// What `fix` would do to a repository.
pub struct Mending {
    /// The folder that the files are named from.
    pub folder: PathBuf,
    /// The edits that can be merged now, in the order in which they were proved.
    pub repairs: Vec<Repair>,
    /// The moves that wait for a guard against pruning, and the edits that rest on them.
    pub held_back: Vec<Repair>,
    /// What the repairs and those guards come to, file by file.
    pub changes: Vec<Change>,
    /// The guards of all moves, and no other edit.
    pub guards: Vec<Change>,
    /// What is found after the changes, with help for what is left.
    pub outcomes: Vec<Outcome>,
    /// Whether an error is left even once the edits that are held back are made.
    pub stays_blocked: bool,
}

/// Mends the errors and warnings of `repository`, until none is left that a permitted edit removes.
pub fn fix(
    engines: Engines,
    repository: Repository,
    allow_unsafe: bool,
) -> Result<Mending, Failure> {
    let start = World::new(Analysis::new(engines, repository, Scope::Checkout)?);
    let search = Search { budget: &Budget::new(HELP_BUDGET), allow_unsafe };
    let Stage { now, later, result, stays_blocked } = Planner { search, start: &start }.stage()?;
    let end = result.as_ref().unwrap_or(&start);

    let guarded: Vec<_> = now.iter().chain(&later).flat_map(|step| step.guarded.clone()).collect();
    let held_back = |target: Target| {
        let Repair { summary, waits, .. } =
            &later.iter().find(|step| step.key == target.key())?.repair;
        Some(match waits.first() {
            Some(wait) => Help::AfterGuard(summary.clone(), wait.clone()),
            None => Help::AfterMove(summary.clone()),
        })
    };
    let search = Search { allow_unsafe: true, ..search };
    let repairs = |steps: Vec<Step>| steps.into_iter().map(|step| step.repair).collect();
    Ok(Mending {
        folder: start.analysis.repository.folder.clone(),
        changes: end.draft.changes(),
        guards: start.guarding(&guarded).changes(),
        outcomes: with_help(search, end, Severity::Warning, held_back),
        repairs: repairs(now),
        held_back: repairs(later),
        stays_blocked,
    })
}

/// `analysis`, with a help line for each error. If it has none, nothing is solved again.
pub fn with_help_for_errors(analysis: Analysis) -> Analysis {
    let mut world = World::new(analysis);
    if world.has_an_error() {
        let budget = Budget::new(if world.units() > MAX_UNITS_FOR_HELP { 0 } else { HELP_BUDGET });
        let search = Search { budget: &budget, allow_unsafe: true };
        world.analysis.outcomes = with_help(search, &world, Severity::Error, |_| None);
    }
    world.analysis
}
