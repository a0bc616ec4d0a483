//! The order in which objects are printed.

use groundup_manifest::{Error, Node};

use crate::fault;
use crate::resource::Resource;

const FIRST: [&str; 22] = [
    "Namespace",
    "ResourceQuota",
    "StorageClass",
    "CustomResourceDefinition",
    "ServiceAccount",
    "PodSecurityPolicy",
    "Role",
    "ClusterRole",
    "RoleBinding",
    "ClusterRoleBinding",
    "ConfigMap",
    "Secret",
    "Endpoints",
    "Service",
    "LimitRange",
    "PriorityClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Deployment",
    "StatefulSet",
    "CronJob",
    "PodDisruptionBudget",
];
const LAST: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

/// Follows `sortOptions`.
pub(super) fn sort(resources: &mut [Resource], options: &Node) -> Result<(), Error> {
    match (options["order"].text(), options.get("legacySortOptions")) {
        ("fifo", None) => {}
        ("fifo", Some(legacy)) => return Err(fault(legacy, "these options need `order: legacy`")),
        ("legacy", None) => sort_by_kind(resources),
        ("legacy", Some(legacy)) => {
            let kinds = |key| legacy[key].items().iter().map(Node::text).collect::<Vec<_>>();
            sort_between(resources, &kinds("orderFirst"), &kinds("orderLast"));
        }
        _ => return Err(fault(options, "`order` must be fifo or legacy")),
    }
    Ok(())
}

/// The default of the command line.
pub(super) fn sort_by_kind(resources: &mut [Resource]) {
    sort_between(resources, &FIRST, &LAST);
}

/// A kind's place in the default order.
pub(super) fn rank(kind: &str) -> usize {
    rank_between(kind, &FIRST, &LAST)
}

fn sort_between(resources: &mut [Resource], first: &[&str], last: &[&str]) {
    resources.sort_by_cached_key(|Resource { object, .. }| {
        let or = |part: &'_ str, absent| if part.is_empty() { absent } else { part }.to_owned();
        let (group, version) = (or(object.group(), "~G"), or(object.version(), "~V"));
        (
            rank_between(object.kind(), first, last),
            !object.is("", "Namespace") || !first.contains(&"Namespace"),
            format!("{group}_{version}_{}", object.kind()),
            format!("{}|{}", or(object.namespace(), "~X"), object.name()),
        )
    });
}

fn rank_between(kind: &str, first: &[&str], last: &[&str]) -> usize {
    let position = |kinds: &[&str]| kinds.iter().position(|&other| other == kind);
    let late = position(last).map(|index| first.len() + 1 + index);
    late.or_else(|| position(first)).unwrap_or(first.len())
}
