//! Mending: each edit that an expert would try is made in memory, and kept only if solving again
//! shows that it helps and does no harm.

mod advice;
mod argo;
mod bystanders;
mod candidate;
mod draft;
mod evidence;
mod flux;
mod handover;
mod help;
mod ignored;
mod landing;
mod new_file;
mod nodes;
mod plans;
mod proof;
mod readers;
mod search;
mod spelling;
mod staging;
mod world;
mod write;

use std::path::{Path, PathBuf};

use groundup_model::{Finding, Outcome, Severity};

use self::draft::Draft;
use self::help::with_help;
use self::landing::Landing;
use self::search::{Budget, Search};
use self::staging::{Planner, Stage, Step};
use self::world::{Scope, Trouble, World};
pub use self::write::{Change, Refusal, WriteError, check_writable, write};
use crate::repository::Repository;
use crate::{Failure, Options};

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

/// One proved edit.
pub struct Repair {
    /// The finding that it removes.
    pub finding: Finding,
    /// What it does, as an order.
    pub summary: String,
    /// How it changes behaviour, if it does.
    pub danger: Option<String>,
    /// What to mind when it is merged.
    pub notes: Vec<String>,
    /// What must happen before it can be made.
    pub waits: Vec<String>,
}

/// Mends the errors and warnings at `path`, until none is left that a permitted edit removes.
pub fn fix(path: &Path, options: &Options, allow_unsafe: bool) -> Result<Mending, Failure> {
    let repository = Repository::open(path, options)?;
    let start = World::new(path, &repository, Draft::new(&repository), Scope::Checkout)?;
    let search =
        Search { path, repository: &repository, budget: &Budget::new(HELP_BUDGET), allow_unsafe };
    let planner = Planner { search, landing: Landing::new(&repository, &start) };
    let Stage { now, later, result, stays_blocked } = planner.stage(&start)?;
    let end = result.as_ref().unwrap_or(&start);

    let guarded: Vec<_> = now.iter().chain(&later).flat_map(|step| step.guarded.clone()).collect();
    let held_back = |trouble: Trouble| {
        let Repair { summary, waits, .. } =
            &later.iter().find(|step| step.key == trouble.key())?.repair;
        Some(match waits.first() {
            Some(wait) => format!("{summary}, which waits for {wait}"),
            None => format!("{summary}, once the move that it rests on is made"),
        })
    };
    let search = Search { allow_unsafe: true, ..search };
    let repairs = |steps: Vec<Step>| steps.into_iter().map(|step| step.repair).collect();
    Ok(Mending {
        folder: repository.folder.clone(),
        changes: end.draft.changes(),
        guards: flux::guards(&start, &guarded).changes(),
        outcomes: with_help(search, end, Severity::Warning, held_back),
        repairs: repairs(now),
        held_back: repairs(later),
        stays_blocked,
    })
}

/// The outcomes at `path`, with help for each error. A repository that has none is solved once.
pub(crate) fn check(path: &Path, repository: &Repository) -> Result<Vec<Outcome>, Failure> {
    let mut world = World::new(path, repository, Draft::new(repository), Scope::Asked)?;
    if !world.has_an_error() {
        return Ok(leaving(world.outcomes.split_off(0), world));
    }
    let budget = Budget::new(if world.units() > MAX_UNITS_FOR_HELP { 0 } else { HELP_BUDGET });
    let search = Search { path, repository, budget: &budget, allow_unsafe: true };
    Ok(leaving(with_help(search, &world, Severity::Error, |_| None), world))
}

/// Frees `world` on another thread, since nobody should wait for that.
fn leaving(outcomes: Vec<Outcome>, world: World) -> Vec<Outcome> {
    rayon::spawn(move || drop(world));
    outcomes
}
