//! Inputs that are nearly right, for property tests.

use groundup_manifest::{Dialect, Node, Origin, parse, to_yaml};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// What means something to one of our parsers, or has an odd width in bytes.
const FRAGMENTS: &[&str] = &[
    "",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "é",
    "🚀",
    "İ",
    "\u{FEFF}",
    "\u{85}",
    "\0",
    ".",
    "..",
    "/",
    "//",
    ",",
    ":",
    ": ",
    "-",
    "- ",
    "--",
    "=",
    "!",
    "!=",
    "*",
    "?",
    "~",
    "~1",
    "#",
    " #",
    "@",
    "%",
    "|",
    ">",
    "\\",
    "'",
    "\"",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "{{",
    "}}",
    "{%",
    "%}",
    "<<",
    ">>",
    "$",
    "${",
    "${A}",
    "$(",
    "&a ",
    "*a",
    "*a:",
    "!!int ",
    "\n---\n",
    "0",
    "-1",
    "99999999999999999999",
    "18446744073709551615",
];
/// A list of a value of every type, and of the edges of some.
const ODD_VALUES: &str = r#"[null, true, 0, -1, 1.5, .nan, 9223372036854775807, -9223372036854775808,
    "", " ", é, "${A}", "ENC[AES256_GCM,data:a]", "a\nb", /, .., "*", 9999999999999h, [], {}, [[]], [null], [{}],
    {a: null}, {name: ""}, {$patch: delete}]"#;

/// The same `cases` on each run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` is set.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// One of `samples`, with a few slips of the keyboard or with none.
pub fn garbled(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    let slipped = |(text, slips): (&str, Vec<Mutation>)| {
        slips.iter().fold(text.to_owned(), |text, slip| slip.in_text(&text))
    };
    (select(samples), vec(mutation(), 0..4)).prop_map(slipped)
}

/// One small change, which can be made to any text.
#[derive(Clone, Debug)]
pub struct Mutation {
    sort: u8,
    at: Index,
    other: Index,
}

/// Any [`Mutation`].
pub fn mutation() -> impl Strategy<Value = Mutation> {
    (0..6_u8, any::<[Index; 2]>()).prop_map(|(sort, [at, other])| Mutation { sort, at, other })
}

impl Mutation {
    /// `text` with a fragment put in, or a few characters cut or repeated.
    pub fn in_text(&self, text: &str) -> String {
        let places: Vec<usize> =
            text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let first = self.at.index(places.len());
        let last = (first + 1 + self.other.index(6)).min(places.len() - 1);
        let (start, end) = (places[first], places[last]);
        match self.sort {
            0 => [&text[..start], &text[end..]].concat(),
            1 => [&text[..end], &text[start..]].concat(),
            2 => [&text[..start], *self.other.get(FRAGMENTS), &text[end..]].concat(),
            _ => [&text[..start], *self.other.get(FRAGMENTS), &text[start..]].concat(),
        }
    }

    /// `text` with one value changed, so that it still parses and the change gets further. If it is
    /// no YAML, as [`Self::in_text`].
    pub fn in_yaml(&self, text: &str) -> String {
        let mut documents = read(text);
        let mut values = Vec::new();
        documents.iter_mut().for_each(|it| visit(it, &mut |node| values.push(node.clone())));
        if values.is_empty() {
            return self.in_text(text);
        }
        let chosen = self.at.index(values.len());
        let new = match (self.sort, values[chosen].as_str()) {
            (0, _) => self.other.get(&values).clone(),
            (2.., Some(text)) => {
                let slip = Self { sort: self.sort - 2, at: self.other, other: self.at };
                Node::string(slip.in_text(text), &Origin::default())
            }
            _ => self.other.get(read(ODD_VALUES)[0].items()).clone(),
        };
        let mut positions = 0..;
        let mut replace = |node: &mut Node| {
            if positions.next() == Some(chosen) {
                *node = new.clone();
            }
        };
        documents.iter_mut().for_each(|it| visit(it, &mut replace));
        documents.iter().map(to_yaml).collect::<Vec<_>>().join("---\n")
    }
}

fn read(text: &str) -> Vec<Node> {
    parse(text, &Origin::default(), Dialect::Kustomize).unwrap_or_default()
}

/// Children come first, so that a replaced value is not walked.
fn visit(node: &mut Node, act: &mut impl FnMut(&mut Node)) {
    if let Some(items) = node.as_sequence_mut() {
        items.iter_mut().for_each(|item| visit(item, act));
    } else if let Some(mapping) = node.as_mapping_mut() {
        mapping.iter_mut().for_each(|(_, value)| visit(value, act));
    }
    act(node);
}
