//! The regular expressions of selectors. Nearly all are plain names, which need no compiling.

use groundup_manifest::{Error, Node, SmolStr, secret};
use regex::Regex;

use crate::fault;

pub(crate) enum Pattern {
    Anything,
    /// Whole names, separated by `|`, in which a dot is any character.
    Names(SmolStr),
    /// Text that may occur anywhere.
    Part(SmolStr),
    Regex(Regex),
}

impl Pattern {
    /// A pattern for whole strings. An empty one matches all.
    pub(crate) fn whole(node: &Node) -> Result<Self, Error> {
        match &*secret::expose(node.text()) {
            "" | ".*" => Ok(Self::Anything),
            text if text.chars().all(|c| is_literal(c) || matches!(c, '.' | '|')) => {
                Ok(Self::Names(text.into()))
            }
            text => compile(&format!("^(?:{text})$"), node),
        }
    }

    /// A pattern that may match anywhere in a string. `text` is written in `node`.
    pub(crate) fn anywhere(text: &str, node: &Node) -> Result<Self, Error> {
        let text = &*secret::expose(text);
        if text.chars().all(is_literal) { Ok(Self::Part(text.into())) } else { compile(text, node) }
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        let text = &*secret::expose(text);
        match self {
            Self::Anything => true,
            Self::Names(names) => names.split('|').any(|name| {
                name.len() == text.len()
                    && name.bytes().zip(text.bytes()).all(|(want, is)| want == is || want == b'.')
            }),
            Self::Part(part) => text.contains(part.as_str()),
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}

fn is_literal(c: char) -> bool {
    !r"\.+*?()|[]{}^$".contains(c)
}

fn compile(pattern: &str, node: &Node) -> Result<Pattern, Error> {
    let invalid = |_| fault(node, format!("`{}` is not a regular expression", node.text()));
    Regex::new(&escape_braces(pattern)).map(Pattern::Regex).map_err(invalid)
}

/// To Go, a brace that starts no count is an ordinary character, as in a name like `${APP}`.
fn escape_braces(pattern: &str) -> String {
    let mut pieces = pattern.split('{');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_count = piece.split_once('}').is_some_and(|(count, _)| {
            count.starts_with(|c: char| c.is_ascii_digit())
                && count.chars().all(|c| c.is_ascii_digit() || c == ',')
        });
        let is_escape = [r"\", r"\p", r"\P", r"\x"].iter().any(|end| escaped.ends_with(end));
        escaped.push_str(if is_count || is_escape { "{" } else { r"\{" });
        escaped.push_str(piece);
    }
    escaped
}
