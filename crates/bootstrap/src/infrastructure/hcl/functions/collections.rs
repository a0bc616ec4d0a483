//! Functions of lists, sets and maps. An unknown list among others stays as one unknown item, and an
//! unknown map as one unknown key.

use std::collections::BTreeSet;

use groundup_manifest::Node;

use super::Call;
use crate::infrastructure::hcl::operators::equal;
use crate::infrastructure::hcl::traversal::member;
use crate::infrastructure::hcl::value::{
    MAX_ITEMS, as_bool, as_index, as_number, known_text, number, pairs,
};
use crate::infrastructure::lines::children;
use crate::infrastructure::unknown;

pub(super) fn call(call: &Call) -> Option<Node> {
    let is_blank = |value: &Node| value.is_null() || value.as_str() == Some("");
    Some(match (call.name, call.arguments) {
        ("tolist" | "tomap" | "nonsensitive", [value]) => value.clone(),
        ("sensitive", [value]) => {
            call.run.spend_on(value)?;
            unknown::sensitive(value)
        }
        ("toset" | "sort", [list]) => sorted(call, list.as_sequence()?),
        ("setunion", sets) => sorted(call, &concatenated(sets)),
        ("concat", lists) => call.list(concatenated(lists)),
        ("flatten", [list]) => call.list(flattened(list.as_sequence()?)),
        ("distinct", [list]) => call.list(distinct(list.as_sequence()?)),
        ("reverse", [list]) => call.list(list.as_sequence()?.iter().rev().cloned()),
        ("compact", [list]) => {
            call.list(list.as_sequence()?.iter().filter(|item| !is_blank(item)).cloned())
        }
        ("setsubtract", [set, taken]) if set.items().len() <= MAX_ITEMS => {
            call.list(set.as_sequence()?.iter().filter(|it| !taken.items().contains(it)).cloned())
        }
        ("setproduct", sets) => product(call, sets)?,
        ("slice", [list, start, end]) => {
            call.list(list.items().get(as_index(start)?..as_index(end)?)?.iter().cloned())
        }
        ("element", [list, index]) => {
            list.items()[as_index(index)?.checked_rem(list.items().len())?].clone()
        }
        ("one", [list]) => {
            list.as_sequence()?.first().cloned().unwrap_or_else(|| Node::null(call.origin))
        }
        ("range", [end]) => range(call, 0, as_index(end)?)?,
        ("range", [start, end]) => range(call, as_index(start)?, as_index(end)?)?,
        ("merge", maps) => merged(call, maps)?,
        ("keys", [map]) if map.as_mapping().is_some() => {
            call.list(pairs(call.run, map).into_iter().map(|(key, _)| key))
        }
        ("values", [map]) if map.as_mapping().is_some() => {
            call.list(pairs(call.run, map).into_iter().map(|(_, value)| value))
        }
        ("zipmap", [keys, values]) if keys.items().len() <= MAX_ITEMS => {
            let entries = keys.as_sequence()?.iter().zip(values.as_sequence()?);
            Node::mapping(entries.map(|(key, value)| (key.text(), value.clone())), call.origin)
        }
        ("lookup", [map, key, default @ ..]) => {
            member(map, key).or_else(|| default.first().cloned()).or_else(|| call.fault())?
        }
        ("coalesce", values) => {
            values.iter().find(|value| !is_blank(value)).cloned().or_else(|| call.fault())?
        }
        ("coalescelist", lists) => {
            lists.iter().find(|list| unknown::is(list) || !list.items().is_empty())?.clone()
        }
        ("length", [value]) => number(length(value)? as f64, call.origin),
        ("contains", [list, value]) => {
            call.boolean(any(list.as_sequence()?.iter().map(|item| equal(item, value)))?)
        }
        ("anytrue", [list]) => call.boolean(any(list.as_sequence()?.iter().map(as_bool))?),
        ("alltrue", [list]) => {
            call.boolean(!any(list.as_sequence()?.iter().map(|item| as_bool(item).map(|it| !it)))?)
        }
        ("min" | "max", numbers) => {
            let numbers: Vec<f64> = numbers.iter().map(as_number).collect::<Option<_>>()?;
            let pick = if call.name == "min" { f64::min } else { f64::max };
            number(numbers.into_iter().reduce(pick)?, call.origin)
        }
        _ => return None,
    })
}

fn concatenated(lists: &[Node]) -> Vec<Node> {
    let items =
        lists.iter().flat_map(|list| list.items().iter().chain(unknown::is(list).then_some(list)));
    items.cloned().collect()
}

fn flattened(items: &[Node]) -> Vec<Node> {
    let flat = |item: &Node| item.as_sequence().map_or_else(|| vec![item.clone()], flattened);
    items.iter().flat_map(flat).collect()
}

fn distinct(items: &[Node]) -> Vec<Node> {
    let mut seen = BTreeSet::new();
    items.iter().filter(|item| seen.insert(item.to_json().to_string())).cloned().collect()
}

fn sorted(call: &Call, items: &[Node]) -> Node {
    let mut items = if call.name == "sort" { items.to_vec() } else { distinct(items) };
    items.sort_by(|a, b| a.text().cmp(b.text()));
    call.list(items)
}

fn product(call: &Call, sets: &[Node]) -> Option<Node> {
    let mut rows = vec![Vec::new()];
    for set in sets {
        let items = set.as_sequence()?;
        call.run.spend(rows.len() * items.len() * sets.len())?;
        let extended = |row: &Vec<Node>| {
            items
                .iter()
                .map(|item| [&row[..], std::slice::from_ref(item)].concat())
                .collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(extended).collect();
    }
    Some(call.list(rows.into_iter().map(|row| call.list(row))))
}

fn range(call: &Call, start: usize, end: usize) -> Option<Node> {
    let numbers = (start..end).map(|it| number(it as f64, call.origin));
    (numbers.len() <= MAX_ITEMS).then(|| call.list(numbers))
}

fn merged(call: &Call, maps: &[Node]) -> Option<Node> {
    let size: usize = maps.iter().map(|map| map.entries().count()).sum();
    call.run.within_limit(size <= MAX_ITEMS)?;
    let mut merged = Node::empty_mapping(call.origin);
    for map in maps {
        let entries = map.entries().chain(unknown::is(map).then(|| (map.text(), map)));
        entries.for_each(|(key, value)| merged.set(&[key], value.clone()));
    }
    Some(merged)
}

fn length(value: &Node) -> Option<usize> {
    if value.as_scalar().is_some() {
        return Some(known_text(value)?.chars().count());
    }
    let is_known = !unknown::is_open(value) && !value.items().iter().any(unknown::is);
    is_known.then(|| children(value).count())
}

/// Whether any of `truths` holds, if that can be told.
fn any(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let truths: Vec<Option<bool>> = truths.collect();
    let holds = truths.contains(&Some(true));
    (holds || !truths.contains(&None)).then_some(holds)
}
