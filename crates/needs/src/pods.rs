//! The kinds that run pods, and where their pod specs are.

use groundup_manifest::{Node, Object, ObjectId};

/// The kinds that run pods for as long as they exist, and so can stand behind a Service.
pub(crate) const SERVERS: [(&str, &str); 5] = [
    ("apps", "Deployment"),
    ("apps", "StatefulSet"),
    ("apps", "DaemonSet"),
    ("apps", "ReplicaSet"),
    ("", "Pod"),
];

/// Whether objects of this kind are ready only once their pods are.
pub fn runs_pods(id: &ObjectId) -> bool {
    id.is("batch", "Job") || SERVERS.iter().any(|(group, kind)| id.is(group, kind))
}

/// The metadata and spec of a workload's pods.
pub fn template(object: &Object) -> &Node {
    match object.kind() {
        "Pod" => object,
        "CronJob" => object.at("spec.jobTemplate.spec.template"),
        _ => object.at("spec.template"),
    }
}

/// The containers of a pod spec, the init containers first.
pub fn containers(pod: &Node) -> impl Iterator<Item = &Node> {
    pod["initContainers"].items().iter().chain(pod["containers"].items())
}
