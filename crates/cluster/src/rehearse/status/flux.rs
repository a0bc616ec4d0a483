//! What Flux shows of a unit once all its timeouts have passed.

use groundup_plan::rehearsal::{Ending, Payload};
use serde_json::{Value, json};

use super::{condition, payloads, ready};
use crate::rehearse::reconciler::Reconciler;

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
    let applied = payloads(&routine.moves[..reconciler.made]);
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
