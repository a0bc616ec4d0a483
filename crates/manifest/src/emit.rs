//! From trees to block YAML that every dialect reads alike.

use std::fmt::Write;

use crate::scalar::resolve;
use crate::terminal::{holds_a_command, is_control, opens_a_command};
use crate::{Dialect, Node, Scalar, ScalarKind, Value, secret};

/// One document, without a `---` line.
pub fn to_yaml(node: &Node) -> String {
    let mut out = String::new();
    write_node(&mut out, node, 0);
    out
}

/// Writes `node` from the cursor, which stands at column `indent` or after a key.
fn write_node(out: &mut String, node: &Node, indent: usize) {
    match &node.value {
        Value::Scalar(scalar) => write_scalar(out, scalar, indent),
        Value::Sequence(items) if items.is_empty() => out.push_str("[]\n"),
        Value::Mapping(mapping) if mapping.is_empty() => out.push_str("{}\n"),
        Value::Sequence(items) => {
            for (index, item) in items.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                out.push_str("- ");
                write_node(out, item, indent + 2);
            }
        }
        Value::Mapping(mapping) => {
            for (index, (key, value)) in mapping.iter().enumerate() {
                pad(out, if index == 0 { 0 } else { indent });
                write_inline_string(out, key);
                if value.items().is_empty() && value.entries().next().is_none() {
                    out.push_str(": ");
                } else {
                    out.push_str(":\n");
                    pad(out, indent + 2);
                }
                write_node(out, value, indent + 2);
            }
        }
    }
}

fn write_scalar(out: &mut String, scalar: &Scalar, indent: usize) {
    let text = scalar.text.as_str();
    match scalar.kind {
        ScalarKind::String if indent > 0 && fits_a_block(text) => {
            out.push_str(if text.ends_with('\n') { "|" } else { "|-" });
            for line in text.lines() {
                out.push('\n');
                pad(out, if line.is_empty() { 0 } else { indent });
                out.push_str(line);
            }
        }
        ScalarKind::String | ScalarKind::Timestamp => write_inline_string(out, text),
        _ if secret::is_in(text) => out.push_str(text),
        ScalarKind::Null => out.push_str("null"),
        ScalarKind::Bool => {
            out.push_str(if scalar.as_bool() == Some(true) { "true" } else { "false" })
        }
        ScalarKind::Int | ScalarKind::Float => out.push_str(text),
    }
    out.push('\n');
}

fn write_inline_string(out: &mut String, text: &str) {
    if needs_no_quotes(text) {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '[' if opens_a_command(out) => out.push_str("\\u005B"),
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            c if is_printable(c) => out.push(c),
            c => _ = write!(out, "\\u{:04X}", u32::from(c)),
        }
    }
    out.push('"');
}

fn needs_no_quotes(text: &str) -> bool {
    [Dialect::Kustomize, Dialect::Kubectl].iter().all(|&d| resolve(text, d) == ScalarKind::String)
        && text.starts_with(|c: char| c.is_alphanumeric() || "./_$".contains(c))
        && !text.starts_with("...")
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !holds_a_command(text)
        && text.chars().all(is_printable)
}

fn fits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && !text.contains(" \n")
        && !text.ends_with(' ')
        && !holds_a_command(text)
        && text.chars().all(|c| c == '\n' || is_printable(c))
}

fn is_printable(c: char) -> bool {
    !is_control(c) && !matches!(c, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}
