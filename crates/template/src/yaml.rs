//! YAML as `sigs.k8s.io/yaml` writes it, but with no long line folded.
//!
//! The operator runs this text as a template, so its quotes, indentation and key order decide what
//! `quote`, `nindent` and variables do.

use std::fmt::Write;

use groundup_manifest::{Dialect, Node, Scalar, ScalarKind};

use crate::source::Source;

pub(crate) fn emit(node: &Node) -> Source {
    let mut out = Source::default();
    write_node(&mut out, node, 0);
    out
}

/// Writes `node` from the cursor, which stands at column `indent` or after a key.
fn write_node(out: &mut Source, node: &Node, indent: usize) {
    let margin = |index| " ".repeat(if index == 0 { 0 } else { indent });
    for (index, item) in node.items().iter().enumerate() {
        out.push(&format!("{}- ", margin(index)), &item.origin);
        write_node(out, item, indent + 2);
    }
    let mut entries: Vec<_> = node.entries().collect();
    entries.sort_by_cached_key(|(key, _)| collation(key));
    for (index, &(key, value)) in entries.iter().enumerate() {
        // A list is not indented below its key.
        let inner = if value.items().is_empty() { indent + 2 } else { indent };
        let gap = if is_leaf(value) { " ".into() } else { format!("\n{:inner$}", "") };
        out.push(&format!("{}{}:{gap}", margin(index), inline_string(key)), &value.origin);
        write_node(out, value, inner);
    }
    if is_leaf(node) {
        write_leaf(out, node, indent.max(2));
    }
}

fn is_leaf(node: &Node) -> bool {
    node.items().is_empty() && node.entries().next().is_none()
}

fn write_leaf(out: &mut Source, node: &Node, indent: usize) {
    let text = match node.to_json() {
        serde_json::Value::String(text) if fits_a_block(&text) => {
            return write_block(out, node, indent);
        }
        serde_json::Value::String(text) => inline_string(&text),
        other => other.to_string(),
    };
    out.push(&(text + "\n"), &node.origin);
}

fn write_block(out: &mut Source, string: &Node, indent: usize) {
    let text = string.text();
    let width = if text.starts_with([' ', '\n']) { "2" } else { "" };
    let chomping = match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    out.push(&format!("|{width}{chomping}\n"), &string.origin);
    for (line, origin) in Source::of_string(string).lines() {
        let line = line.trim_end_matches('\n');
        let margin = if line.is_empty() { 0 } else { indent };
        out.push(&format!("{:margin$}{line}\n", ""), &origin);
    }
}

fn fits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.contains(" \n")
        && !text.ends_with(' ')
        && text.chars().all(|c| c == '\n' || is_printable(c))
}

fn inline_string(text: &str) -> String {
    if !text.chars().all(is_printable) || reads_as_another_type(text) {
        double_quoted(text)
    } else if has_syntax(text) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        text.to_owned()
    }
}

fn reads_as_another_type(text: &str) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let is_sixtieth =
        |part: &str| is_number(part) && (part.len() == 1 || part.len() == 2 && part < "60");
    let is_base_60 = text
        .split_once(':')
        .is_some_and(|(first, rest)| is_number(first) && rest.split(':').all(is_sixtieth));
    let kind = |dialect| Scalar::plain(text, dialect).kind;
    is_base_60 || [Dialect::Kubectl, Dialect::Kustomize].map(kind) != [ScalarKind::String; 2]
}

fn has_syntax(text: &str) -> bool {
    text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

fn double_quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match (c, u32::from(c)) {
            ('"' | '\\', _) => out.extend(['\\', c]),
            ('\n', _) => out.push_str("\\n"),
            ('\r', _) => out.push_str("\\r"),
            ('\t', _) => out.push_str("\\t"),
            _ if is_printable(c) => out.push(c),
            (_, code @ ..=0xFF) => _ = write!(out, "\\x{code:02X}"),
            (_, code @ ..=0xFFFF) => _ = write!(out, "\\u{code:04X}"),
            (_, code) => _ = write!(out, "\\U{code:08X}"),
        }
    }
    out + "\""
}

/// go-yaml escapes tabs and emoji too.
fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}'..)
}

/// One step of a key in go-yaml's order: marks, then numbers by value, then letters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Collated {
    Mark(char),
    Number(u64),
    Letter(char),
}

fn collation(key: &str) -> Vec<Collated> {
    let mut steps = Vec::new();
    for c in key.chars() {
        match (c.to_digit(10).map(u64::from), steps.last_mut()) {
            (Some(digit), Some(Collated::Number(number))) => {
                *number = number.saturating_mul(10).saturating_add(digit);
            }
            (Some(digit), _) => steps.push(Collated::Number(digit)),
            _ if c.is_alphabetic() => steps.push(Collated::Letter(c)),
            _ => steps.push(Collated::Mark(c)),
        }
    }
    steps
}
