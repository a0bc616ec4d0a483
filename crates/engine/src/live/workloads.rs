//! Which workload speaks for which pod.

use groundup_manifest::Object;
use groundup_needs::selects;

use super::Live;
use super::status::{condition, is_true};

/// Whether an unready object is history, or is spoken for by the workload that owns it.
pub fn is_over_or_owned<'a>(live: &Live<'a>, object: &'a Object) -> bool {
    let owner = object.at("metadata.ownerReferences").items().first().map(|it| it["kind"].text());
    match (object.group(), object.kind()) {
        ("apps", "ReplicaSet") => owner.is_some(),
        ("batch", "Job") => owner == Some("CronJob") && is_true(condition(object, "Failed")),
        ("", "Pod") => {
            let kinds = [
                ("apps", "Deployment"),
                ("apps", "StatefulSet"),
                ("apps", "DaemonSet"),
                ("batch", "Job"),
            ];
            let mut workloads =
                kinds.iter().flat_map(|(group, kind)| live.all(group, kind, object.namespace()));
            has_ended(object) || workloads.any(|it| !live.is_ready(it) && is_pod_of(it, object))
        }
        _ => false,
    }
}

/// Whether `pod` has failed or succeeded.
pub fn has_ended(pod: &Object) -> bool {
    matches!(pod.at("status.phase").text(), "Failed" | "Succeeded")
}

/// Whether `workload` selects `pod`, or is that pod.
pub fn is_pod_of(workload: &Object, pod: &Object) -> bool {
    match workload["spec"].get("selector") {
        Some(selector) => selects(selector, pod.at("metadata.labels")),
        None => workload.id() == pod.id(),
    }
}
