//! Where a manifest holds the values of Secrets: in one, in a patch of one, in a generator, and in
//! any of those within a string.

use std::collections::BTreeSet;

use super::{HIDDEN, is_in, mark};
use crate::{Dialect, Node, Origin, Value, parse, parse_embedded, to_yaml};

/// Any other field of a Secret counts as data, since it may be a misspelt `stringData`.
const PUBLIC_FIELDS: [&str; 6] = ["apiVersion", "kind", "type", "immutable", "sops", "$patch"];
/// Likewise within its metadata, where one indent too many puts it.
const PUBLIC_METADATA: [&str; 9] = [
    "name",
    "generateName",
    "namespace",
    "finalizers",
    "ownerReferences",
    "creationTimestamp",
    "deletionTimestamp",
    "resourceVersion",
    "uid",
];
/// Text within text that lies deeper is marked whole.
const MAX_EMBEDDING: usize = 3;

/// A copy of `node` in which the value of every Secret is a mark.
pub fn marked_in(node: &Node) -> Node {
    Walk::default().node(node)
}

/// The lines of a file that may hold the value of a Secret, from 1. Those are all of them if it
/// names a Secret's data and is no YAML, such as a template.
pub fn lines_with_values(text: &str) -> BTreeSet<usize> {
    fn collect(node: &Node, starts: &mut Vec<(usize, bool)>) {
        starts.push((node.origin.line() as usize, is_in(node.text())));
        let children = node.items().iter().chain(node.entries().map(|(_, value)| value));
        children.for_each(|child| collect(child, starts));
    }
    let (text, first) = (text.trim_start_matches('\u{FEFF}'), Origin::default().at_line(1));
    let end = text.lines().count() + 1;
    let is_suspect = Walk::default().may_embed_a_value(text) || text.contains("secretGenerator");
    let Ok(documents) = parse(text, &first, Dialect::Kustomize) else {
        return (1..end).filter(|_| is_suspect).collect();
    };
    let mut starts = Vec::new();
    documents.iter().for_each(|document| collect(&marked_in(document), &mut starts));
    starts.sort_unstable();
    // A value goes on until the next one starts.
    let ends = starts.iter().skip(1).map(|(line, _)| *line).chain([end]);
    let values = starts.iter().zip(ends).filter(|((_, is_marked), _)| *is_marked);
    // A comment may hold an old value, or a whole Secret.
    let comments = (1..).zip(text.lines()).filter(|(_, line)| is_suspect && line.contains('#'));
    let values = values.flat_map(|((start, _), end)| *start..end.max(start + 1));
    values.chain(comments.map(|(number, _)| number)).collect()
}

#[derive(Clone, Copy, Default)]
struct Walk {
    /// How many strings the node lies within.
    embedding: usize,
    /// It is part of a patch whose target is surely no Secret.
    patches_another_kind: bool,
}

impl Walk {
    fn node(self, node: &Node) -> Node {
        match &node.value {
            Value::Scalar(scalar) if self.may_embed_a_value(&scalar.text) => self.embedded(node),
            Value::Scalar(_) => node.clone(),
            Value::Sequence(items) => {
                Node::sequence(items.iter().map(|item| self.node(item)), &node.origin)
            }
            // A schema only describes fields of these names.
            Value::Mapping(_) if node["kind"].text() == "CustomResourceDefinition" => node.clone(),
            Value::Mapping(_) if is_a_secret(node) => self.secret(node),
            Value::Mapping(_) => with_values(node, |key, value| self.field(node, key, value)),
        }
    }

    fn secret(self, secret: &Node) -> Node {
        with_values(secret, |key, value| match key {
            "metadata" => with_values(value, |key, value| match key {
                "labels" | "annotations" => with_values(value, |_, it| match it.as_scalar() {
                    Some(_) => self.node(it),
                    None => data(it),
                }),
                _ if PUBLIC_METADATA.contains(&key) => self.node(value),
                _ => data(value),
            }),
            _ if PUBLIC_FIELDS.contains(&key) && !is_a_mapping_by_mistake(key, value) => {
                value.clone()
            }
            _ => data(value),
        })
    }

