//! From a block to the values of its instances.

use groundup_manifest::{Node, Origin};
use hcl_edit::structure::{Block, Body};

use crate::infrastructure::hcl::Scope;
use crate::infrastructure::hcl::value::{as_index, number, pairs};
use crate::infrastructure::unknown;

/// What tells Terraform how to make a resource, and is no part of it.
const META_ARGUMENTS: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "providers", "lifecycle", "connection"];
/// Nodes by the hundred are all alike.
const MAX_COUNT: usize = 200;

/// One of the things that a block makes.
pub(super) struct Instance {
    /// Its key or its index, and otherwise null.
    pub(super) key: Node,
    /// Its arguments. Those that are blocks are lists of maps.
    pub(super) body: Node,
    /// It stands for the items of an unknown `for_each`.
    pub(super) is_guessed: bool,
}

/// An unknown `count` is taken to be one, since the thing may be made.
pub(super) fn instances(scope: &Scope, block: &Block) -> Vec<Instance> {
    let origin = scope.source.origin(block);
    let argument = |name| Some(scope.value(&block.body.get_attribute(name)?.value));
    let instance = |scope: &Scope, key: Node| Instance {
        is_guessed: unknown::is(&key),
        key,
        body: body(scope, &block.body, &META_ARGUMENTS, &origin),
    };
    if let Some(collection) = argument("for_each") {
        let each = |(key, value): (Node, Node)| {
            let key = if collection.as_sequence().is_some() { value.clone() } else { key };
            instance(&scope.with("each", iterator(key.clone(), value)), key)
        };
        pairs(scope.run, &collection).into_iter().map(each).collect()
    } else if let Some(count) = argument("count") {
        let each = |index: usize| {
            let key = number(index as f64, &origin);
            let index = as_index(&count).map_or(unknown::named("index", &origin), |_| key.clone());
            instance(&scope.with("count", Node::mapping([("index", index)], &origin)), key)
        };
        let count = as_index(&count).unwrap_or(1);
        _ = scope.run.within_limit(count <= MAX_COUNT);
        (0..count.min(MAX_COUNT)).map(each).collect()
    } else {
        vec![instance(scope, Node::null(&origin))]
    }
}

/// What a reference to `block` gives, where its instances have these keys and values.
pub(super) fn collect<'a>(
    block: &Block,
    mut values: impl Iterator<Item = (&'a Node, Node)>,
    origin: &Origin,
) -> Option<Node> {
    if block.body.has_attribute("for_each") {
        Some(Node::mapping(values.map(|(key, value)| (key.text(), value)), origin))
    } else if block.body.has_attribute("count") {
        Some(Node::sequence(values.map(|(_, value)| value), origin))
    } else {
        values.next().map(|(_, value)| value)
    }
}

/// The arguments of `syntax`. A block with a label, such as a provisioner, is listed under that label.
pub(super) fn body(scope: &Scope, syntax: &Body, skipped: &[&str], origin: &Origin) -> Node {
    let mut fields = Node::empty_mapping(origin);
    for attribute in syntax.attributes().filter(|it| !skipped.contains(&it.key.as_str())) {
        let value = scope.value_at(&attribute.value, scope.source.origin(attribute));
        fields.set(&[attribute.key.as_str()], value);
    }
    for block in syntax.blocks().filter(|it| !skipped.contains(&it.ident.as_str())) {
        let origin = scope.source.origin(block);
        let name = block.labels.first().map_or(block.ident.as_str(), |label| label.as_str());
        let made = scope.run.nested(|| {
            Some(match block.ident.as_str() {
                "dynamic" => dynamic(scope, block, name),
                "provisioner" => {
                    vec![body(&scope.with("self", fields.clone()), &block.body, &[], &origin)]
                }
                _ => vec![body(scope, &block.body, &[], &origin)],
            })
        });
        let all = fields[name].items().iter().cloned().chain(made.into_iter().flatten());
        fields.set(&[name], Node::sequence(all, &origin));
    }
    fields
}

fn dynamic(scope: &Scope, block: &Block, label: &str) -> Vec<Node> {
    let argument = |name| block.body.get_attribute(name).map(|it| &it.value);
    let (Some(collection), Some(content)) =
        (argument("for_each"), block.body.get_blocks("content").next())
    else {
        return Vec::new();
    };
    let name = argument("iterator").and_then(|it| it.as_variable()).map_or(label, |it| it.as_str());
    let origin = scope.source.origin(content);
    let each =
        |(key, value)| body(&scope.with(name, iterator(key, value)), &content.body, &[], &origin);
    pairs(scope.run, &scope.value(collection)).into_iter().map(each).collect()
}

fn iterator(key: Node, value: Node) -> Node {
    let origin = key.origin.clone();
    Node::mapping([("key", key), ("value", value)], &origin)
}

/// The first block of this name, or the argument that newer providers have in its place.
pub(super) fn first<'a>(body: &'a Node, name: &str) -> &'a Node {
    body[name].items().first().unwrap_or(&body[name])
}
