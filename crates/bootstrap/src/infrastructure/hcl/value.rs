//! Terraform's values, as nodes. A set is a list.

use groundup_manifest::{Dialect, Node, Origin, Scalar};

use crate::infrastructure::run::Run;
use crate::infrastructure::unknown;

/// How many items a loop may have. The key of a map is found by a scan.
pub(super) const MAX_ITEMS: usize = 2_000;

pub(in crate::infrastructure) fn boolean(value: bool, origin: &Origin) -> Node {
    Node::scalar(Scalar::plain(value.to_string(), Dialect::Kubectl), origin)
}

pub(in crate::infrastructure) fn number(value: f64, origin: &Origin) -> Node {
    Node::scalar(Scalar::plain(value.to_string(), Dialect::Kubectl), origin)
}

pub(in crate::infrastructure) fn as_bool(node: &Node) -> Option<bool> {
    node.as_bool().or_else(|| node.text().parse().ok())
}

pub(super) fn as_number(node: &Node) -> Option<f64> {
    node.text().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(in crate::infrastructure) fn as_index(node: &Node) -> Option<usize> {
    node.text().parse().ok()
}

/// The text of a scalar, if all of it is known.
pub(in crate::infrastructure) fn known_text(node: &Node) -> Option<&str> {
    node.as_str().filter(|text| !unknown::is_in(text))
}

/// The keys and values that a loop over `collection` sees. One unknown pair stands for all the items of
/// an unknown collection.
pub(in crate::infrastructure) fn pairs(run: &Run, collection: &Node) -> Vec<(Node, Node)> {
    let origin = &collection.origin;
    if let Some(name) = unknown::name(collection) {
        let part = |part| unknown::named(&format!("{name}_{part}"), origin);
        return vec![(part("key"), part("value"))];
    }
    let mut entries: Vec<(&str, &Node)> = collection.entries().collect();
    entries.sort_by_key(|(key, _)| *key);
    let entries = entries.into_iter().map(|(key, it)| (Node::string(key, &it.origin), it.clone()));
    let items = collection.items().iter().zip(0_u32..);
    let items = items.map(|(item, index)| (number(index.into(), &item.origin), item.clone()));
    let mut pairs: Vec<_> = entries.chain(items).collect();
    if run.within_limit(pairs.len() <= MAX_ITEMS).and(run.spend(pairs.len())).is_none() {
        pairs.clear();
    }
    pairs
}
