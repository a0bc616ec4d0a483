//! Where each line of a rendered text was written.
//!
//! A rendered text gets a range of line numbers that no file reaches. So it can be parsed, or followed
//! as a script, like any run of lines, and the numbers are traded for real places at the end.

use std::cell::RefCell;

use groundup_manifest::{Dialect, Node, Origin, Scalar, Style, Value, parse, to_yaml};

const FIRST_RENDERED: u32 = 1 << 30;

/// The real place of each rendered line.
#[derive(Default)]
pub(super) struct Lines(RefCell<Vec<Origin>>);

impl Lines {
    pub(super) fn real(&self, origin: &Origin) -> Origin {
        let Some(index) = origin.line().checked_sub(FIRST_RENDERED) else { return origin.clone() };
        self.0.borrow().get(index as usize).cloned().unwrap_or_else(|| origin.at_line(1))
    }

    /// Moves `node`, and all below it, to real places.
    pub(super) fn settle(&self, node: &mut Node) {
        let first = node.first_line().filter(|first| first.line() >= FIRST_RENDERED);
        node.origin = self.real(&node.origin);
        let promised = node.first_line();
        if let (Some(first), Some(promised), Value::Scalar(scalar)) =
            (first, promised, &mut node.value)
        {
            let follows =
                |(_, below)| self.real(&below_by(&first, below)) == below_by(&promised, below);
            if !scalar.text.lines().zip(0..).all(follows) {
                scalar.style = Style::Quoted;
            }
        }
        node.as_sequence_mut().into_iter().flatten().for_each(|item| self.settle(item));
        if let Some(mapping) = node.as_mapping_mut() {
            mapping.iter_mut().for_each(|(_, value)| self.settle(value));
        }
    }

    /// `node` as YAML, in which each line keeps the place of its value.
    pub(super) fn to_yaml(&self, node: &Node) -> Node {
        fn pair(printed: &Node, node: &Node, origins: &mut [Origin]) {
            let line = printed.origin.line() as usize;
            if let Some(origin) = origins.get_mut(line.saturating_sub(1)) {
                *origin = node.origin.clone();
            }
            if printed.first_line().is_some() {
                let rest = origins.iter_mut().skip(line).zip(printed.text().lines().zip(0..));
                rest.for_each(|(origin, (_, below))| *origin = line_of(node, below));
            }
            for (printed, node) in children(printed).zip(children(node)) {
                pair(printed, node, origins);
            }
        }
        let text = to_yaml(node);
        let mut origins = vec![node.origin.clone(); text.lines().count()];
        let printed = parse(&text, &Origin::default().at_line(1), Dialect::Kubectl);
        printed.iter().flatten().for_each(|printed| pair(printed, node, &mut origins));
        self.string(Text { text, origins, ended: 0 }, &node.origin)
    }

    /// The string that was written to `text`. One of a single line is placed at `origin`.
    pub(super) fn string(&self, text: Text, origin: &Origin) -> Node {
        if !text.text.contains('\n') {
            return Node::string(text.text, origin);
        }
        let origins: Vec<Origin> = text.origins.iter().map(|line| self.real(line)).collect();
        let mut table = self.0.borrow_mut();
        let first = origins.first().unwrap_or(origin).at_line(FIRST_RENDERED + table.len() as u32);
        table.extend(origins);
        verbatim(&text.text, &first)
    }
}

/// A text that is being rendered.
#[derive(Default)]
pub(super) struct Text {
    text: String,
    origins: Vec<Origin>,
    /// How many lines are complete.
    ended: usize,
}

impl Text {
    /// Appends `piece`. A line belongs to whatever wrote its first visible character.
    pub(super) fn push(&mut self, piece: &str, origin: &Origin) {
        self.push_lines(piece, |_| origin.clone());
    }

    pub(super) fn push_string(&mut self, string: &Node) {
        self.push_part(string.text(), string, 0);
    }

    /// Appends `piece`, which starts `below` lines into `string`.
    pub(super) fn push_part(&mut self, piece: &str, string: &Node, below: u32) {
        self.push_lines(piece, |line| line_of(string, below + line));
    }

    fn push_lines(&mut self, piece: &str, place: impl Fn(u32) -> Origin) {
        for (line, number) in piece.split_inclusive('\n').zip(0..) {
            let ends = line.ends_with('\n');
            if self.origins.len() == self.ended && (ends || !line.trim().is_empty()) {
                self.origins.push(place(number));
            }
            self.ended += usize::from(ends);
        }
        self.text.push_str(piece);
    }
}

/// A string whose lines are those from `first` on.
pub(super) fn verbatim(text: &str, first: &Origin) -> Node {
    Node::scalar(Scalar { style: Style::Verbatim, ..Scalar::string(text) }, first)
}

/// `string` with another text, which has the same lines.
pub(super) fn rewritten(string: &Node, text: &str) -> Node {
    match string.first_line() {
        Some(first) => verbatim(text, &first),
        None => Node::string(text, &string.origin),
    }
}

fn line_of(string: &Node, below: u32) -> Origin {
    string.first_line().map_or_else(|| string.origin.clone(), |first| below_by(&first, below))
}

fn below_by(first: &Origin, lines: u32) -> Origin {
    first.at_line(first.line().saturating_add(lines))
}

/// The items of a list, or the values of a map.
pub(super) fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(node.entries().map(|(_, value)| value))
}
