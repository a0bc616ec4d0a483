//! Lines for the output of Jsonnet. The library's values have none, so each is placed where its
//! text is spelled in the file.

use std::collections::HashMap;

use groundup_manifest::{Dialect, Error, File, Node, parse};
use rsjsonnet_lang::arena::Arena;
use rsjsonnet_lang::interner::StrInterner;
use rsjsonnet_lang::lexer::Lexer;
use rsjsonnet_lang::span::SpanManager;
use rsjsonnet_lang::token::TokenKind;

use crate::Failure;

/// The lines, in order, on which each word is written.
type Lines = HashMap<String, Vec<u32>>;

/// The values that `file` evaluated to: the items of an array, or else the one value.
///
/// An object lies at the first line that spells its name, or else its kind. A string in it lies at
/// the nearest line that spells the same.
pub fn jsonnet_output(json: &str, file: &File) -> Result<Vec<Node>, Failure> {
    let values = parse(json, file.origin(), Dialect::Kubectl)
        .map_err(|error| Failure::Unsupported(Error::new(file.origin(), error.message)))?;
    let mut values = match values.first().and_then(Node::as_sequence) {
        Some(items) => items.to_vec(),
        None => values,
    };
    values.retain(|value| !value.is_null());
    let [strings, names] = words(file.text().unwrap_or_default());
    for value in &mut values {
        let (name, kind) = (value.at("metadata.name").text(), value["kind"].text());
        let spelled = strings.get(name).or(names.get(name)).or(strings.get(kind));
        let own = spelled.map_or(1, |lines| lines[0]);
        value.relocate(&|node| {
            let lines = node.as_str().and_then(|text| strings.get(text));
            file.origin().at_line(lines.map_or(own, |lines| nearest(lines, own)))
        });
    }
    Ok(values)
}

fn nearest(lines: &[u32], to: u32) -> u32 {
    let after = lines.partition_point(|&line| line < to);
    let around = lines.iter().skip(after.saturating_sub(1)).take(2).copied();
    around.min_by_key(|line| line.abs_diff(to)).unwrap_or(to)
}

/// The string literals of `text`, and its identifiers.
fn words(text: &str) -> [Lines; 2] {
    let (arena, interner, mut spans) = (Arena::new(), StrInterner::new(), SpanManager::new());
    let (context, _) = spans.insert_source_context(text.len());
    let lexer = Lexer::new(&arena, &arena, &interner, &mut spans, context, text.as_bytes());
    let newlines: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let [mut strings, mut names] = [Lines::new(), Lines::new()];
    for token in lexer.lex_to_eof(false).unwrap_or_default() {
        let (lines, word) = match token.kind {
            TokenKind::String(word) | TokenKind::TextBlock(word) => (&mut strings, word),
            TokenKind::Ident(word) => (&mut names, word.value()),
            _ => continue,
        };
        let (_, start, _) = spans.get_span(token.span);
        let line = newlines.partition_point(|&newline| newline < start) + 1;
        lines.entry(word.into()).or_default().push(line as u32);
    }
    [strings, names]
}
