//! Values to write into a file.

use groundup_manifest::{Dialect, Node, Origin, Scalar};

/// A string.
pub fn text(text: &str) -> Node {
    Node::string(text, &Origin::default())
}

/// A boolean or a number.
pub fn plain(text: &str) -> Node {
    Node::scalar(Scalar::plain(text, Dialect::Kustomize), &Origin::default())
}

/// A map.
pub fn map<const N: usize>(entries: [(&str, Node); N]) -> Node {
    Node::mapping(entries, &Origin::default())
}

/// A list.
pub fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Node::sequence(items, &Origin::default())
}
