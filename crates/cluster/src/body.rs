//! From a manifest as people write it to what server-side apply takes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_manifest::Object;
use serde_json::{Value, json};

use crate::api::{Refusal, items, text};

/// What the server fills in. A manifest that was exported from a cluster has them, and would be refused.
const SERVER_FIELDS: [&str; 6] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];

/// The annotation that an object gets if its manifest has nothing else for a field manager to own.
const MARK: &str = "groundup/applied";

/// `object` as the body of a request: with its secrets exposed, and without what the server fills in.
pub fn body(object: &Object) -> Value {
    let mut body = object.exposed().to_json();
    if let Some(metadata) = body["metadata"].as_object_mut() {
        metadata.retain(|key, _| !SERVER_FIELDS.contains(&key.as_str()));
    }
    let is_aggregated = !body["aggregationRule"].is_null() && items(&body["rules"]).is_empty();
    let Some(fields) = body.as_object_mut() else { return body };
    // The empty list would conflict with the controller that fills it.
    if is_aggregated && object.kind() == "ClusterRole" {
        fields.remove("rules");
    }
    // The server tracks who owns `data`, and not `stringData`.
    if object.is("", "Secret")
        && let Some(Value::Object(strings)) = fields.get("stringData").cloned()
        && strings.values().all(|value| value.is_string() || value.is_null())
        && fields.get("data").is_none_or(|data| data.is_object() || data.is_null())
    {
        fields.remove("stringData");
        for (key, value) in strings {
            body["data"][key] = STANDARD.encode(text(&value)).into();
        }
    }
    body
}

/// Whether `body` has nothing but its identity, so that the server would not note who applied it.
pub(crate) fn has_no_fields(body: &Value) -> bool {
    fn is_blank(value: &Value) -> bool {
        match value {
            Value::Object(fields) => fields.values().all(is_blank),
            Value::Array(items) => items.is_empty(),
            other => other.is_null(),
        }
    }
    let is_blank_but = |value: &Value, keys: &[&str]| {
        let mut fields = value.as_object().into_iter().flatten();
        fields.all(|(key, value)| keys.contains(&key.as_str()) || is_blank(value))
    };
    is_blank_but(body, &["apiVersion", "kind", "metadata", "status"])
        && is_blank_but(&body["metadata"], &["name", "namespace"])
}

/// `body` with at least one field, by which the object is later known as the plan's.
pub(crate) fn traceable(mut body: Value) -> Value {
    if has_no_fields(&body) {
        body["metadata"]["annotations"] = json!({MARK: "true"});
    }
    body
}

/// `body` without the empty keys that `refusal` objects to, if there are any. An ordinary create
/// drops them, but an apply does not; nor may we drop all, since in Helm values a null has a meaning.
pub(crate) fn without_refused_nulls(body: &Value, refusal: &Refusal) -> Option<Value> {
    fn prune(value: &mut Value, path: &str, refused: &[&str]) {
        match value {
            Value::Object(fields) => fields.retain(|key, value| {
                let path = format!("{path}.{key}");
                prune(value, &path, refused);
                !value.is_null() || !refused.contains(&&path[1..])
            }),
            Value::Array(items) => {
                let items = items.iter_mut().enumerate();
                items.for_each(|(ix, item)| prune(item, &format!("{path}[{ix}]"), refused));
            }
            _ => {}
        }
    }
    let refused: Vec<&str> = refusal.causes().map(|cause| cause.field.as_str()).collect();
    let mut pruned = (refusal.code() == Some(422)).then(|| body.clone())?;
    prune(&mut pruned, "", &refused);
    (pruned != *body).then_some(pruned)
}
