//! Functions of text. Those that keep its lines keep their places too.

use groundup_manifest::{Node, path};
use regex::{Captures, Regex, RegexBuilder, regex};

use super::Call;
use crate::infrastructure::hcl::value::{as_bool, as_index, as_number, known_text, number};
use crate::infrastructure::lines::{Text, rewritten};
use crate::infrastructure::unknown;

const MAX_REGEX_BYTES: usize = 1 << 20;
/// What compiling a pattern costs, in values.
const REGEX_FUEL: usize = 500;

pub(super) fn call(call: &Call) -> Option<Node> {
    let (first, rest) = call.arguments.split_first()?;
    if first.is_null() && matches!(call.name, "tostring" | "tonumber" | "tobool") {
        return Some(first.clone());
    }
    let text = first.as_str()?;
    Some(match (call.name, rest) {
        ("tostring", []) => rewritten(first, text),
        ("tonumber", []) => number(as_number(first)?, call.origin),
        ("tobool", []) => call.boolean(as_bool(first)?),
        ("lower", []) => rewritten(first, &text.to_lowercase()),
        ("upper", []) => rewritten(first, &text.to_uppercase()),
        ("chomp", []) => rewritten(first, text.trim_end_matches(['\r', '\n'])),
        ("trimspace", []) => part(call, first, text.len() - text.trim_start().len(), text.trim()),
        ("trim", [set]) => call.string(text.trim_matches(|c| set.text().contains(c))),
        ("trimprefix", [prefix]) => {
            let rest = text.strip_prefix(prefix.text()).unwrap_or(text);
            part(call, first, text.len() - rest.len(), rest)
        }
        ("trimsuffix", [end]) => rewritten(first, text.strip_suffix(end.text()).unwrap_or(text)),
        ("basename", []) => call.string(path::file_name(text.trim_end_matches('/'))),
        ("dirname", []) if !unknown::is(first) => {
            call.string(if text.contains('/') { path::parent(text) } else { "." })
        }
        ("startswith", [it]) => call.boolean(known_text(first)?.starts_with(known_text(it)?)),
        ("endswith", [it]) => call.boolean(known_text(first)?.ends_with(known_text(it)?)),
        ("strcontains", [it]) => call.boolean(known_text(first)?.contains(known_text(it)?)),
        ("substr", [start, length]) => {
            let length = if length.text() == "-1" { usize::MAX } else { as_index(length)? };
            let kept = known_text(first)?.chars().skip(as_index(start)?).take(length);
            call.string(&kept.collect::<String>())
        }
        ("indent", [string]) => {
            let (width, text) = (as_index(first)?, string.as_str()?);
            call.run.spend_bytes(width.checked_mul(1 + text.matches('\n').count())?)?;
            rewritten(string, &text.replace('\n', &format!("\n{}", " ".repeat(width))))
        }
        ("split", [string]) if !unknown::is(string) => split(call, string, known_text(first)?)?,
        ("join", [list]) => joined(call, text, list.as_sequence()?)?,
        ("format", values) => formatted(call, first, values)?,
        ("formatlist", [list]) => {
            let each = |item| formatted(call, first, std::slice::from_ref(item));
            call.list(list.as_sequence()?.iter().map(each).collect::<Option<Vec<_>>>()?)
        }
        ("replace", [old, new]) => replaced(call, first, known_text(old)?, new.as_str()?)?,
        ("regex", [string]) => match compiled(call, text)?.captures(known_text(string)?) {
            Some(found) => captured(call, &found),
            None => call.fault()?,
        },
        ("regexall", [string]) => {
            let pattern = compiled(call, text)?;
            call.list(pattern.captures_iter(known_text(string)?).map(|it| captured(call, &it)))
        }
        _ => return None,
    })
}

/// `piece`, which starts at the byte `start` of `string`.
fn part(call: &Call, string: &Node, start: usize, piece: &str) -> Node {
    let mut text = Text::default();
    text.push_part(piece, string, line_breaks(&string.text()[..start]));
    call.run.lines.string(text, call.origin)
}

