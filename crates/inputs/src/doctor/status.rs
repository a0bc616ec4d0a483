//! The parts of a status that all kinds share.

use std::time::SystemTime;

use groundup_manifest::Node;

/// The condition of this type, or null.
pub(super) fn condition<'a>(object: &'a Node, kind: &str) -> &'a Node {
    let conditions = object.at("status.conditions");
    let found = conditions.items().iter().find(|it| it["type"].text() == kind);
    found.unwrap_or(&conditions[kind])
}

pub(super) fn is_true(condition: &Node) -> bool {
    condition["status"].text() == "True"
}

pub(super) fn is_false(condition: &Node) -> bool {
    condition["status"].text() == "False"
}

/// Whether the status is about an earlier spec, or about none.
pub(super) fn is_stale(object: &Node) -> bool {
    let reported =
        [object.at("status"), condition(object, "Ready"), condition(object, "Reconciling")];
    let observed = reported.iter().filter_map(|it| it["observedGeneration"].as_int()).max();
    observed.zip(object.at("metadata.generation").as_int()).is_some_and(|(seen, now)| seen < now)
}

/// "reason: message", of a condition, an event or a container's state.
pub(super) fn told(report: &Node) -> String {
    let parts = [&report["reason"], &report["message"]].into_iter().filter_map(Node::non_empty);
    parts.collect::<Vec<_>>().join(": ")
}

/// When an object was made or last changed its state, or when an event last happened.
pub(super) fn last_change(object: &Node) -> Option<SystemTime> {
    let own = [
        "metadata.creationTimestamp",
        "metadata.deletionTimestamp",
        "lastTimestamp",
        "eventTime",
        "series.lastObservedTime",
        "status.health.lastTransitionTime",
        "status.operationState.startedAt",
    ];
    let conditions = object.at("status.conditions").items().iter();
    let transitions = conditions.flat_map(|it| [&it["lastTransitionTime"], &it["lastUpdateTime"]]);
    let times = own.into_iter().map(|key| object.at(key)).chain(transitions);
    times.filter_map(|it| humantime::parse_rfc3339(it.as_str()?).ok()).max()
}
