//! Between the library's values, JSON and trees.

use gotmpl::Value;
use groundup_manifest::Node;
use serde_json::Value as Json;

use crate::budget::{Budget, STEP};
use crate::fault::Result;

pub(crate) fn from_node(node: &Node) -> Result<Value> {
    pay_for(node, &mut Budget::default())?;
    Ok(from_json(&node.to_json()))
}

/// Aliases let a small tree stand for a large value.
pub(crate) fn pay_for(node: &Node, budget: &mut Budget) -> Result<()> {
    budget.spend(STEP + node.text().len())?;
    node.items().iter().try_for_each(|item| pay_for(item, budget))?;
    node.entries().try_for_each(|(key, value)| budget.spend(key.len()).and(pay_for(value, budget)))
}

pub(crate) fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Value::Int(whole),
            None => number.as_f64().map_or(Value::Nil, Value::Float),
        },
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => list(items.iter().map(from_json)),
        Json::Object(object) => map(object.iter().map(|(key, v)| (key.as_str(), from_json(v)))),
    }
}

pub(crate) fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(whole) => (*whole).into(),
        // Go writes `2.0` as `2`.
        Value::Float(number) if *number == (*number as i64) as f64 => (*number as i64).into(),
        Value::Float(number) => (*number).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(map) => map.iter().map(|(key, value)| (&**key, to_json(value))).collect(),
        _ => Json::Null,
    }
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::List(items.into_iter().map(Into::into).collect())
}

pub(crate) fn map<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    let entries = entries.into_iter().map(|(key, value)| (key.as_ref().into(), value));
    Value::Map(std::sync::Arc::new(entries.collect()))
}
