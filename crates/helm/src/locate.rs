//! Gives each rendered value the line that most likely wrote it. helm names only the template.

use std::collections::HashMap;

use groundup_manifest::{Node, Origin, Style, Value};

use crate::chart::Source;
use crate::outline::{DOCUMENT, Entry, ITEM, Outline};
use crate::{Release, values};

/// Shorter strings are too often equal by chance.
const MIN_DISTINCTIVE_LEN: usize = 4;

/// The user's values that have a certain text: the key and place of each.
type ValuesByText<'a> = HashMap<&'a str, Vec<(&'a str, &'a Origin)>>;

pub(crate) struct Locator<'a> {
    values: ValuesByText<'a>,
    outlines: HashMap<&'a str, Outline>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(release: &Release<'a>) -> Self {
        let mut values = ValuesByText::new();
        for (key, value) in values::strings(release.values) {
            let text = value.text();
            let is_distinctive = text.len() >= MIN_DISTINCTIVE_LEN
                && ![release.name, release.namespace, "true", "false"].contains(&text);
            if is_distinctive && value.origin.file().is_some() {
                values.entry(text).or_default().push((key, &value.origin));
            }
        }
        Self { values, outlines: HashMap::new() }
    }

    /// Places all of `object`, which came from the template that helm calls `name`.
    pub(crate) fn place(&mut self, object: &mut Node, name: &'a str, source: &Source) {
        let outline = self.outlines.entry(name).or_insert_with(|| Outline::read(&source.text()));
        let template = Template { source, outline, values: &self.values };
        template.place(object, DOCUMENT, Some(outline.root()), 1);
    }
}

struct Template<'a> {
    source: &'a Source,
    outline: &'a Outline,
    values: &'a ValuesByText<'a>,
}

impl Template<'_> {
    /// What the template does not spell out is placed at the nearest key that it does.
    fn place(&self, node: &mut Node, key: &str, parent: Option<&Entry>, parent_line: u32) {
        let entry = parent.and_then(|parent| self.best_entry(node, key, parent));
        let line = entry.map_or(parent_line, |entry| entry.line);
        node.origin = self.source.line(line);
        match &mut node.value {
            Value::Scalar(scalar) => {
                // The lines of a block are no longer lines of a file.
                scalar.style =
                    if scalar.style == Style::Plain { Style::Plain } else { Style::Quoted };
                let written = entry.map_or("", |entry| &entry.value);
                if let Some(origin) = self.user_value(&scalar.text, key, written) {
                    node.origin = origin.clone();
                }
            }
            Value::Mapping(map) => map.iter_mut().for_each(|(k, v)| self.place(v, k, entry, line)),
            Value::Sequence(_) => {
                let items = node.as_sequence_mut().into_iter().flatten();
                items.for_each(|item| self.place(item, ITEM, entry, line));
            }
        }
    }

    /// The user's value that `text` was copied from. Among equal ones, its key decides.
    fn user_value(&self, text: &str, key: &str, written: &str) -> Option<&Origin> {
        let equal = self.values.get(text).filter(|_| written != text)?;
        let named = equal.iter().find(|(name, _)| written.contains(name) || key.starts_with(name));
        named.or(equal.first()).map(|&(_, origin)| origin)
    }

    fn best_entry(&self, node: &Node, key: &str, parent: &Entry) -> Option<&Entry> {
        let candidates = self.outline.children(parent, key);
        if let ([only], false) = (candidates.as_slice(), key == ITEM) {
            return Some(only);
        }
        let rank = |entry: &&Entry| {
            let at = |path: &[&str]| self.agreement_at(node, path, entry);
            (at(&["kind"]), at(&["metadata", "name"]), at(&["name"]), at(&[]))
        };
        // Reversed, so that the first of equals wins.
        let best = candidates.into_iter().rev().max_by_key(rank)?;
        // A list may mix items that are spelled out with items from the values.
        let contradicts = key == ITEM && rank(&best) < (0, 0, 0, 0);
        (!contradicts).then_some(best)
    }

    fn agreement_at(&self, node: &Node, path: &[&str], entry: &Entry) -> i32 {
        match path {
            [key, rest @ ..] if node.get(key).is_some() => {
                let children = self.outline.children(entry, key).into_iter();
                children.map(|c| self.agreement_at(&node[key], rest, c)).max().unwrap_or(0)
            }
            [_, ..] => 0,
            [] => match &node.value {
                Value::Scalar(scalar) => agreement(&scalar.text, &entry.value),
                Value::Mapping(map) => {
                    map.iter().map(|(key, _)| self.agreement_at(node, &[key], entry)).sum()
                }
                Value::Sequence(items) => {
                    let children = self.outline.children(entry, ITEM);
                    let best =
                        |item| children.iter().map(|c| self.agreement_at(item, &[], c)).max();
                    items.iter().filter_map(best).sum()
                }
            },
        }
    }
}

/// How strongly `written` suggests that it rendered to `text`: the length of its literal parts if
/// `text` holds them all, and below zero if not.
fn agreement(text: &str, written: &str) -> i32 {
    let literals: Vec<_> = regex!(r"\{\{.*?\}\}").split(written).collect();
    let fits = match literals.as_slice() {
        ["" | "|" | "|-" | ">" | ">-"] => return 0,
        [whole] => text == *whole,
        parts => parts.iter().all(|part| text.contains(part.trim())),
    };
    if fits { literals.iter().map(|part| part.len() as i32).sum() } else { -1 }
}
