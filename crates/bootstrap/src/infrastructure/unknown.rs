//! Values that only a run would give.
//!
//! While files are evaluated, one is a name between two private characters. Unlike `${name}`, that
//! is valid anywhere in YAML, and is not mistaken for a variable of a shell or of Flux.

use groundup_manifest::{Node, Origin, Scalar};

const OPEN: char = '\u{10FFF0}';
const CLOSE: char = '\u{10FFF1}';
const MAX_NAME: usize = 100;

/// The text of an unknown value. Its name is one that a shell would take.
pub(super) fn text(name: &str) -> String {
    let name = name.chars().take(MAX_NAME).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    [OPEN].into_iter().chain(name).chain([CLOSE]).collect()
}

pub(super) fn named(name: &str, origin: &Origin) -> Node {
    Node::string(text(name), origin)
}

/// The name of `node`, if nothing at all is known of it.
pub(super) fn name(node: &Node) -> Option<&str> {
    whole(node.text())
}

pub(super) fn whole(text: &str) -> Option<&str> {
    text.strip_prefix(OPEN)?.strip_suffix(CLOSE).filter(|name| !name.contains(CLOSE))
}

pub(super) fn is(node: &Node) -> bool {
    name(node).is_some()
}

pub(super) fn is_in(text: &str) -> bool {
    text.contains(OPEN)
}

pub(super) fn starts(text: &str) -> bool {
    text.starts_with(OPEN)
}

/// The names of the unknown values in `text`.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPEN).skip(1).filter_map(|rest| Some(rest.split_once(CLOSE)?.0))
}

/// Whether any key or scalar of `node` holds one.
pub(super) fn is_within(node: &Node) -> bool {
    node.find(&|it| is_in(it.text()) || is_open(it)).is_some()
}

/// Whether `node` is a map that may have more keys than it shows.
pub(super) fn is_open(node: &Node) -> bool {
    node.entries().any(|(key, _)| is_in(key))
}

/// What is computed from `inputs`. It is named after the first that is unknown, or else `otherwise`.
pub(super) fn derived<'a>(
    inputs: impl IntoIterator<Item = &'a Node>,
    otherwise: &str,
    origin: &Origin,
) -> Node {
    let first = inputs.into_iter().flat_map(Node::leaves).find_map(|it| names(it.text()).next());
    named(first.unwrap_or(otherwise), origin)
}

/// `value` with its keys, and with each scalar unknown, so that nothing can be derived from it.
pub(super) fn sensitive(value: &Node) -> Node {
    value.map_text(&|key| key.into(), &|scalar| match whole(&scalar.text) {
        None if !Node::scalar(scalar.clone(), &value.origin).is_null() => {
            Scalar::string(text("sensitive"))
        }
        _ => scalar.clone(),
    })
}

/// `text` with each unknown value as a [symbol](groundup_catalogue::symbol).
pub(super) fn as_symbols(text: &str) -> String {
    text.replace(OPEN, "${").replace(CLOSE, "}")
}
