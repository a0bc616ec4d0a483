//! Finds the YAML in texts that are not YAML: templates, Nix and shell commands.

use groundup_manifest::{Dialect, Node, Origin, parse};

use super::keys::may_hold_settings;

/// How an action opens and closes in Go templates, Jinja and Terraform's templates.
const ACTIONS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("%{", "}")];

/// A part of a text that may hold settings.
pub(super) enum Piece {
    Yaml(Vec<Node>),
    /// A line in another language, with the lines that are indented below it.
    Other(String),
}

/// The maps and lists that `text` consists of, if need be with a template's actions masked.
pub(super) fn yaml(text: &str, origin: &Origin) -> Option<Vec<Node>> {
    let structured = |text: &str| {
        let documents = parse(text, origin, Dialect::Kubectl).ok()?;
        documents.iter().all(|document| document.as_scalar().is_none()).then_some(documents)
    };
    structured(text).or_else(|| structured(&ACTIONS.into_iter().fold(text.into(), masked)))
}

/// The heredocs and the indented blocks of `text` that may hold settings.
pub(super) fn pieces(text: &str, origin: &Origin) -> Vec<Piece> {
    let lines: Vec<&str> = text.lines().collect();
    let (mut pieces, mut rest) = (Vec::new(), lines.as_slice());
    while let [line, below @ ..] = rest {
        let parsed = |lines: &[&str]| {
            let text = Some(lines.join("\n")).filter(|text| may_hold_settings(text))?;
            Some((yaml(&text, origin)?, lines.len()))
        };
        let mut taken = 1;
        if line.trim_start().starts_with('#') {
            // A comment.
        } else if let Some((documents, length)) = heredoc(line, below).and_then(parsed) {
            pieces.extend([Piece::Other((*line).into()), Piece::Yaml(documents)]);
            taken += length;
        } else if may_hold_settings(line) {
            let block = &rest[..=block_length(line, below)];
            match parsed(block) {
                Some((documents, length)) => {
                    pieces.push(Piece::Yaml(documents));
                    taken = length;
                }
                None => pieces.push(Piece::Other(block.join("\n"))),
            }
        }
        rest = &rest[taken..];
    }
    pieces
}

/// The body of the heredoc, or of Nix's `''` string, that `line` opens.
fn heredoc<'l, 't>(line: &str, below: &'l [&'t str]) -> Option<&'l [&'t str]> {
    let end = match line.rsplit_once("<<") {
        Some((_, word)) => word.trim_matches(['-', ' ', '\'', '"']),
        None => line.trim_end().ends_with("''").then_some("''")?,
    };
    Some(&below[..below.iter().position(|line| line.trim_start().starts_with(end))?])
}

/// How many of the lines `below` belong to `line`. A list need not be indented below its key.
fn block_length(line: &str, below: &[&str]) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_within = |next: &str| {
        let is_item = line.ends_with(':') && next.trim_start().starts_with("- ");
        next.trim().is_empty() || indent(next) + usize::from(is_item) > indent(line)
    };
    below.iter().take_while(|next| is_within(next)).count()
}

/// `text` with each action as an unknown value, or left out if it has a line to itself.
fn masked(text: String, (open, close): (&str, &str)) -> String {
    if !text.contains(open) {
        return text;
    }
    let (mut masked, mut rest) = (String::new(), text.as_str());
    while let Some((before, action)) = rest.split_once(open)
        && let Some((_, after)) = action.split_once(close)
    {
        masked.push_str(before);
        let starts_line =
            masked.trim_end_matches(' ').chars().next_back().is_none_or(|c| c == '\n');
        let ends_line =
            after.trim_start_matches([' ', '\r']).chars().next().is_none_or(|c| c == '\n');
        if !(starts_line && ends_line) {
            masked.push_str("${template}");
        }
        rest = after;
    }
    masked + rest
}
