//! What a unit of Flux waits for before it acts, in its controller's words.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::ObjectId;
use groundup_model::Fact;
use groundup_plan::rehearsal::{Hold, Move};

use crate::spec::{ConfigRef, UnitSpec};

pub(super) fn require_dependencies(spec: &UnitSpec) -> Vec<Move> {
    let mut moves = Vec::new();
    for dependency in &spec.depends_on {
        let id = placeholders::id(&dependency.id);
        let hold = |state| {
            Hold::new(
                "DependencyNotReady",
                format!("dependency '{}/{}' {state}", id.namespace, id.name),
            )
            .awaiting([id.clone()])
        };
        moves.push(Move::Require(Fact::Exists(id.clone()), hold("not found")));
        if dependency.reads_status() {
            moves.push(Move::Require(Fact::Ready(id.clone()), hold("is not ready")));
        }
    }
    moves
}

/// That the ConfigMaps and Secrets among `references` exist, unless they are optional.
pub(super) fn require_config(
    references: &[ConfigRef],
    reason: &'static str,
    purpose: &'static str,
) -> impl Iterator<Item = Move> {
    ConfigRef::required(references).map(move |from| require_object(reason, purpose, &from.id))
}

pub(super) fn require_object(reason: &'static str, purpose: &str, id: &ObjectId) -> Move {
    let id = placeholders::id(id);
    let message = format!("{purpose}: {} '{}/{}' not found", id.kind, id.namespace, id.name);
    Move::Require(Fact::Exists(id.clone()), Hold::new(reason, message).awaiting([id]))
}
