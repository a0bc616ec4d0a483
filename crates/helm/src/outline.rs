//! The shape of a template, read from its indentation alone: it is not YAML until it is rendered.

/// The key of an item in a list.
pub(crate) const ITEM: &str = "-";
/// The key of a document.
pub(crate) const DOCUMENT: &str = "---";

/// All the branches of a template at once, so a key may repeat.
pub(crate) struct Outline(Vec<Entry>);

/// A document, an item or a key.
pub(crate) struct Entry {
    pub(crate) line: u32,
    key: String,
    /// The rest of the line, without quotes.
    pub(crate) value: String,
    children: Vec<usize>,
}

impl Outline {
    pub(crate) fn read(template: &str) -> Self {
        let mut outline = Self(vec![Entry::new(1, "", "")]);
        // The entries that may yet get children, with their depths.
        let mut open = Vec::new();
        for (line, text) in (1..).zip(template.lines()) {
            if text.starts_with(DOCUMENT) {
                open.clear();
            }
            let mut rest = text.trim();
            let mut add = |rest: &str, is_item: bool, key, value| {
                // An item may stand in the column of its key, so it lies half a column deeper.
                let column = text.trim_end().len() - rest.len();
                let depth = 1 + 2 * column + usize::from(is_item);
                if open.is_empty() {
                    outline.add(&mut open, 0, Entry::new(line, DOCUMENT, ""));
                }
                outline.add(&mut open, depth, Entry::new(line, key, value));
            };
            while let Some(item) = rest.strip_prefix("- ").map(str::trim_start) {
                add(rest, true, ITEM, if key_and_value(item).is_some() { "" } else { item });
                rest = item;
            }
            if let Some((key, value)) = key_and_value(rest) {
                add(rest, false, key, value);
            }
        }
        outline
    }

    pub(crate) fn root(&self) -> &Entry {
        &self.0[0]
    }

    /// The entries directly under `parent` that have this key.
    pub(crate) fn children(&self, parent: &Entry, key: &str) -> Vec<&Entry> {
        parent.children.iter().map(|&index| &self.0[index]).filter(|e| e.key == key).collect()
    }

    fn add(&mut self, open: &mut Vec<(usize, usize)>, depth: usize, entry: Entry) {
        while open.pop_if(|(open_depth, _)| *open_depth >= depth).is_some() {}
        let (parent, index) = (open.last().map_or(0, |&(_, parent)| parent), self.0.len());
        self.0[parent].children.push(index);
        self.0.push(entry);
        open.push((depth, index));
    }
}

impl Entry {
    fn new(line: u32, key: &str, value: &str) -> Self {
        let value = value.split(" #").next().unwrap_or_default();
        let unquoted = |text: &str| text.trim().trim_matches(['"', '\'']).to_owned();
        Self { line, key: unquoted(key), value: unquoted(value), children: Vec::new() }
    }
}

fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
    (!key.starts_with(['#', '{'])).then_some((key, value))
}
