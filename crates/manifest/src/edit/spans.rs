//! Where each value of a YAML text begins and ends.

use std::ops::Range;

use granit_parser::{Event, Parser, Span, StrInput};

use super::Key;

pub(super) struct Spanned {
    pub range: Range<usize>,
    /// The items of a list, or the values of a map.
    pub children: Vec<Child>,
    pub shape: Shape,
    pub is_flow: bool,
}

pub(super) struct Child {
    pub key: Key,
    /// Where its key starts, or else its value.
    pub start: usize,
    pub value: Spanned,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Map,
    List,
    Leaf,
}

impl Spanned {
    pub(super) fn child(&self, key: &Key) -> Option<usize> {
        self.children.iter().position(|child| child.key == *key)
    }

    pub(super) fn at(&self, path: &[Key]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| Some(&node.children[node.child(key)?].value))
    }
}

/// The documents that are not empty. `text` is known to parse, and so is not nested too deep.
pub(super) fn documents(text: &str) -> Option<Vec<Spanned>> {
    let options =
        granit_parser::options! { block_scalar_eof_without_line_feed: true, emit_comments: false };
    let mut reader = Reader { events: Parser::new_from_str_with_options(text, options), text };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Some(documents),
            (event, span) if event.is_node() => {
                documents.extend(
                    Some(reader.node(&event, span, 0)?).filter(|it| it.shape != Shape::Leaf),
                );
            }
            _ => {}
        }
    }
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    text: &'a str,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<(Event<'a>, Span)> {
        self.events.next_event()?.ok()
    }

    /// A value that is left out is placed at `after`.
    fn node(&mut self, event: &Event, span: Span, after: usize) -> Option<Spanned> {
        let range = span.byte_range()?;
        let shape = match event {
            Event::MappingStart { .. } => Shape::Map,
            Event::SequenceStart { .. } => Shape::List,
            _ => {
                let is_absent = matches!(
                    event,
                    Event::Scalar {
                        style: granit_parser::ScalarStyle::Plain { implicit: true, .. },
                        ..
                    }
                );
                let range = if is_absent {
                    after..after
                } else {
                    range.start..range.start + self.text[range].trim_end().len()
                };
                return Some(Spanned {
                    range,
                    children: Vec::new(),
                    shape: Shape::Leaf,
                    is_flow: false,
                });
            }
        };
        let is_flow = self.text[range.clone()].starts_with(['{', '[']);
        let mut children: Vec<Child> = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. } | Event::SequenceEnd { .. }) {
                let end = if is_flow {
                    span.byte_range()?.start + 1
                } else {
                    children.last()?.value.range.end
                };
                let start = if is_flow || shape == Shape::List {
                    range.start
                } else {
                    children.first()?.start
                };
                return Some(Spanned { range: start..end, children, shape, is_flow });
            }
            let first = self.node(&event, span, range.start)?;
            children.push(match (&event, shape) {
                (_, Shape::List) => Child {
                    key: Key::Index(children.len()),
                    start: first.range.start,
                    value: first,
                },
                (Event::Scalar { value: name, .. }, _) => {
                    let (event, span) = self.next()?;
                    let value = self.node(&event, span, first.range.end + 1)?;
                    Child { key: Key::from(&**name), start: first.range.start, value }
                }
                _ => return None,
            });
        }
    }
}