    fn field(self, parent: &Node, key: &str, value: &Node) -> Node {
        let (kind, target) = (parent["kind"].text(), parent.at("target.kind").text());
        let names_secrets = target
            .split(|c: char| !c.is_alphanumeric())
            .any(|it| it.eq_ignore_ascii_case("Secret"));
        let is_one_kind = !target.is_empty() && target.chars().all(char::is_alphanumeric);
        match key {
            // A policy that generates a Secret names it beside its data.
            "data" if kind == "Secret" => data(value),
            "stringData" => data(value),
            "items" if kind == "SecretList" => {
                Node::sequence(value.items().iter().map(|it| self.secret(it)), &value.origin)
            }
            "secretGenerator" => Node::sequence(value.items().iter().map(generator), &value.origin),
            "literals" if kind == "SecretGenerator" => literals(value),
            "patch" if names_secrets => whole(value),
            "patch" => Self { patches_another_kind: is_one_kind, ..self }.node(value),
            "value" if parent.get("op").is_some() && self.is_data(parent["path"].text()) => {
                data(value)
            }
            _ => self.node(value),
        }
    }

    /// Whether a JSON patch with this path may write the data of a Secret.
    fn is_data(self, path: &str) -> bool {
        let field = path.split('/').nth(1).unwrap_or_default().to_lowercase();
        !self.patches_another_kind && matches!(field.as_str(), "data" | "stringdata")
    }

    /// A quick test, which spares most strings a parse.
    fn may_embed_a_value(self, text: &str) -> bool {
        let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let has_pair = |first, second| words().zip(words().skip(1)).any(|it| it == (first, second));
        (text.contains("Secret") && has_pair("kind", "Secret"))
            || (text.contains("stringData") && text.contains(':'))
            || (text.contains("/data") && has_pair("path", "data") && words().any(|it| it == "op"))
    }

    /// Text that does not parse, such as a template, is marked whole if it names any data.
    fn embedded(self, string: &Node) -> Node {
        let parsed = parse_embedded(string, Dialect::Kubectl).ok();
        let is_structured = |all: &Vec<Node>| all.iter().all(|it| it.as_scalar().is_none());
        let Some(documents) =
            parsed.filter(|all| is_structured(all) && self.embedding < MAX_EMBEDDING)
        else {
            let names_data = string.text().to_lowercase().replace("metadata", "").contains("data");
            return if names_data { whole(string) } else { string.clone() };
        };
        let inner = Self { embedding: self.embedding + 1, ..self };
        let marked: Vec<Node> = documents.iter().map(|document| inner.node(document)).collect();
        if !marked.iter().any(Node::has_marks) {
            return string.clone();
        }
        Node::string(marked.iter().map(to_yaml).collect::<Vec<_>>().join("---\n"), &string.origin)
    }
}

/// A reference to a Secret has its `kind` too, but its name beside that.
fn is_a_secret(node: &Node) -> bool {
    node["kind"].text().eq_ignore_ascii_case("Secret")
        && (node.get("metadata").is_some()
            || (node.get("apiVersion").is_some() && node.get("name").is_none()))
}

fn is_a_mapping_by_mistake(key: &str, value: &Node) -> bool {
    key != "sops" && value.as_scalar().is_none()
}

fn generator(arguments: &Node) -> Node {
    with_values(arguments, |key, value| match key {
        "name" | "namespace" | "type" | "behavior" | "options" | "files" | "envs" | "env" => {
            value.clone()
        }
        _ => literals(value),
    })
}

fn literals(list: &Node) -> Node {
    let literal = |item: &Node| match item.text().split_once('=') {
        Some((key, value)) => Node::string(format!("{key}={}", mark(value, HIDDEN)), &item.origin),
        None => whole(item),
    };
    match list.as_sequence() {
        Some(items) => Node::sequence(items.iter().map(literal), &list.origin),
        None => whole(list),
    }
}

/// Only the keys of a Secret's data are public, but for `key:value` that lacks its space.
fn data(node: &Node) -> Node {
    let Some(map) = node.as_mapping() else { return whole(node) };
    let entries = map.iter().map(|(key, value)| match key.split_once([':', '=']) {
        Some((name, rest)) if value.is_null() => {
            (format!("{}{}", &key[..=name.len()], mark(rest, HIDDEN)), value.clone())
        }
        _ => (key.to_owned(), whole(value)),
    });
    Node::mapping(entries, &node.origin)
}

/// A password can read as a map, so the keys of one are part of the value.
fn whole(node: &Node) -> Node {
    match &node.value {
        Value::Scalar(_) if node.is_null() => node.clone(),
        Value::Scalar(scalar) => Node::scalar(scalar.marked(HIDDEN), &node.origin),
        _ => Node::string(mark(&node.to_json().to_string(), HIDDEN), &node.origin),
    }
}

/// A map with each value changed. Anything else, where a map belongs, is marked whole.
fn with_values(node: &Node, change: impl Fn(&str, &Node) -> Node) -> Node {
    match node.as_mapping() {
        Some(map) => {
            Node::mapping(map.iter().map(|(key, it)| (key, change(key, it))), &node.origin)
        }
        None => whole(node),
    }
}
