//! Text that knows where each of its lines came from.

use groundup_manifest::{Node, Origin, Style};

#[derive(Default)]
pub(crate) struct Source {
    pub(crate) text: String,
    /// One for each line, up to the last that is not blank.
    origins: Vec<Origin>,
    /// How many lines are complete.
    ended: usize,
}

impl Source {
    /// Lines of a file, from `first` on.
    pub(crate) fn of_lines(text: &str, first: &Origin) -> Self {
        let mut source = Self::default();
        for (line, number) in text.split_inclusive('\n').zip(first.line()..) {
            source.push(line, &first.at_line(number));
        }
        source
    }

    /// A YAML string. Only the lines of a `|` block are lines of its file.
    pub(crate) fn of_string(string: &Node) -> Self {
        let origin = &string.origin;
        if string.as_scalar().is_some_and(|scalar| scalar.style == Style::Literal) {
            return Self::of_lines(string.text(), &origin.at_line(origin.line() + 1));
        }
        let mut source = Self::default();
        source.push(string.text(), origin);
        source
    }

    /// Appends text. A line belongs to whatever wrote its first visible character.
    pub(crate) fn push(&mut self, text: &str, origin: &Origin) {
        for line in text.split_inclusive('\n') {
            let ends = line.ends_with('\n');
            if self.origins.len() == self.ended && (ends || !line.trim().is_empty()) {
                self.origins.push(origin.clone());
            }
            self.ended += usize::from(ends);
        }
        self.text.push_str(text);
    }

    /// Where a line came from, counting from 1.
    pub(crate) fn origin(&self, line: usize) -> Origin {
        let origin = self.origins.get(line.saturating_sub(1)).or(self.origins.last());
        origin.cloned().unwrap_or_default()
    }

    /// Each line with its ending, and where it came from.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (&str, Origin)> {
        self.text.split_inclusive('\n').zip(1..).map(|(text, line)| (text, self.origin(line)))
    }
}
