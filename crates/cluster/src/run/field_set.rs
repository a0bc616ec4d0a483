//! The sets of fields in `metadata.managedFields`, and the merge of server-side apply over them.

use serde_json::{Map, Value};

use crate::api::items;

/// Adds the fields of `other` to `set`.
pub(super) fn unite(set: &mut Value, other: &Value) {
    for (key, fields) in other.as_object().into_iter().flatten() {
        match set.get_mut(key) {
            Some(known) => unite(known, fields),
            None => set[key] = fields.clone(),
        }
    }
}

/// Whether `set` has the field at `path`.
pub(super) fn has(set: &Value, path: &[&str]) -> bool {
    !path.iter().fold(set, |set, key| &set[format!("f:{key}")]).is_null()
}

/// Whether `set` has all the fields of `other`.
pub(super) fn covers(set: &Value, other: &Value) -> bool {
    let mut members = other.as_object().into_iter().flatten().filter(|(key, _)| *key != ".");
    !set.is_null() && members.all(|(key, fields)| covers(&set[key], fields))
}

/// `live` after an apply of `wanted` by the manager of `ours`, while others manage `theirs`.
/// The server does this itself, but a dry run cannot make it assume another set for the manager.
pub(super) fn applied(live: &Value, wanted: &Value, ours: &Value, theirs: &Value) -> Value {
    let has_parts = |set: &Value| set.as_object().is_some_and(|parts| !parts.is_empty());
    let is_atomic = !has_parts(ours) && !has_parts(theirs);
    match live {
        _ if is_atomic && wanted.is_null() => live.clone(),
        Value::Object(fields)
            if (!is_atomic || ours.is_null()) && (wanted.is_object() || wanted.is_null()) =>
        {
            let mut merged: Map<String, Value> = wanted.as_object().cloned().unwrap_or_default();
            merged.retain(|_, value| !value.is_null());
            for (key, value) in fields {
                let member = format!("f:{key}");
                let kept = kept(value, &wanted[key], &ours[&member], &theirs[&member]);
                merged.extend(kept.map(|value| (key.clone(), value)));
            }
            merged.into()
        }
        Value::Array(list) if !is_atomic => {
            let sets = [ours, theirs].into_iter().filter_map(Value::as_object);
            let all: Vec<&String> = sets.flat_map(Map::keys).collect();
            let member_of =
                |item: &Value| all.iter().copied().find(|member| is_member(member, item));
            let mut merged = items(wanted).to_vec();
            for item in list {
                let Some(member) = member_of(item) else {
                    merged.extend((!merged.contains(item)).then(|| item.clone()));
                    continue;
                };
                match merged.iter_mut().find(|other| is_member(member, other)) {
                    Some(other) => *other = applied(item, other, &ours[member], &theirs[member]),
                    None => merged.extend(kept(item, &Value::Null, &ours[member], &theirs[member])),
                }
            }
            merged.into()
        }
        _ => wanted.clone(),
    }
}

/// The paths of the keys that `before` has and `after` lacks.
pub(super) fn removed(before: &Value, after: &Value) -> Vec<String> {
    let below = |(key, value): (&String, &Value)| match after.get(key) {
        Some(other) => removed(value, other).iter().map(|path| format!(".{key}{path}")).collect(),
        None => vec![format!(".{key}")],
    };
    before.as_object().into_iter().flatten().flat_map(below).collect()
}

/// What is left of one field: nothing, if it was ours alone and is no longer wanted.
fn kept(live: &Value, wanted: &Value, ours: &Value, theirs: &Value) -> Option<Value> {
    let is_dropped = wanted.is_null() && !ours.is_null() && theirs.is_null();
    (!is_dropped).then(|| applied(live, wanted, ours, theirs))
}

/// Whether `member`, such as `k:{"name":"web"}`, stands for `item`. A manifest may leave a part of
/// the key, such as a port's protocol, to its default.
fn is_member(member: &str, item: &Value) -> bool {
    let parsed = |json| serde_json::from_str::<Value>(json).unwrap_or_default();
    match member.split_once(':') {
        Some(("v", value)) => parsed(value) == *item,
        Some(("k", key)) => parsed(key).as_object().is_some_and(|key| {
            key.iter().all(|(field, value)| item.get(field).is_none_or(|own| own == value))
        }),
        _ => false,
    }
}
