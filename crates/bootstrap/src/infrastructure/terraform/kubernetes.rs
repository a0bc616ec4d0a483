//! The resources of the Kubernetes and Argo CD providers that are one object each.

use groundup_manifest::{Node, Object};

use super::{blocks, fields};
use crate::infrastructure::lines::rewritten;
use crate::infrastructure::unknown;

const CLUSTER: Option<&str> = None;
const DEFAULT: Option<&str> = Some("default");
const ARGO: Option<&str> = Some("argocd");

/// Each resource without its version, what it makes, and the namespace that it has unless it names one.
const KINDS: [(&str, &str, &str, Option<&str>); 29] = [
    ("argocd_application", "argoproj.io/v1alpha1", "Application", ARGO),
    ("argocd_application_set", "argoproj.io/v1alpha1", "ApplicationSet", ARGO),
    ("argocd_project", "argoproj.io/v1alpha1", "AppProject", ARGO),
    ("kubernetes_cluster_role", "rbac.authorization.k8s.io/v1", "ClusterRole", CLUSTER),
    (
        "kubernetes_cluster_role_binding",
        "rbac.authorization.k8s.io/v1",
        "ClusterRoleBinding",
        CLUSTER,
    ),
    ("kubernetes_config_map", "v1", "ConfigMap", DEFAULT),
    ("kubernetes_cron_job", "batch/v1", "CronJob", DEFAULT),
    ("kubernetes_csi_driver", "storage.k8s.io/v1", "CSIDriver", CLUSTER),
    ("kubernetes_daemon_set", "apps/v1", "DaemonSet", DEFAULT),
    ("kubernetes_daemonset", "apps/v1", "DaemonSet", DEFAULT),
    ("kubernetes_deployment", "apps/v1", "Deployment", DEFAULT),
    ("kubernetes_ingress", "networking.k8s.io/v1", "Ingress", DEFAULT),
    ("kubernetes_ingress_class", "networking.k8s.io/v1", "IngressClass", CLUSTER),
    ("kubernetes_job", "batch/v1", "Job", DEFAULT),
    ("kubernetes_limit_range", "v1", "LimitRange", DEFAULT),
    ("kubernetes_namespace", "v1", "Namespace", CLUSTER),
    ("kubernetes_network_policy", "networking.k8s.io/v1", "NetworkPolicy", DEFAULT),
    ("kubernetes_persistent_volume", "v1", "PersistentVolume", CLUSTER),
    ("kubernetes_persistent_volume_claim", "v1", "PersistentVolumeClaim", DEFAULT),
    ("kubernetes_priority_class", "scheduling.k8s.io/v1", "PriorityClass", CLUSTER),
    ("kubernetes_resource_quota", "v1", "ResourceQuota", DEFAULT),
    ("kubernetes_role", "rbac.authorization.k8s.io/v1", "Role", DEFAULT),
    ("kubernetes_role_binding", "rbac.authorization.k8s.io/v1", "RoleBinding", DEFAULT),
    ("kubernetes_runtime_class", "node.k8s.io/v1", "RuntimeClass", CLUSTER),
    ("kubernetes_secret", "v1", "Secret", DEFAULT),
    ("kubernetes_service", "v1", "Service", DEFAULT),
    ("kubernetes_service_account", "v1", "ServiceAccount", DEFAULT),
    ("kubernetes_stateful_set", "apps/v1", "StatefulSet", DEFAULT),
    ("kubernetes_storage_class", "storage.k8s.io/v1", "StorageClass", CLUSTER),
];

/// The object that a `resource` makes, with those fields that others may depend on.
pub(super) fn object(resource: &str, body: &Node) -> Option<Object> {
    let resource = resource.trim_end_matches("_v1");
    let (_, api_version, kind, home) = KINDS.iter().find(|(name, ..)| *name == resource)?;
    let metadata = blocks::first(body, "metadata");
    let mut object = Object::new(api_version, kind, home.unwrap_or_default(), "", &body.origin);
    let mut copy = |keys: &[&str], value: &Node| {
        if !value.is_null() && value.as_str() != Some("") {
            object.set(keys, value.clone());
        }
    };
    if let Some(prefix) = metadata["generate_name"].non_empty() {
        let name = format!("{prefix}{}", unknown::text("suffix"));
        copy(&["metadata", "name"], &Node::string(name, &metadata.origin));
    }
    for key in ["name", "namespace", "labels", "annotations"] {
        if !unknown::is(&metadata[key]) || key.starts_with("name") {
            copy(&["metadata", key], &metadata[key]);
        }
    }
    let spec = blocks::first(body, "spec");
    match *kind {
        "Secret" => {
            copy(&["type"], &body["type"]);
            copy(&["stringData"], body.get("data").unwrap_or(&body["data_wo"]));
            copy(&["data"], body.get("binary_data").unwrap_or(&body["binary_data_wo"]));
        }
        "ConfigMap" => {
            copy(&["data"], &as_strings(&body["data"]));
            copy(&["binaryData"], &as_strings(&body["binary_data"]));
        }
        "StorageClass" => {
            copy(&["provisioner"], &body["storage_provisioner"]);
            copy(&["volumeBindingMode"], &body["volume_binding_mode"]);
        }
        "PriorityClass" => copy(&["value"], &body["value"]),
        "RuntimeClass" => copy(&["handler"], &body["handler"]),
        "AppProject" => copy(&["spec"], &fields::of_block(spec, "project")),
        "Application" | "ApplicationSet" | "IngressClass" | "Service" => {
            copy(&["spec"], &fields::of_block(spec, "spec"));
        }
        _ => {}
    }
    for key in ["labels", "annotations"] {
        if let Some(map) = object["metadata"].get(key).map(as_strings) {
            object.set(&["metadata", key], map);
        }
    }
    Some(object)
}

/// The provider turns the numbers and booleans of a map into text. An unknown map has an unknown key.
fn as_strings(map: &Node) -> Node {
    if map.is_null() {
        return map.clone();
    }
    let entries = map.entries().chain(unknown::is(map).then(|| (map.text(), map)));
    let entries = entries.filter(|(_, value)| !value.is_null());
    Node::mapping(entries.map(|(key, value)| (key, rewritten(value, value.text()))), &map.origin)
}
