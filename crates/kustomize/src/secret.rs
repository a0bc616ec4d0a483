//! The values that a build copies out of a Secret.

use groundup_manifest::{Node, Object, secret};

/// `value`, as read by the path `steps` from `object`. It is marked if that holds a Secret's value.
pub(crate) fn copied_from(object: &Object, steps: &[String], value: &Node) -> Node {
    let marked = secret::marked_in(object);
    let is_secret = crate::transform::lookup(&marked, steps).is_none_or(Node::has_marks);
    if is_secret && !value.has_marks() { value.marked(secret::HIDDEN) } else { value.clone() }
}
