//! The status that a controller would have written.

mod argo;
mod flux;

use groundup_plan::rehearsal::{Ending, Move, Payload};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};

use super::reconciler::Reconciler;

/// A status with only a `Ready` condition, about the present generation of `live`.
pub(super) fn ready(live: Option<&Value>, status: &str, reason: &str, message: &str) -> Value {
    let generation = live.map_or(&Value::Null, |it| &it["metadata"]["generation"]);
    json!({"observedGeneration": generation, "conditions": [condition("Ready", status, reason, message, generation)]})
}

fn condition(kind: &str, status: &str, reason: &str, message: &str, generation: &Value) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "message": message, "observedGeneration": generation, "lastTransitionTime": now()})
}

pub(super) fn of_unit(live: &Value, reconciler: &Reconciler, ending: &Ending) -> Option<Value> {
    match reconciler.routine.id.kind.as_str() {
        "Application" => Some(argo::of_application(reconciler, ending)),
        "ApplicationSet" => None,
        _ => flux::of_unit(live, reconciler, ending),
    }
}

fn payloads(moves: &[Move]) -> impl Iterator<Item = &Payload> {
    moves.iter().flat_map(|it| match it {
        Move::ApplyAllOrNone(payloads) | Move::ApplyEach(payloads) => &payloads[..],
        _ => &[],
    })
}

fn now() -> Time {
    Time(Timestamp::now())
}
