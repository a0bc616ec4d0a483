//! Reading `status.conditions`.

use serde_json::Value;

use crate::api::{items, text};

/// The condition of this type.
pub fn condition<'v>(object: &'v Value, kind: &str) -> Option<&'v Value> {
    items(&object["status"]["conditions"]).iter().find(|condition| condition["type"] == kind)
}

/// Whether the status of `condition` is `True`.
pub fn is_true(condition: &Value) -> bool {
    condition["status"] == "True"
}

/// Whether `report` is about an earlier generation of `object`.
pub(super) fn is_stale(report: &Value, object: &Value) -> bool {
    let generations =
        report["observedGeneration"].as_i64().zip(object["metadata"]["generation"].as_i64());
    generations.is_some_and(|(observed, current)| observed < current)
}

/// "Ready is False: Pending: no issuer".
pub(crate) fn describe(condition: &Value) -> String {
    let state = format!("{} is {}", text(&condition["type"]), text(&condition["status"]));
    let parts = [state.as_str(), text(&condition["reason"]), text(&condition["message"])];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}
