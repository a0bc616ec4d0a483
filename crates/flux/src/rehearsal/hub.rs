//! A unit of the hub in the rehearsal of a spoke, where it only keeps others in order.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::Object;
use groundup_model::Fact;
use groundup_plan::rehearsal::{Form, Move, Payload, Test};

use super::preconditions::require_dependencies;
use super::writer::Writer;
use crate::load::{LoadedUnit, Turn};

pub(super) fn order_moves(writer: &Writer, unit: &LoadedUnit, turns: &[Turn]) -> Vec<Move> {
    let mut moves = require_dependencies(&unit.spec);
    moves.push(Move::Reach(placeholders::begun(&unit.id())));
    for Turn { declares, awaits } in turns {
        let on_the_hub = |child: &Object| {
            let payload = writer.payloads.bringing_about(&Fact::Exists(child.id()))?;
            Some(Payload { form: Form::Imagined, ..payload })
        };
        moves.push(Move::ApplyEach(declares.iter().filter_map(on_the_hub).collect()));
        let awaited = awaits.iter().filter_map(|need| need.fact.object());
        moves.push(Move::Await(awaited.map(|id| (placeholders::id(id), Test::Ready)).collect()));
    }
    moves
}
