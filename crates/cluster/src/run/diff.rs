//! What a write would change.

use groundup_manifest::secret::{self, HIDDEN};
use groundup_manifest::{Node, Origin, to_yaml};
use groundup_plan::Manifest;
use serde_json::Value;
use similar::TextDiff;

use crate::api::items;

const BOOKKEEPING: [&str; 5] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];
/// kubectl's copy of the whole object, with its secrets.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Whether the two have the same content, and `manager` owns the same fields of them.
pub(super) fn is_unchanged(before: &Value, after: &Value, manager: &str) -> bool {
    content(before) == content(after)
        && owned_fields(before, manager) == owned_fields(after, manager)
}

fn owned_fields<'o>(object: &'o Value, manager: &str) -> Option<&'o Value> {
    let mut managers = items(&object["metadata"]["managedFields"]).iter();
    managers
        .find(|entry| entry["manager"] == manager && entry["operation"] == "Apply")
        .map(|entry| &entry["fieldsV1"])
}

/// A unified diff, unless the two are the same.
pub(super) fn between(
    before: Option<&Value>,
    after: &Value,
    manifest: &Manifest,
) -> Option<String> {
    let (before, after) = (before.map(content), content(after));
    if before.as_ref() == Some(&after) {
        return None;
    }
    let tree = |object: &Value| Node::from_json(object, &Origin::default());
    let confidential = manifest.holds_secrets()
        || before.as_ref().is_some_and(|object| tree(object).holds_secrets());
    // A value that reads as a map becomes one string, so that its keys are hidden too.
    let flat = |object: Value| match confidential {
        true => secret::marked_in(&tree(&object)).exposed().to_json(),
        false => object,
    };
    let (before, after) = (before.map(flat), flat(after));
    let written = manifest.object.to_json();
    let yaml = |object: &Value, other: Option<&Value>, changed: &str| {
        let mut shown = object.clone();
        if confidential {
            shown = hidden(object, other.unwrap_or(object), changed);
            for pointer in ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"] {
                // The manifest's own spelling keeps the mark of a name that comes from a Secret.
                let known = written.pointer(pointer).or(object.pointer(pointer));
                if let Some((shown, known)) = shown.pointer_mut(pointer).zip(known) {
                    shown.clone_from(known);
                }
            }
        }
        to_yaml(&tree(&shown))
    };
    let old = before
        .as_ref()
        .map(|object| yaml(object, Some(&after), "(hidden, old)"))
        .unwrap_or_default();
    let new = yaml(&after, before.as_ref(), "(hidden, new)");
    Some(TextDiff::from_lines(&old, &new).unified_diff().to_string())
}

pub(super) fn content(object: &Value) -> Value {
    let mut object = object.clone();
    object.as_object_mut().and_then(|fields| fields.remove("status"));
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
        metadata
            .get_mut("annotations")
            .and_then(|annotations| annotations.as_object_mut()?.remove(LAST_APPLIED));
    }
    object
}

/// `value` with each leaf replaced: by `changed` if `other` has something else in its place.
fn hidden(value: &Value, other: &Value, changed: &str) -> Value {
    match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key, hidden(field, &other[key], changed))).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(ix, item)| hidden(item, &other[ix], changed)).collect()
        }
        leaf => if leaf == other { HIDDEN } else { changed }.into(),
    }
}
