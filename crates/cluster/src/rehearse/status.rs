//! The status that a controller would have written.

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
    json!({"type": kind, "status": status, "reason": reason, "message": message, "observedGeneration": generation, "lastTransitionTime": Time(Timestamp::now())})
}

/// What Flux shows of a unit once all its timeouts have passed.
pub(super) fn of_unit(live: &Value, reconciler: &Reconciler, ending: &Ending) -> Option<Value> {
    let (routine, generation) = (reconciler.routine, &live["metadata"]["generation"]);
    let is_a_release = routine.id.kind == "HelmRelease";
    let mut status = match ending {
        Ending::Suspended => {
            return is_a_release.then(|| json!({"observedGeneration": generation}));
        }
        Ending::Ready if is_a_release => {
            ready(Some(live), "True", "InstallSucceeded", "Helm install succeeded")
        }
        Ending::Ready => {
            ready(Some(live), "True", "ReconciliationSucceeded", "Applied revision: rehearsal")
        }
        Ending::Stuck(hold)
            if is_a_release && (reconciler.committed || hold.reason == "ReconciliationFailed") =>
        {
            ready(
                Some(live),
                "False",
                "InstallFailed",
                &format!("Helm install failed: {}", hold.message),
            )
        }
        Ending::Stuck(hold) => ready(Some(live), "False", hold.reason, &hold.message),
    };
    if let Some(attempts) =
        routine.attempts.filter(|_| reconciler.committed && *ending != Ending::Ready)
    {
        let message = format!("Failed to install after {attempts} attempt(s)");
        status["conditions"].as_array_mut()?.push(condition(
            "Stalled",
            "True",
            "RetriesExceeded",
            &message,
            generation,
        ));
        status["installFailures"] = attempts.into();
    }
    let applied = routine.moves[..reconciler.made].iter().flat_map(|it| match it {
        Move::ApplyAllOrNone(payloads) | Move::ApplyEach(payloads) => &payloads[..],
        _ => &[],
    });
    let entry = |Payload { target, .. }: &Payload| {
        let id = &target.id;
        json!({"id": format!("{}_{}_{}_{}", id.namespace, id.name.replace(':', "__"), id.group, id.kind), "v": target.version.as_str()})
    };
    // Flux records what it has applied only once it has applied it all.
    if ending.hold().is_none_or(|it| it.reason == "HealthCheckFailed") {
        status["inventory"] = json!({"entries": applied.map(entry).collect::<Value>()});
    }
    Some(status)
}
