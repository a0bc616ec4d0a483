//! What a unit of Flux waits for before it acts, in its controller's words.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::{Object, ObjectId};
use groundup_model::Fact;
use groundup_plan::rehearsal::{Hold, Move};

use crate::references;

/// An expression that reads no status asks only that the dependency exists.
pub(super) fn dependencies(unit: &Object) -> Vec<Move> {
    let mut moves = Vec::new();
    for entry in unit.at("spec.dependsOn").items() {
        let namespace = entry["namespace"].non_empty().unwrap_or(unit.namespace());
        let id = placeholders::id(&unit.group_kind().named(namespace, entry["name"].text()));
        let hold = |state| {
            Hold::new(
                "DependencyNotReady",
                format!("dependency '{}/{}' {state}", id.namespace, id.name),
            )
            .awaiting([id.clone()])
        };
        moves.push(Move::Require(Fact::Exists(id.clone()), hold("not found")));
        if entry["readyExpr"].as_str().is_none_or(|it| it.contains("status")) {
            moves.push(Move::Require(Fact::Ready(id.clone()), hold("is not ready")));
        }
    }
    moves
}

/// That the ConfigMaps and Secrets in the `list` of `unit` exist.
pub(super) fn settings(
    unit: &Object,
    list: &'static str,
    reason: &'static str,
    purpose: &'static str,
) -> impl Iterator<Item = Move> {
    let required = references::listed(unit, list).filter(|(_, entry)| !entry["optional"].is_true());
    required.map(move |(id, _)| reading(reason, purpose, &id))
}

pub(super) fn reading(reason: &'static str, purpose: &str, id: &ObjectId) -> Move {
    let id = placeholders::id(id);
    let message = format!("{purpose}: {} '{}/{}' not found", id.kind, id.namespace, id.name);
    Move::Require(Fact::Exists(id.clone()), Hold::new(reason, message).awaiting([id]))
}
