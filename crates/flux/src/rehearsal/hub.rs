//! The hub's units in the rehearsal of a spoke. Their objects are not on that cluster.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::Object;
use groundup_model::Fact;
use groundup_plan::rehearsal::{Move, Test};

use super::preconditions::require_dependencies;
use crate::load::{Loaded, LoadedUnit, Turn};

/// That each of them exists which no other of them declares.
pub(super) fn first_units(loaded: &Loaded) -> Vec<Fact> {
    let first = loaded.units.iter().filter(|unit| unit.parent.is_none() && !unit.is_local());
    first.map(|unit| exists(&unit.object)).collect()
}

/// The moves of one that only keeps others in order.
pub(super) fn order_moves(unit: &LoadedUnit, turns: &[Turn]) -> Vec<Move> {
    let mut moves = require_dependencies(&unit.spec);
    moves.push(Move::Reach(placeholders::begun(&unit.id())));
    for Turn { declares, awaits } in turns {
        moves.extend(declares.iter().map(exists).map(Move::Reach));
        let awaited = awaits.iter().filter_map(|need| need.fact.object());
        moves.push(Move::Await(awaited.map(|id| (placeholders::id(id), Test::Ready)).collect()));
    }
    moves
}

fn exists(unit: &Object) -> Fact {
    Fact::Exists(placeholders::id(&unit.id()))
}
