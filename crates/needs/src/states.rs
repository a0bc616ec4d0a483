//! The conditions and phases that Kubernetes' own kinds can report.

/// Group, kind, and every word that is a condition or a phase of it. The list is not of all kinds.
const BUILT_IN: &[(&str, &str, &str)] = &[
    ("", "ConfigMap", ""),
    ("", "Secret", ""),
    ("", "ServiceAccount", ""),
    ("", "Namespace", "Active Terminating"),
    ("", "PersistentVolume", "Pending Available Bound Released Failed"),
    (
        "",
        "PersistentVolumeClaim",
        "Pending Bound Lost Resizing FileSystemResizePending ModifyingVolume",
    ),
    (
        "apiextensions.k8s.io",
        "CustomResourceDefinition",
        "Established NamesAccepted Terminating NonStructuralSchema KubernetesAPIApprovalPolicyConformant",
    ),
    ("apiregistration.k8s.io", "APIService", "Available"),
    ("apps", "DaemonSet", ""),
    ("apps", "Deployment", "Available Progressing ReplicaFailure"),
    ("apps", "StatefulSet", ""),
    ("batch", "CronJob", ""),
    ("batch", "Job", "Complete Failed FailureTarget SuccessCriteriaMet Suspended"),
    ("networking.k8s.io", "Ingress", ""),
    ("rbac.authorization.k8s.io", "ClusterRole", ""),
    ("rbac.authorization.k8s.io", "ClusterRoleBinding", ""),
    ("rbac.authorization.k8s.io", "Role", ""),
    ("rbac.authorization.k8s.io", "RoleBinding", ""),
    ("storage.k8s.io", "StorageClass", ""),
    // Other controllers add conditions of their own to these.
    ("", "Node", "*"),
    ("", "Pod", "*"),
    ("", "Service", "*"),
];

/// The group of a common built-in kind.
pub fn built_in_group(kind: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(_, listed, _)| *listed == kind).map(|(group, ..)| *group)
}

/// All the conditions and phases of a kind, if they are known.
pub fn states(group: &str, kind: &str) -> Option<Vec<&'static str>> {
    let (.., words) =
        BUILT_IN.iter().find(|row| row.0 == group && row.1 == kind && row.2 != "*")?;
    Some(words.split_whitespace().collect())
}
