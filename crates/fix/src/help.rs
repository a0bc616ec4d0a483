//! The help line of a finding.

use std::cell::LazyCell;

use groundup_engine::Scope;
use groundup_engine::edit::Candidate;
use groundup_model::{Class, Help, Outcome, Severity};

use crate::search::{Budget, Found, Search};
use crate::world::{Target, World};
use crate::{HELP_BUDGET, advice};

/// The outcomes of `world`, with help for the findings down to this severity. `known` gives the help
/// that needs no search.
pub(super) fn with_help(
    search: Search,
    world: &World,
    down_to: Severity,
    known: impl Fn(Target) -> Option<Help>,
) -> Vec<Outcome> {
    // Only a move needs the other clusters, and `check` has not loaded them.
    let wider = LazyCell::new(|| world.with(world.draft.clone(), Scope::Folder));
    let wider_search = Search { budget: &Budget::new(HELP_BUDGET), ..search };
    let searched = |target: Target| {
        let found = search.best(world, target);
        let is_a_move = found.edit.as_ref().is_some_and(|(edit, _)| edit.hands_over());
        if is_a_move
            && world.analysis.scope == Scope::Asked
            && let Ok(wider) = &*wider
        {
            return line(wider_search, wider, target, wider_search.best(wider, target));
        }
        line(search, world, target, found)
    };
    let mut outcomes = world.analysis.outcomes.clone();
    for target in world.targets().filter(|target| target.finding.severity <= down_to) {
        let help = known(target).or_else(|| searched(target));
        outcomes[target.cluster].findings[target.position].help = help.map(Box::new);
    }
    outcomes
}

fn line(search: Search, world: &World, target: Target, found: Found) -> Option<Help> {
    match (found.edit.map(|(edit, _)| edit), found.refused) {
        (Some(edit), Some(refused)) if edit.is_unsafe() => {
            Some(Help::Either(refused.into(), proved(edit).into()))
        }
        (Some(edit), _) => Some(proved(edit)),
        (None, Some(refused)) => Some(refused),
        (None, None) if search.budget.is_spent() && target.finding.class != Class::Invalid => {
            Some(Help::NotSearched)
        }
        (None, None) => advice::advice(world, target).map(Help::Advice),
    }
}

fn proved(edit: Candidate) -> Help {
    Help::Proved { summary: edit.summary, guarded: !edit.guarded.is_empty(), risks: edit.risks }
}
