//! Who owns a Secret's values. The server credits `stringData` to its manager and the resulting
//! `data` to nobody, and so sees no conflict between the two.

use serde_json::{Value, json};

use super::context::Run;
use super::owners::{self, Entry, entries, is_client_side_apply};
use crate::api::{Conflict, text};

pub(super) fn is_secret(object: &Value) -> bool {
    object["apiVersion"] == "v1" && object["kind"] == "Secret"
}

/// The values of `live` that are not this plan's alone, and that applying `body` would replace
/// or remove.
pub(super) fn conflicts(run: &Run<'_>, live: &Value, body: &Value) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    for key in keys(live) {
        let holds = |entry: &Entry| entry.has(&["data", key]) || entry.has(&["stringData", key]);
        let (ours, others): (Vec<Entry>, Vec<Entry>) =
            entries(live).filter(holds).partition(|entry| owners::is_ours(run, *entry));
        let is_at_stake = match body["data"].get(key) {
            Some(_) => is_changed(live, body, key) && (ours.is_empty() || !others.is_empty()),
            None => {
                !others.is_empty() && others.iter().all(|entry| is_client_side_apply(*entry, live))
            }
        };
        if is_at_stake {
            let manager = others.first().map_or("an unknown manager", |entry| entry.manager());
            conflicts.push(Conflict { manager: manager.into(), field: format!(".data.{key}") });
        }
    }
    conflicts
}

/// `body` with an empty `data`, if it drops the last of its keys: dropping the map as well would
/// take everybody's.
pub(super) fn keeping_other_keys(run: &Run<'_>, live: &Value, body: &Value) -> Option<Value> {
    let has_data = |entry: Entry| {
        entry.has(&["data"]) && (owners::is_ours(run, entry) || is_client_side_apply(entry, live))
    };
    let drops_the_map = body["data"].is_null() && keys(live).next().is_some();
    (drops_the_map && entries(live).any(has_data)).then(|| {
        let mut body = body.clone();
        body["data"] = json!({});
        body
    })
}

/// Updates `entries` as the server would if `stringData` were `data`: a key that `manager` changes
/// is no longer another's, and one that it drops stays for the other. Returns whether any changed.
pub(super) fn settle_string_data(
    entries: &mut [Value],
    live: &Value,
    body: &Value,
    manager: &str,
) -> bool {
    let mut has_changed = false;
    for key in keys(live) {
        let is_held = entries.iter().any(|entry| Entry(entry).has(&["stringData", key]));
        for entry in entries.iter_mut().filter(|_| is_held) {
            let map = match body["data"].get(key) {
                Some(_) if is_changed(live, body, key) => "f:stringData",
                None if Entry(entry).manager() == manager => "f:data",
                _ => continue,
            };
            let fields = entry["fieldsV1"].get_mut(map).and_then(Value::as_object_mut);
            has_changed |= fields.and_then(|fields| fields.remove(&format!("f:{key}"))).is_some();
        }
    }
    has_changed
}

/// The keys of `live`, if it is a Secret.
fn keys(live: &Value) -> impl Iterator<Item = &str> {
    let data = live["data"].as_object().filter(|_| is_secret(live));
    data.into_iter().flat_map(|data| data.keys()).map(String::as_str)
}

/// Base64 may be wrapped over lines.
fn is_changed(live: &Value, body: &Value, key: &str) -> bool {
    let wanted = text(&body["data"][key]).bytes().filter(|byte| !matches!(byte, b'\r' | b'\n'));
    wanted.ne(text(&live["data"][key]).bytes())
}
