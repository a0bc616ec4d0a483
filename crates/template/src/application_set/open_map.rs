//! Maps that may have any key, such as the labels of a cluster that is registered from outside.
//!
//! One has an entry that stands for all the keys that it does not list. So it stays open when it is
//! merged into other parameters, or flattened.

use gotmpl::Value;
use groundup_manifest::Node;

use crate::value::map;

const OTHER_KEYS: &str = "${other keys}";

/// `known`, in which any other `KEY` gives the unknown value `${name.KEY}`.
pub fn open_map(known: &Node, name: &str) -> Node {
    let mut open = known.clone();
    open.set(&[OTHER_KEYS], Node::string(format!("${{{name}}}"), &known.origin));
    open
}

/// The string at `key` in a map whose keys are dotted paths.
pub fn parameter(parameters: &Node, key: &str) -> Option<String> {
    let unknown = |(path, name): (&str, &Node)| {
        Some(unknown_value(name.text(), key.strip_prefix(path.strip_suffix(OTHER_KEYS)?)?))
    };
    parameters[key].as_str().map(String::from).or_else(|| parameters.entries().find_map(unknown))
}

/// The unknown value at `key`, if `dict` is open and does not list it.
pub(super) fn unlisted(dict: &Value, key: &str) -> Option<Value> {
    let name = name_of(dict).filter(|_| dict.field(key).is_none())?;
    Some(unknown_value(name, key).into())
}

/// The unknown value that stands for all of `dict`, if that is open.
pub(super) fn name_of(dict: &Value) -> Option<&str> {
    dict.field(OTHER_KEYS)?.as_str()
}

/// `dict`, taken to have only the keys that it lists.
pub(super) fn closed(dict: &Value) -> Value {
    let Value::Map(entries) = dict else { return dict.clone() };
    map(entries.iter().filter(|(key, _)| &***key != OTHER_KEYS).map(|(k, v)| (k, v.clone())))
}

fn unknown_value(name: &str, key: &str) -> String {
    // A key that is itself unknown must not close the braces early.
    format!("{}.{}}}", name.trim_end_matches('}'), key.replace(['$', '{', '}'], ""))
}
