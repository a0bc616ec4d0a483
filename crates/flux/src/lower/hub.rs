//! A unit of the hub in the graph of a spoke, where only its order counts.

use groundup_engine::stages::Sequence;
use groundup_model::{Fact, UnitId, Yield};

use super::apply::retrying_owner;
use super::context::Lowering;
use super::preconditions::{build_failures, dependency_needs};
use crate::load::{LoadedUnit, Turn};

pub(super) fn lower_order(lowering: &mut Lowering, id: UnitId, unit: &LoadedUnit, turns: &[Turn]) {
    let mut sequence = Sequence::new(id, unit.id());
    let begin = sequence
        .step()
        .needing(dependency_needs(lowering, unit))
        .needing(build_failures(lowering, unit));
    lowering.push(begin);
    let owner = retrying_owner(id, &unit.object);
    for Turn { declares, awaits } in turns {
        let declared = declares.iter().map(|child| {
            Yield::shown(Fact::Exists(child.id()), owner.supplies(child.id(), child.place()))
        });
        lowering.push(sequence.step().yielding(declared));
        lowering.push(sequence.step().needing(awaits.iter().cloned()));
    }
    lowering.push(sequence.end());
}
