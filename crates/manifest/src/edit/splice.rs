//! The bytes that each edit replaces, and what with.

use std::ops::Range;

use super::Key;
use super::spans::{Shape, Spanned};
use crate::{Node, Value, to_yaml};

pub(super) type Splice = (Range<usize>, String);

/// Makes the value at `path` be `value`, adding the keys on the way that are absent.
pub(super) fn set(text: &str, node: &Spanned, path: &[Key], value: &Node) -> Option<Splice> {
    let (first, rest) = path.split_first()?;
    let nested = |path: &[Key]| {
        path.iter().rev().try_fold(value.clone(), |inner, key| {
            Some(Node::mapping([(key.name()?, inner)], &value.origin))
        })
    };
    let Some(child) = node.child(first).map(|at| &node.children[at]) else {
        return (node.shape == Shape::Map).then(|| add(text, node, &nested(path)?))?;
    };
    let old = &child.value;
    if !rest.is_empty() && old.shape != Shape::Leaf {
        return set(text, old, rest, value);
    }
    let new = nested(rest)?;
    if node.is_flow || (new.as_scalar().is_some() && old.shape == Shape::Leaf) {
        let gap = if old.range.is_empty() { " " } else { "" };
        return Some((old.range.clone(), format!("{gap}{}", inline(text, &new))));
    }
    let entry =
        block(&Node::mapping([(first.name()?, new)], &value.origin), column(text, child.start));
    Some((child.start..old.range.end, entry.trim().into()))
}

/// Adds the one entry of a map, or the one item of a list, to the end of `node`.
pub(super) fn add(text: &str, node: &Spanned, addition: &Node) -> Option<Splice> {
    let Some(last) = node.children.last() else {
        return Some((node.range.clone(), inline(text, addition)));
    };
    let end = last.value.range.end;
    if node.is_flow {
        let written = inline(text, addition);
        return Some((end..end, format!(", {}", &written[1..written.len() - 1])));
    }
    let indent = match node.shape {
        Shape::List => column(text, text[..node.children.first()?.start].rfind('-')?),
        _ => column(text, last.start),
    };
    // It goes before the last line's break, which the file may lack.
    let at = end + text[end..].find(['\r', '\n']).unwrap_or(text.len() - end);
    Some((at..at, format!("\n{}", block(addition, indent).trim_end_matches('\n'))))
}

/// Takes a child out of `node`, which keeps at least one other.
pub(super) fn remove(text: &str, node: &Spanned, position: usize) -> Option<Splice> {
    let (child, next) = (&node.children[position], node.children.get(position + 1));
    let before = position.checked_sub(1).map(|it| &node.children[it]);
    let range = match (before, next) {
        (Some(before), _) if node.is_flow => before.value.range.end..child.value.range.end,
        (None, Some(next)) if node.is_flow => child.start..next.start,
        _ => {
            let lines = lines(text, node, position)?;
            let shares_a_dash =
                node.shape == Shape::Map && !text[lines.start..child.start].trim().is_empty();
            if shares_a_dash {
                child.start..next?.start
            } else {
                without_a_final_break(text, lines)
            }
        }
    };
    Some((range, String::new()))
}

/// The whole lines of a child of a block.
pub(super) fn lines(text: &str, node: &Spanned, position: usize) -> Option<Range<usize>> {
    let child = node.children.get(position).filter(|_| !node.is_flow)?;
    let first =
        if node.shape == Shape::List { text[..child.start].rfind('-')? } else { child.start };
    let end = child.value.range.end;
    Some(first - column(text, first)..text[end..].find('\n').map_or(text.len(), |it| end + it + 1))
}

/// If the last line has no break, the line before it gives up its own.
pub(super) fn without_a_final_break(text: &str, lines: Range<usize>) -> Range<usize> {
    match text[..lines.start].strip_suffix('\n').filter(|_| !text[lines.clone()].ends_with('\n')) {
        Some(head) => head.trim_end_matches('\r').len()..lines.end,
        None => lines,
    }
}

fn column(text: &str, offset: usize) -> usize {
    offset - text[..offset].rfind('\n').map_or(0, |it| it + 1)
}

fn block(node: &Node, indent: usize) -> String {
    to_yaml(node).lines().map(|line| format!("{:indent$}{line}\n", "")).collect()
}

/// `node` on one line of `text`, which stays JSON if it is.
fn inline(text: &str, node: &Node) -> String {
    match serde_json::from_str::<serde_json::Value>(text) {
        Ok(_) => node.to_json().to_string(),
        Err(_) => flow(node),
    }
}

fn flow(node: &Node) -> String {
    match &node.value {
        Value::Sequence(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Mapping(map) => {
            let entries = map.iter().map(|(key, value)| {
                format!("{}: {}", flow(&Node::string(key, &node.origin)), flow(value))
            });
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Scalar(scalar) if scalar.text.contains([',', '[', ']', '{', '}', '\n']) => {
            node.to_json().to_string()
        }
        Value::Scalar(_) => to_yaml(node).trim_end().into(),
    }
}
