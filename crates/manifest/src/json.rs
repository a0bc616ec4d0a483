//! To and from JSON values, which have no origins.

use serde_json::Value as Json;

use crate::{Dialect, Node, Origin, Scalar, ScalarKind, Value, secret};

impl Node {
    /// The same data as JSON, in which a [mark](secret) is a string.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Scalar(scalar) => scalar_to_json(scalar),
            Value::Sequence(items) => items.iter().map(Node::to_json).collect(),
            Value::Mapping(map) => map.iter().map(|(key, value)| (key, value.to_json())).collect(),
        }
    }

    /// The same data as a tree, all placed at `origin`.
    pub fn from_json(json: &Json, origin: &Origin) -> Self {
        let convert = |json| Self::from_json(json, origin);
        match json {
            Json::String(text) => Self::string(text, origin),
            Json::Array(items) => Self::sequence(items.iter().map(convert), origin),
            Json::Object(map) => Self::mapping(map.iter().map(|(k, v)| (k, convert(v))), origin),
            leaf => Self::scalar(Scalar::plain(leaf.to_string(), Dialect::Kubectl), origin),
        }
    }
}

fn scalar_to_json(scalar: &Scalar) -> Json {
    let typed = match scalar.kind {
        _ if secret::is_in(&scalar.text) => None,
        ScalarKind::Null => Some(Json::Null),
        ScalarKind::Bool => scalar.as_bool().map(Json::from),
        ScalarKind::Int => scalar.as_int().and_then(serde_json::Number::from_i128).map(Json::from),
        ScalarKind::Float => scalar.as_float().map(float_to_json),
        ScalarKind::Timestamp | ScalarKind::String => None,
    };
    typed.unwrap_or_else(|| scalar.text.as_str().into())
}

/// Go writes `2.0` as `2`.
fn float_to_json(value: f64) -> Json {
    let whole = value as i64;
    if whole as f64 == value { whole.into() } else { value.into() }
}
