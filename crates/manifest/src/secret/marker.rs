//! Marking values again in the output of a template. It gets them as they are, since it may test them.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{HIDDEN, expose, is_in, mark, same};
use crate::{Node, Scalar, Value};

/// A template may encode, cut or join a value, so it is not looked for. Instead, a word is public
/// only if the template or a plain input spells it.
pub struct Marker {
    public_words: HashSet<String>,
    /// Each value that has a word of its own, and its mark. The longest is first.
    values: Vec<(String, String)>,
}

impl Marker {
    /// For what `templates` make of the keys and scalars of `inputs`.
    pub fn new<'a>(templates: impl IntoIterator<Item = &'a str>, inputs: &[&'a Node]) -> Self {
        let mut given = Vec::new();
        inputs.iter().for_each(|input| texts(input, &mut given));
        // Within a mark there is no word of its value.
        let public = templates.into_iter().chain(given.iter().copied()).chain(["true false null"]);
        let public_words = public.flat_map(words).map(str::to_lowercase).collect();
        let mut marker = Self { public_words, values: Vec::new() };
        for input in given.into_iter().filter(|input| is_in(input)) {
            let value = expose(input);
            if !words(&value).all(|word| marker.is_public(word)) {
                marker.values.push((value.into_owned(), input.into()));
            }
        }
        marker.values.sort_by_key(|(value, _)| Reverse(value.len()));
        marker
    }

    /// `node`, with a mark for each word that is not public.
    pub fn node(&self, node: &Node) -> Node {
        node.map_text(&|key| self.text(key).into(), &|scalar| Scalar {
            text: self.text(&scalar.text).into(),
            ..scalar.clone()
        })
    }

    /// The same, given what the template made of the marks themselves. Where that `witness` has the
    /// value of `node`, it shows just which part is secret.
    pub fn node_like(&self, node: &Node, witness: &Node) -> Node {
        match (&node.value, &witness.value) {
            (Value::Scalar(scalar), Value::Scalar(seen)) if same(&scalar.text, &seen.text) => {
                Node::scalar(Scalar { text: seen.text.clone(), ..scalar.clone() }, &node.origin)
            }
            (Value::Sequence(_), Value::Sequence(_)) => {
                let item = |(index, item)| match witness.items().get(index) {
                    Some(seen) => self.node_like(item, seen),
                    None => self.node(item),
                };
                Node::sequence(node.items().iter().enumerate().map(item), &node.origin)
            }
            (Value::Mapping(_), Value::Mapping(_)) => {
                let entries = node.entries().map(|(key, value)| {
                    match witness.entries().find(|(seen, _)| same(key, seen)) {
                        Some((key, seen)) => (key.to_owned(), self.node_like(value, seen)),
                        None => (self.text(key), self.node(value)),
                    }
                });
                Node::mapping(entries, &node.origin)
            }
            _ => self.node(node),
        }
    }

    /// `text`, with a mark for each word that is not public.
    pub fn text(&self, text: &str) -> String {
        if words(text).all(|word| self.is_public(word)) {
            return text.into();
        }
        // A value that is copied whole keeps its label.
        for (value, mark) in &self.values {
            if let Some((before, after)) = text.split_once(value) {
                return [&self.text(before), mark, &self.text(after)].map(String::as_str).concat();
            }
        }
        let marked = |piece: &str| {
            let word = piece.trim_end_matches(is_a_separator);
            match self.is_public(word) {
                true => piece.to_owned(),
                false => mark(word, HIDDEN) + &piece[word.len()..],
            }
        };
        text.split_inclusive(is_a_separator).map(marked).collect()
    }

    fn is_public(&self, word: &str) -> bool {
        self.public_words.contains(&word.to_lowercase())
    }
}

fn is_a_separator(c: char) -> bool {
    !c.is_alphanumeric()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_a_separator).filter(|word| !word.is_empty())
}

/// Every key and scalar.
fn texts<'a>(node: &'a Node, found: &mut Vec<&'a str>) {
    found.extend(node.as_scalar().map(|scalar| scalar.text.as_str()));
    node.items().iter().for_each(|item| texts(item, found));
    for (key, value) in node.entries() {
        found.push(key);
        texts(value, found);
    }
}
