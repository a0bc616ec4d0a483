//! The parts of a status that all kinds share.

use std::time::SystemTime;

use groundup_manifest::Node;

/// The condition of this type, or null.
pub fn condition<'a>(object: &'a Node, kind: &str) -> &'a Node {
    let conditions = object.at("status.conditions");
    let found = conditions.items().iter().find(|condition| condition["type"].text() == kind);
    found.unwrap_or(&conditions[kind])
}

/// Whether a condition's status is `True`.
pub fn is_true(condition: &Node) -> bool {
    condition["status"].text() == "True"
}

/// Whether a condition's status is `False`. One that is absent or `Unknown` is neither.
pub fn is_false(condition: &Node) -> bool {
    condition["status"].text() == "False"
}

/// Whether the status is about an earlier spec, or about none.
pub fn is_stale(object: &Node) -> bool {
    let reported =
        [object.at("status"), condition(object, "Ready"), condition(object, "Reconciling")];
    let observed = reported.iter().filter_map(|report| report["observedGeneration"].as_int()).max();
    observed.zip(object.at("metadata.generation").as_int()).is_some_and(|(seen, now)| seen < now)
}

/// "reason: message", of a condition, an event or a container's state.
pub fn reason_and_message(report: &Node) -> String {
    let parts = [&report["reason"], &report["message"]].into_iter().filter_map(Node::non_empty);
    parts.collect::<Vec<_>>().join(": ")
}

/// What keeps a deleted object there. A Namespace's conditions tell of its contents' finalizers.
pub fn finalizers(object: &Node) -> String {
    let own = object.at("metadata.finalizers").items().iter();
    let conditions = object.at("status.conditions").items().iter();
    let within = conditions.filter(|condition| {
        is_true(condition) && condition["type"].text().starts_with("Namespace")
    });
    let own = own.map(|finalizer| format!("finalizer {}", finalizer.text()));
    own.chain(within.map(|condition| condition["message"].text().into()))
        .collect::<Vec<_>>()
        .join(", ")
}

/// When an object was made or last changed its state, or when an event last happened.
pub fn last_change(object: &Node) -> Option<SystemTime> {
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
    let transitions = conditions
        .flat_map(|condition| [&condition["lastTransitionTime"], &condition["lastUpdateTime"]]);
    let times = own.into_iter().map(|key| object.at(key)).chain(transitions);
    times.filter_map(|time| humantime::parse_rfc3339(time.as_str()?).ok()).max()
}
