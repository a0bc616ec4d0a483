//! Which pods belong to which workload.

use groundup_manifest::Object;
use groundup_needs::selects;

use super::index::Live;
use super::status::{condition, is_true};

/// Whether an unready object has finished, or is reported through the workload that owns it.
pub fn is_finished_or_owned<'a>(live: &Live<'a>, object: &'a Object) -> bool {
    let owner =
        object.at("metadata.ownerReferences").items().first().map(|owner| owner["kind"].text());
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
            has_ended(object)
                || workloads.any(|workload| !live.is_ready(workload) && is_pod_of(workload, object))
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
