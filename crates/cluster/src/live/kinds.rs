//! Which kinds are listed, and how much of each.

use groundup_manifest::GroupKind;
use groundup_needs::is_built_in;

/// The built-in kinds whose spec or status tells something.
const WHOLE: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "Event",
            "Namespace",
            "Node",
            "PersistentVolume",
            "PersistentVolumeClaim",
            "Pod",
            "Service",
        ],
    ),
    (
        "admissionregistration.k8s.io",
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
    ),
    ("apps", &["DaemonSet", "Deployment", "StatefulSet"]),
    ("batch", &["Job"]),
    ("discovery.k8s.io", &["EndpointSlice"]),
    ("storage.k8s.io", &["StorageClass"]),
];

/// Those that pods need only to exist.
const BY_NAME: &[(&str, &[&str])] = &[
    ("", &["ConfigMap", "Secret", "ServiceAccount"]),
    ("node.k8s.io", &["RuntimeClass"]),
    ("scheduling.k8s.io", &["PriorityClass"]),
];

pub(super) fn is_usual(kind: &GroupKind) -> bool {
    [WHOLE, BY_NAME].iter().any(|table| has(table, kind))
}

pub(super) fn is_read_whole(kind: &GroupKind) -> bool {
    !is_built_in(&kind.group) || has(WHOLE, kind)
}

fn has(table: &[(&str, &[&str])], GroupKind { group, kind }: &GroupKind) -> bool {
    table.iter().any(|(listed, kinds)| listed == group && kinds.contains(&kind.as_str()))
}
