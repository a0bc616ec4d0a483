//! Mending: each edit that an expert would try is made in memory, and kept only if solving again
//! shows that it helps and does no harm.

mod advice;
mod argo;
mod candidate;
mod draft;
mod evidence;
mod flux;
mod handover;
mod ignored;
mod new_file;
mod nodes;
mod plans;
mod proof;
mod search;
mod spelling;
mod world;
mod write;

use std::path::Path;

use groundup_model::{Class, Finding, Outcome, Severity};

use self::draft::Draft;
use self::search::{Budget, Search};
use self::world::{Key, World};
pub use self::write::{Change, write};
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
    /// The edits, in the order in which they were proved.
    pub repairs: Vec<Repair>,
    /// What they come to, file by file.
    pub changes: Vec<Change>,
    /// The part of that which must be on the cluster before the rest is merged.
    pub guards: Vec<Change>,
    /// What is found afterwards, with help for what is left.
    pub outcomes: Vec<Outcome>,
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
}

/// Mends the errors and warnings at `path`, until none is left that a permitted edit removes.
pub fn fix(path: &Path, options: &Options, allow_unsafe: bool) -> Result<Mending, Failure> {
    let repository = Repository::open(path, options)?;
    let start = World::new(path, &repository, Draft::new(&repository), true)?;
    let (mut repairs, mut guarded, mut latest) = (Vec::new(), Vec::new(), None);
    let mut beyond_repair: Vec<Key> = Vec::new();
    loop {
        let world: &World = latest.as_ref().unwrap_or(&start);
        let Some(trouble) = world.troubles().find(|it| !beyond_repair.contains(&it.key())) else {
            break;
        };
        let search = Search {
            path,
            repository: &repository,
            budget: &Budget::new(FINDING_BUDGET),
            allow_unsafe,
        };
        let Some((edit, after)) = search.best(world, trouble) else {
            beyond_repair.push(trouble.key());
            continue;
        };
        let (mut edit, after) = search.widened(world, trouble, &edit).unwrap_or((edit, after));
        edit.notes.extend(edit.draft.hidden_from_git(&world.draft));
        // An edit may open the way for another.
        beyond_repair.retain(|key| key.severity != Severity::Error);
        repairs.push(Repair {
            finding: trouble.finding.clone(),
            summary: edit.summary,
            danger: edit.danger,
            notes: edit.notes,
        });
        guarded.extend(edit.guarded);
        latest = Some(after);
    }
    let guards = flux::guards(&start, &guarded).changes();
    let end = latest.unwrap_or(start);
    let outcomes = with_help(path, &repository, &end, &Budget::new(HELP_BUDGET), Severity::Warning);
    Ok(Mending { repairs, changes: end.draft.changes(), guards, outcomes })
}

/// The outcomes at `path`, with help for each error. A repository that has none is solved once.
pub(crate) fn check(path: &Path, repository: &Repository) -> Result<Vec<Outcome>, Failure> {
    let mut world = World::new(path, repository, Draft::new(repository), false)?;
    if world.troubles().all(|it| it.finding.severity != Severity::Error) {
        return Ok(leaving(world.outcomes.split_off(0), world));
    }
    let budget = Budget::new(if world.units() > MAX_UNITS_FOR_HELP { 0 } else { HELP_BUDGET });
    Ok(leaving(with_help(path, repository, &world, &budget, Severity::Error), world))
}

/// Frees `world` on another thread, since nobody should wait for that.
fn leaving(outcomes: Vec<Outcome>, world: World) -> Vec<Outcome> {
    rayon::spawn(move || drop(world));
    outcomes
}

fn with_help(
    path: &Path,
    repository: &Repository,
    world: &World,
    budget: &Budget,
    down_to: Severity,
) -> Vec<Outcome> {
    let search = Search { path, repository, budget, allow_unsafe: true };
    let mut outcomes = world.outcomes.clone();
    for trouble in world.troubles().filter(|it| it.finding.severity <= down_to) {
        let help = match search.best(world, trouble) {
            Some((edit, _)) => Some(edit.to_string()),
            None if budget.is_spent() && trouble.finding.class != Class::Invalid => {
                Some("`groundup fix` searches for an edit".into())
            }
            None => advice::advice(world, trouble),
        };
        outcomes[trouble.cluster].findings[trouble.position].help = help;
    }
    outcomes
}
