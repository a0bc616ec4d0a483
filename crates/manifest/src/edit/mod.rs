//! Edits to a YAML text that leave every other byte as it is.
//!
//! Each edit is made twice, to the text and to the tree, and is given up unless the two agree. So it
//! fails, and does no harm, where anchors or an odd layout would make it mean something else.

mod spans;
mod splice;

use std::ops::Range;

use smol_str::SmolStr;

use self::spans::{Shape, Spanned};
use self::splice::Splice;
use crate::{Dialect, Node, Origin, parse};

/// One step of a path into a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// An entry of a map.
    Name(SmolStr),
    /// An item of a list.
    Index(usize),
}

impl Key {
    /// The steps of a path whose keys hold no dot.
    pub fn path(dotted: &str) -> Vec<Self> {
        dotted.split('.').map(Self::from).collect()
    }

    fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Index(_) => None,
        }
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

/// A text of YAML documents, which are counted without the empty ones.
pub struct Editor<'a> {
    text: &'a str,
    spans: Vec<Spanned>,
    /// The documents, with lines from 1 and no file.
    pub documents: Vec<Node>,
}

impl<'a> Editor<'a> {
    /// `None` if the text does not parse, or holds a document that is no map or list.
    pub fn new(text: &'a str) -> Option<Self> {
        let (documents, spans) = (read(text)?, spans::documents(text)?);
        (documents.len() == spans.len()).then_some(Self { text, spans, documents })
    }

    /// The text with `value` at `path`. Keys on the way are added.
    pub fn set(&self, document: usize, path: &[Key], value: &Node) -> Option<String> {
        let splice = splice::set(self.text, self.spans.get(document)?, path, value)?;
        self.checked(splice, |documents| {
            *reach(&mut documents[document], path)? = value.clone();
            Some(())
        })
    }

    /// The text with `item` at the end of the list at `path`, which is added if it is absent.
    pub fn append(&self, document: usize, path: &[Key], item: &Node) -> Option<String> {
        let list = Node::sequence([item.clone()], &item.origin);
        let Some(node) = self.spans.get(document)?.at(path).filter(|it| it.shape == Shape::List)
        else {
            return self
                .set(document, path, &list)
                .filter(|_| self.get(document, path).is_none_or(Node::is_null));
        };
        self.checked(splice::add(self.text, node, &list)?, |documents| {
            reach(&mut documents[document], path)?
                .as_sequence_mut()
                .map(|items| items.push(item.clone()))
        })
    }

    /// The text without the value at `path`, and without what that leaves empty.
    pub fn remove(&self, document: usize, path: &[Key]) -> Option<String> {
        let (key, above) = path.split_last()?;
        let parent = self.spans.get(document)?.at(above)?;
        let position = parent.child(key)?;
        if parent.children.len() == 1 {
            return self.remove(document, above);
        }
        self.checked(splice::remove(self.text, parent, position)?, |documents| {
            let parent = reach(&mut documents[document], above)?;
            match key {
                Key::Name(name) => parent.as_mapping_mut()?.remove(name).map(drop),
                Key::Index(index) => {
                    parent.as_sequence_mut().map(|items| drop(items.remove(*index)))
                }
            }
        })
    }

    /// The text with an item of the block list at `path` put before an earlier one.
    pub fn promote(
        &self,
        document: usize,
        path: &[Key],
        item: usize,
        before: usize,
    ) -> Option<String> {
        let list = self.spans.get(document)?.at(path)?;
        let (moved, at) =
            (splice::lines(self.text, list, item)?, splice::lines(self.text, list, before)?.start);
        let text = promote_lines(self.text, moved, at)?;
        self.agrees(text, |documents| {
            reach(&mut documents[document], path)?
                .as_sequence_mut()
                .map(|it| it[before..=item].rotate_right(1))
        })
    }

    /// The text without a document, and the text of that document with its comments.
    pub fn cut(&self, document: usize) -> Option<(String, String)> {
        let (text, range) = (self.text, &self.spans.get(document)?.range);
        let markers = || {
            text.match_indices("---")
                .map(|(at, _)| at)
                .filter(|&at| at == 0 || text[..at].ends_with('\n'))
        };
        let start = markers().take_while(|&at| at <= range.start).last();
        let end = markers().find(|&at| at >= range.end).unwrap_or(text.len());
        let line_after = |at: usize| text[at..].find('\n').map_or(text.len(), |it| at + it + 1);
        let taken = start.map_or(0..line_after(end), |start| start..end);
        let rest = self.checked((taken, String::new()), |documents| {
            documents.remove(document);
            Some(())
        })?;
        let own = &text[start.map_or(0, line_after).min(range.start)..end];
        Some((rest, own.into()))
            .filter(|_| read(own).is_some_and(|it| it == self.documents[document..=document]))
    }

