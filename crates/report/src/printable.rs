//! The one way out for text from a repository or a cluster: no secret in it is shown, and nothing in
//! it is obeyed.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::LazyLock;

use groundup_manifest::secret;
use groundup_manifest::terminal::{is_a_command, is_control, opens_a_command};
use regex::{Captures, Regex};
use serde::Serialize;
use serde_json::Value;

/// `text` as a part of a line. Secrets are hidden, and control characters are spelled out, so that a
/// name cannot move the cursor or forge a line.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in secret::hide(text).chars() {
        match c {
            '[' if opens_a_command(&printable) => printable.push_str(" ["),
            c if is_control(c) => printable.extend(c.escape_default()),
            c => printable.push(c),
        }
    }
    printable
}

/// What to put before a line, so that no CI runner takes it for a command.
pub(crate) fn line_guard(line: &str) -> &'static str {
    if is_a_command(line) { "\\" } else { "" }
}

/// `text` as a whole line, with its ending.
pub fn printable_line(text: &str) -> String {
    let line = printable(text);
    format!("{}{line}\n", line_guard(&line))
}

/// `document` as JSON on several lines.
pub(crate) fn json_document(document: &impl Serialize) -> String {
    printable_json(serde_json::to_string_pretty(document))
}

/// `document` as JSON on one line.
pub(crate) fn json_line(document: &impl Serialize) -> String {
    printable_json(serde_json::to_string(document))
}

/// It works on the text, since a `Value` would forget the order of the fields.
fn printable_json(json: serde_json::Result<String>) -> String {
    static STRING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*""#).expect("a valid pattern"));
    let hide = |literal: &Captures| {
        let text: String = serde_json::from_str(&literal[0]).expect("it was just serialized");
        Value::from(secret::hide(&text)).to_string()
    };
    let json = json.expect("strings and numbers always serialize") + "\n";
    match secret::hide(&json) {
        Cow::Borrowed(json) => escaped(json),
        Cow::Owned(_) => escaped(&STRING.replace_all(&json, hide)),
    }
}

/// Outside its strings, JSON has none of these characters but the newline.
fn escaped(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if (c != '\n' && is_control(c)) || (c == '[' && opens_a_command(&escaped)) {
            _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
