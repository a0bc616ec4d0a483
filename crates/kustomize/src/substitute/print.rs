//! A string as go-yaml prints it. The quotes that it picks decide what a substituted value means.

use std::fmt::Write;

use groundup_manifest::{Dialect, Scalar, ScalarKind};

/// Past this column, the next lone space becomes a line break.
const WIDTH: usize = 80;

/// Where a node stands in the printed object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Key,
    /// After a key. Further lines start at `indent`, and the first at `column`.
    Value {
        indent: usize,
        column: usize,
    },
    /// After a dash.
    Item {
        indent: usize,
    },
}

impl Place {
    pub(super) const ROOT: Self = Self::Item { indent: 0 };

    /// For a value of the map that stands here.
    pub(super) fn value_of(self, key: &str) -> Self {
        Self::Value { indent: self.indent() + 2, column: self.indent() + key.len() + ": ".len() }
    }

    /// For an item of the list that stands here. A list is not indented below its key.
    pub(super) fn item(self) -> Self {
        match self {
            Self::Value { indent, .. } => Self::Item { indent },
            _ => Self::Item { indent: self.indent() + 2 },
        }
    }

    /// The least document that has `text` in such a place.
    pub(super) fn document(self, text: &str) -> String {
        let margin = " ".repeat(self.indent().saturating_sub(2));
        match self {
            Self::Key => format!("{text}: value\n"),
            Self::Value { .. } => format!("{margin}key: {text}\n"),
            Self::Item { .. } => format!("{margin}- {text}\n"),
        }
    }

    fn indent(self) -> usize {
        match self {
            Self::Key => 0,
            Self::Value { indent, .. } | Self::Item { indent } => indent,
        }
    }
}

/// The text from the scalar's first character to the end of its last line, without that newline.
pub(super) fn print(text: &str, place: Place) -> String {
    if text.contains('\n') {
        if fits_a_block(text) && place != Place::Key {
            return block(text, place.indent());
        }
        fold(&format!("\"{}\"", escape(text)), place)
    } else if !text.chars().all(is_printable) || is_typed(text) {
        fold(&format!("\"{}\"", escape(text)), place)
    } else if has_indicators(text) {
        fold(&format!("'{}'", text.replace('\'', "''")), place)
    } else {
        fold(text, place)
    }
}

/// Whether go-yaml would write this string in any way but plain.
pub(crate) fn needs_quotes(text: &str) -> bool {
    is_typed(text) || has_indicators(text) || !text.chars().all(is_printable)
}

/// Whether go-yaml is willing to write this string as a `|` or `>` block.
pub(crate) fn fits_a_block(text: &str) -> bool {
    !text.ends_with(' ')
        && !text.contains(" \n")
        && text.chars().all(|c| c == '\n' || is_printable(c))
}

fn is_typed(text: &str) -> bool {
    Scalar::plain(text, Dialect::Kubectl).kind != ScalarKind::String
}

fn has_indicators(text: &str) -> bool {
    let starts_with_mark =
        text.strip_prefix(['-', '?']).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    starts_with_mark
        || text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || text.starts_with("---")
        || text.starts_with("...")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

/// To go-yaml, tabs and emoji are not.
fn is_printable(c: char) -> bool {
    matches!(c, ' '..='~' | '\u{A0}'..='\u{FFFD}')
        && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}')
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '\n' => escaped.push_str("\\n"),
            '\t' => escaped.push_str("\\t"),
            c if is_printable(c) => escaped.push(c),
            c => _ = write!(escaped, "\\U{:08X}", u32::from(c)),
        }
    }
    escaped
}

fn block(text: &str, indent: usize) -> String {
    let hint = if text.starts_with([' ', '\n']) { "2" } else { "" };
    let (body, chomping) = match text.strip_suffix('\n') {
        None => (text, "-"),
        Some(body) if body.ends_with('\n') => (body, "+"),
        Some(body) => (body, ""),
    };
    let mut printed = format!("|{hint}{chomping}");
    for line in body.split('\n') {
        printed.push('\n');
        printed.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent }));
        printed.push_str(line);
    }
    printed
}

/// Breaks long lines. It matters because spaces that come to lie next to a break are lost.
fn fold(line: &str, place: Place) -> String {
    let (indent, mut column) = match place {
        Place::Key => return line.to_owned(),
        Place::Value { indent, column } => (indent, column),
        Place::Item { indent } => (indent, indent),
    };
    let quote = line.chars().next().filter(|c| matches!(c, '"' | '\''));
    let mut folded = String::with_capacity(line.len());
    for (offset, c) in line.char_indices() {
        let (before, after) = (&line[..offset], &line[offset + c.len_utf8()..]);
        let breaks = c == ' '
            && column > WIDTH
            && !before.ends_with(' ')
            && (quote == Some('"') || !after.starts_with(' '))
            && (quote.is_none() || (before.len() > 1 && after.len() > 1));
        if breaks {
            let guard = if after.starts_with(' ') { "\\" } else { "" };
            _ = write!(folded, "\n{:indent$}{guard}", "");
            column = indent + guard.len();
        } else {
            folded.push(c);
            column += 1;
        }
    }
    folded
}