    /// The text with more documents at its end.
    pub fn extend(&self, more: &str) -> Option<String> {
        let gap = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { "\n" };
        let end = self.text.len();
        self.checked((end..end, format!("{gap}---\n{more}")), |documents| {
            read(more).map(|it| documents.extend(it))
        })
    }

    /// The value at `path`.
    pub fn get(&self, document: usize, path: &[Key]) -> Option<&Node> {
        path.iter().try_fold(self.documents.get(document)?, |node, key| match key {
            Key::Name(name) => node.as_mapping()?.get(name),
            Key::Index(index) => node.items().get(*index),
        })
    }

    /// The first value that `wanted` accepts, by its document and path.
    pub fn find(&self, wanted: &impl Fn(&[Key], &Node) -> bool) -> Option<(usize, Vec<Key>)> {
        fn search(
            node: &Node,
            path: &mut Vec<Key>,
            wanted: &impl Fn(&[Key], &Node) -> bool,
        ) -> bool {
            let items = node.items().iter().enumerate().map(|(index, it)| (Key::Index(index), it));
            wanted(path, node)
                || items.chain(node.entries().map(|(key, it)| (key.into(), it))).any(
                    |(key, child)| {
                        path.push(key);
                        search(child, path, wanted) || path.pop().is_none()
                    },
                )
        }
        let mut path = Vec::new();
        self.documents
            .iter()
            .position(|it| search(it, &mut path, wanted))
            .map(|document| (document, path))
    }

    fn checked(
        &self,
        (range, new): Splice,
        change: impl FnOnce(&mut Vec<Node>) -> Option<()>,
    ) -> Option<String> {
        let new = with_endings_of(self.text, &new);
        self.agrees(
            [self.text.get(..range.start)?, &new, self.text.get(range.end..)?].concat(),
            change,
        )
    }

    fn agrees(
        &self,
        text: String,
        change: impl FnOnce(&mut Vec<Node>) -> Option<()>,
    ) -> Option<String> {
        let mut expected = self.documents.clone();
        change(&mut expected)?;
        let as_json = |documents: &[Node]| documents.iter().map(Node::to_json).collect::<Vec<_>>();
        (as_json(&read(&text)?) == as_json(&expected)).then_some(text)
    }
}

/// `new`, with the line breaks that `text` has.
pub fn with_endings_of(text: &str, new: &str) -> String {
    let new = new.replace("\r\n", "\n");
    if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new }
}

/// `text` with whole lines moved up to the offset `at`, together with the comments above them.
pub fn promote_lines(text: &str, lines: Range<usize>, at: usize) -> Option<String> {
    let with_comments = |start: usize| {
        let above = text[..start]
            .split_inclusive('\n')
            .rev()
            .take_while(|line| line.trim_start().starts_with('#'));
        start - above.map(str::len).sum::<usize>()
    };
    let (at, start) = (with_comments(at), with_comments(lines.start));
    let (passed, moved) = (text.get(at..start)?, &text[start..lines.end]);
    let swapped = match moved.ends_with('\n') {
        true => [moved, passed].concat(),
        false => {
            [moved, &with_endings_of(text, "\n"), passed.trim_end_matches(['\r', '\n'])].concat()
        }
    };
    Some([&text[..at], &swapped, &text[lines.end..]].concat())
}

fn read(text: &str) -> Option<Vec<Node>> {
    parse(text, &Origin::default().at_line(1), Dialect::Kustomize).ok()
}

/// The value at `path`, which is added as null if it is absent.
fn reach<'n>(node: &'n mut Node, path: &[Key]) -> Option<&'n mut Node> {
    path.iter().try_fold(node, |node, key| match key {
        Key::Index(index) => node.as_sequence_mut()?.get_mut(*index),
        Key::Name(name) => {
            let origin = node.origin.clone();
            if node.is_null() {
                *node = Node::empty_mapping(&origin);
            }
            Some(node.as_mapping_mut()?.get_or_insert_with(name, || Node::null(&origin)))
        }
    })
}
