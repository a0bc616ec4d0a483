//! The help line of a finding.

use std::cell::LazyCell;

use groundup_model::{Class, Outcome, Severity};

use super::search::{Budget, Found, Search};
use super::world::{Scope, Trouble, World};
use super::{HELP_BUDGET, advice};

/// The outcomes of `world`, with help for the findings down to this severity. `known` gives the help
/// that needs no search.
pub(super) fn with_help(
    search: Search,
    world: &World,
    down_to: Severity,
    known: impl Fn(Trouble) -> Option<String>,
) -> Vec<Outcome> {
    // Only a move needs the other clusters, and `check` has not loaded them.
    let wider = LazyCell::new(|| {
        World::new(search.path, search.repository, world.draft.clone(), Scope::Folder)
    });
    let wider_search = Search { budget: &Budget::new(HELP_BUDGET), ..search };
    let searched = |trouble: Trouble| {
        let found = search.best(world, trouble);
        let is_a_move = found.edit.as_ref().is_some_and(|(edit, _)| edit.hands_over());
        if is_a_move
            && world.scope == Scope::Asked
            && let Ok(wider) = &*wider
        {
            return line(wider_search, wider, trouble, wider_search.best(wider, trouble));
        }
        line(search, world, trouble, found)
    };
    let mut outcomes = world.outcomes.clone();
    for trouble in world.troubles().filter(|trouble| trouble.finding.severity <= down_to) {
        let help = known(trouble).or_else(|| searched(trouble));
        outcomes[trouble.cluster].findings[trouble.position].help = help;
    }
    outcomes
}

fn line(search: Search, world: &World, trouble: Trouble, found: Found) -> Option<String> {
    match (found.edit.map(|(edit, _)| edit), found.refused) {
        (Some(edit), Some(refused)) if edit.danger.is_some() => {
            Some(format!("{refused}; or {edit}"))
        }
        (Some(edit), _) => Some(edit.to_string()),
        (None, Some(refused)) => Some(refused.to_string()),
        (None, None) if search.budget.is_spent() && trouble.finding.class != Class::Invalid => {
            Some("`groundup fix` searches for an edit".into())
        }
        (None, None) => advice::advice(world, trouble),
    }
}
