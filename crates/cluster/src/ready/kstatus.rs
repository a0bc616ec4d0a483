//! The rules of kstatus. They differ in two ways: a Job or a Pod is ready only if it succeeds, and
//! a Deployment past its deadline is not given up on, since it recovers once its cause is mended.

use groundup_manifest::ObjectId;
use serde_json::Value;

use super::conditions::{condition, describe, is_stale, is_true};
use super::health::Health::{self, Failed, InProgress, Ready};
use crate::api::text;

/// Why the object's status says nothing yet, if it does not.
pub(super) fn unsettled(object: &Value) -> Option<Health> {
    if !object["metadata"]["deletionTimestamp"].is_null() {
        return Some(InProgress("it is being deleted".into()));
    }
    is_stale(&object["status"], object).then(unseen)
}

pub(super) fn stalled(object: &Value) -> Option<Health> {
    holding(object, "Stalled").map(|stalled| Failed(describe(stalled)))
}

pub(super) fn judge(id: &ObjectId, object: &Value) -> Health {
    let busy = holding(object, "Reconciling").map(|reconciling| InProgress(describe(reconciling)));
    let by_kind = || match (id.group.as_str(), id.kind.as_str()) {
        ("apps", _) if object["status"]["observedGeneration"].is_null() => Some(unseen()),
        ("apps", "Deployment") => deployment(object),
        ("apps", "StatefulSet") => stateful_set(object),
        ("apps", "DaemonSet") => daemon_set(object),
        ("apps", "ReplicaSet") => replicas(object, &[("availableReplicas", "available")]),
        ("batch", "Job") => job(object),
        ("", "Pod") => pod(object),
        ("", "PersistentVolumeClaim") => {
            (object["status"]["phase"] != "Bound").then(|| phase(object))
        }
        ("apiextensions.k8s.io", "CustomResourceDefinition") => definition(object),
        _ => condition(object, "Ready")
            .filter(|ready| !is_true(ready))
            .map(|ready| InProgress(describe(ready))),
    };
    busy.or_else(|| stalled(object)).or_else(by_kind).unwrap_or(Ready)
}

fn unseen() -> Health {
    InProgress("its controller has not seen it yet".into())
}

fn holding<'v>(object: &'v Value, kind: &str) -> Option<&'v Value> {
    condition(object, kind).filter(|found| is_true(found))
}

fn phase(object: &Value) -> Health {
    InProgress(format!("it is {}", text(&object["status"]["phase"])))
}

fn count(object: &Value, field: &str) -> i64 {
    object["status"][field].as_i64().unwrap_or(0)
}

fn wanted_replicas(object: &Value) -> i64 {
    object["spec"]["replicas"].as_i64().unwrap_or(1)
}

/// The first of `counts` that is below `wanted`.
fn shortfall(object: &Value, wanted: i64, counts: &[(&str, &str)]) -> Option<Health> {
    let (field, state) = counts.iter().find(|(field, _)| count(object, field) < wanted)?;
    let cause =
        holding(object, "ReplicaFailure").map(|failure| format!(": {}", text(&failure["message"])));
    let have = count(object, field);
    Some(InProgress(format!("{have} of {wanted} pods are {state}{}", cause.unwrap_or_default())))
}

fn replicas(object: &Value, counts: &[(&str, &str)]) -> Option<Health> {
    let wanted = wanted_replicas(object);
    let surplus = count(object, "replicas") - wanted;
    shortfall(object, wanted, &[&[("replicas", "created")], counts].concat()).or_else(|| {
        (surplus > 0).then(|| InProgress(format!("{surplus} old pods are still there")))
    })
}

fn deployment(object: &Value) -> Option<Health> {
    let counts = [("updatedReplicas", "updated"), ("availableReplicas", "available")];
    let unavailable = condition(object, "Available").filter(|available| !is_true(available));
    replicas(object, &counts)
        .or_else(|| unavailable.map(|available| InProgress(describe(available))))
}

fn stateful_set(object: &Value) -> Option<Health> {
    let strategy = &object["spec"]["updateStrategy"];
    if strategy["type"] == "OnDelete" {
        return None;
    }
    let held_back = strategy["rollingUpdate"]["partition"].as_i64().unwrap_or(0);
    replicas(object, &[("readyReplicas", "ready")]).or_else(|| {
        shortfall(object, wanted_replicas(object) - held_back, &[("updatedReplicas", "updated")])
    })
}

fn daemon_set(object: &Value) -> Option<Health> {
    let counts = [
        ("currentNumberScheduled", "scheduled"),
        ("updatedNumberScheduled", "updated"),
        ("numberAvailable", "available"),
    ];
    shortfall(object, count(object, "desiredNumberScheduled"), &counts)
}

fn job(object: &Value) -> Option<Health> {
    if let Some(failure) = holding(object, "Failed") {
        return Some(Failed(describe(failure)));
    }
    let is_over = holding(object, "Complete").is_some() || object["spec"]["suspend"] == true;
    let (active, failed) = (count(object, "active"), count(object, "failed"));
    (!is_over).then(|| {
        InProgress(format!("it has not completed; pods active: {active}, failed: {failed}"))
    })
}

fn pod(object: &Value) -> Option<Health> {
    match text(&object["status"]["phase"]) {
        "Succeeded" => None,
        "Failed" => Some(Failed("its containers failed".into())),
        _ => holding(object, "Ready").is_none().then(|| phase(object)),
    }
}

fn definition(object: &Value) -> Option<Health> {
    if let Some(clash) =
        condition(object, "NamesAccepted").filter(|accepted| accepted["status"] == "False")
    {
        return Some(Failed(describe(clash)));
    }
    holding(object, "Established").is_none().then(|| InProgress("it is not established".into()))
}