fn split(call: &Call, string: &Node, separator: &str) -> Option<Node> {
    let (mut pieces, mut below) = (Vec::new(), 0);
    for piece in string.as_str()?.split(separator) {
        call.run.spend(1)?;
        let mut text = Text::default();
        text.push_part(piece, string, below);
        pieces.push(call.run.lines.string(text, call.origin));
        below += line_breaks(piece) + line_breaks(separator);
    }
    Some(call.list(pieces))
}

fn joined(call: &Call, separator: &str, items: &[Node]) -> Option<Node> {
    call.run.spend_bytes(separator.len().checked_mul(items.len())?)?;
    let mut text = Text::default();
    for (index, item) in items.iter().enumerate() {
        text.push(if index == 0 { "" } else { separator }, call.origin);
        text.push_string(item);
    }
    Some(call.run.lines.string(text, call.origin))
}

/// Knows `%s`, `%v`, `%d`, `%t` and `%q`, and a width that is filled with zeros.
fn formatted(call: &Call, format: &Node, values: &[Node]) -> Option<Node> {
    let mut values = values.iter();
    substituted(call, format, regex!(r"%(?:0(\d))?(.)"), |verb, text| {
        if &verb[2] == "%" {
            text.push("%", call.origin);
            return Some(());
        }
        let value = values.next().filter(|value| value.as_str().is_some())?;
        match (&verb[2], verb.get(1).and_then(|it| it.as_str().parse::<usize>().ok())) {
            ("s" | "v" | "d" | "t", None) => text.push_string(value),
            ("d", Some(width)) => text.push(&format!("{:0>width$}", value.text()), call.origin),
            ("q", None) => {
                text.push(&serde_json::Value::from(value.text()).to_string(), call.origin)
            }
            _ => return None,
        }
        Some(())
    })
}

fn replaced(call: &Call, string: &Node, old: &str, new: &str) -> Option<Node> {
    let pattern = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    // A pattern could match within the name of an unknown value. A whole file is worth that risk.
    if pattern.is_some() && unknown::is_in(string.text()) && !string.text().contains('\n') {
        return None;
    }
    let compiled = compiled(call, &pattern.map_or_else(|| regex::escape(old), String::from))?;
    substituted(call, string, &compiled, |found, text| {
        call.run.spend_bytes(new.len() + new.matches('$').count() * found[0].len())?;
        let mut expanded = String::new();
        match pattern {
            Some(_) => found.expand(new, &mut expanded),
            None => expanded.push_str(new),
        }
        text.push(&expanded, call.origin);
        Some(())
    })
}

/// `string`, with what `write` writes in place of each match.
fn substituted(
    call: &Call,
    string: &Node,
    pattern: &Regex,
    mut write: impl FnMut(&Captures, &mut Text) -> Option<()>,
) -> Option<Node> {
    let (source, mut text, mut done, mut below) = (string.text(), Text::default(), 0, 0);
    for found in pattern.captures_iter(source) {
        let range = found.get(0)?.range();
        text.push_part(&source[done..range.start], string, below);
        write(&found, &mut text)?;
        below += line_breaks(&source[done..range.end]);
        done = range.end;
    }
    text.push_part(&source[done..], string, below);
    Some(call.run.lines.string(text, call.origin))
}

fn compiled(call: &Call, pattern: &str) -> Option<Regex> {
    call.run.spend(REGEX_FUEL).filter(|()| !unknown::is_in(pattern))?;
    RegexBuilder::new(pattern).size_limit(MAX_REGEX_BYTES).build().ok()
}

/// The match, or its groups if the pattern has any.
fn captured(call: &Call, found: &Captures) -> Node {
    let groups = found.iter().skip(1).map(|group| call.string(group.map_or("", |it| it.as_str())));
    if found.len() == 1 { call.string(&found[0]) } else { call.list(groups) }
}

fn line_breaks(text: &str) -> u32 {
    text.matches('\n').count() as u32
}
