//! What Flux shows of a unit once all its timeouts have passed.

use groundup_plan::rehearsal::{Ending, Move, Payload, Progress};
use serde_json::{Value, json};

pub(super) fn of_unit(
    &Progress { routine, made, committed, ending, stamp }: &Progress,
) -> Option<Value> {
    let is_a_release = routine.id.kind == "HelmRelease";
    let mut status = match ending {
        Ending::Suspended => {
            return is_a_release.then(|| json!({"observedGeneration": stamp.generation}));
        }
        Ending::Ready if is_a_release => {
            stamp.ready("True", "InstallSucceeded", "Helm install succeeded")
        }
        Ending::Ready => {
            stamp.ready("True", "ReconciliationSucceeded", "Applied revision: rehearsal")
        }
        Ending::Stuck(hold)
            if is_a_release && (committed || hold.reason == "ReconciliationFailed") =>
        {
            stamp.ready("False", "InstallFailed", &format!("Helm install failed: {}", hold.message))
        }
        Ending::Stuck(hold) => stamp.ready("False", hold.reason, &hold.message),
    };
    if let Some(attempts) = routine.attempts.filter(|_| committed && *ending != Ending::Ready) {
        let message = format!("Failed to install after {attempts} attempt(s)");
        status["conditions"].as_array_mut()?.push(stamp.condition(
            "Stalled",
            "True",
            "RetriesExceeded",
            &message,
        ));
        status["installFailures"] = attempts.into();
    }
    let applied = routine.moves[..made].iter().flat_map(Move::payloads);
    let entry = |Payload { target, .. }: &Payload| {
        let id = &target.id;
        json!({"id": format!("{}_{}_{}_{}", id.namespace, id.name.replace(':', "__"), id.group, id.kind), "v": target.version.as_str()})
    };
    // Flux records what it has applied only once it has applied it all.
    if ending.hold().is_none_or(|hold| hold.reason == "HealthCheckFailed") {
        status["inventory"] = json!({"entries": applied.map(entry).collect::<Value>()});
    }
    Some(status)
}
