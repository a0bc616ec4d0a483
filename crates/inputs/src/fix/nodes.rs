//! Values to write into a file.

use groundup_manifest::{Dialect, Node, Origin, Scalar};

pub(super) fn text(text: &str) -> Node {
    Node::string(text, &Origin::default())
}

/// A boolean or a number.
pub(super) fn plain(text: &str) -> Node {
    Node::scalar(Scalar::plain(text, Dialect::Kustomize), &Origin::default())
}

pub(super) fn map<const N: usize>(entries: [(&str, Node); N]) -> Node {
    Node::mapping(entries, &Origin::default())
}

pub(super) fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Node::sequence(items, &Origin::default())
}
