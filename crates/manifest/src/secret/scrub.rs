//! Finding values in what a server or another program says, which knows nothing of marks.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::echo::without_echoes;
use super::mark::{labelled, marks};
use super::{HIDDEN, expose, is_in};
use crate::{Dialect, Node, Origin, parse};

/// A shorter value is part of many words by chance, so it counts only where it stands alone.
const LONG: usize = 6;
/// A number or a boolean that is shorter is in most messages, so it counts only in quotes or names.
const TELLING: usize = 4;

/// Replaces the values that it has been given, in any spelling that a server gives them.
#[derive(Clone, Debug, Default)]
pub struct Scrubber {
    /// Each spelling, and what to print for it.
    spellings: BTreeSet<(String, String)>,
    /// The values that are numbers, which a server spells in its own way.
    numbers: Vec<f64>,
    names: BTreeSet<String>,
}

impl Scrubber {
    /// Hides the value of each mark in `node`.
    pub fn add_marks(&mut self, node: &Node) {
        node.as_scalar().into_iter().for_each(|scalar| self.add_marked(&scalar.text));
        node.items().iter().for_each(|item| self.add_marks(item));
        for (key, value) in node.entries() {
            self.add_marked(key);
            self.add_marks(value);
        }
    }

    /// Hides the value of each mark in `text`, and the words that those are part of.
    pub fn add_marked(&mut self, text: &str) {
        let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        for marked in marks(text).chain(words.filter(|word| is_in(word))) {
            self.add(&expose(marked), &labelled(marked));
        }
    }

    /// Hides `value`, which has no mark.
    pub fn add_value(&mut self, value: &str) {
        self.add(value, HIDDEN);
        // Put into a manifest as text, it may read as a map, whose keys a server then names.
        for document in parse(value, &Origin::default(), Dialect::Kubectl).unwrap_or_default() {
            for (key, _) in document.entries().filter(|(key, _)| key.len() >= LONG) {
                self.add_spellings(key, HIDDEN);
            }
        }
    }

    /// Leaves a name alone, even if a value is the same or a part of it. A marked one is no such name.
    pub fn keep_name(&mut self, name: &str) {
        if !name.is_empty() && !is_in(name) {
            self.names.insert(name.into());
        }
    }

    /// `message`, with the label of each value in its place.
    pub fn scrub(&self, message: &str) -> String {
        let mut present: Vec<(&str, &str)> = Vec::new();
        let spellings = self.spellings.iter().filter(|(value, _)| message.contains(value));
        present.extend(spellings.map(|(value, label)| (value.as_str(), label.as_str())));
        if present.is_empty() && self.numbers.is_empty() {
            return message.into();
        }
        let names = self.names.iter().filter(|name| message.contains(*name));
        present.extend(names.map(|name| (name.as_str(), name.as_str())));
        // The longest wins, and of equals a name, and then the label that says most.
        present.sort_by_key(|&(text, label)| {
            (std::cmp::Reverse(text.len()), text != label, label == HIDDEN)
        });

        let (mut scrubbed, mut at) = (String::new(), 0);
        while let Some(next) = message[at..].chars().next() {
            let (before, rest) = message.split_at(at);
            let found = present.iter().copied().find(|&(text, label)| {
                let is_name = text == label;
                rest.strip_prefix(text).is_some_and(|after| counts(before, text, after, is_name))
            });
            let (text, label) = found
                .or_else(|| Some((self.number_at(before, rest)?, HIDDEN)))
                .unwrap_or((&rest[..next.len_utf8()], &rest[..next.len_utf8()]));
            scrubbed.push_str(label);
            at += text.len();
        }
        scrubbed
    }

    /// The same for the refusal of an object that holds a value. Whatever the server quotes of it
    /// is hidden too, since a template or the server may have changed the value past recognition.
    pub fn scrub_refusal(&self, message: &str) -> String {
        let has_a_label = |echo: &str| {
            let inner = echo.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(echo);
            let is_known = |(value, label): &(String, String)| value == inner && label != HIDDEN;
            self.spellings.iter().any(is_known) && self.scrub(echo) != echo
        };
        self.scrub(&without_echoes(message, has_a_label))
    }

    fn add(&mut self, value: &str, label: &str) {
        let decoded = BASE64_STANDARD.decode(value.replace('\n', "")).ok();
        let decoded = decoded.and_then(|bytes| String::from_utf8(bytes).ok());
        self.add_spellings(&BASE64_STANDARD.encode(value), label);
        for value in [value.to_owned()].into_iter().chain(decoded) {
            self.add_spellings(&value, label);
            // Put into a manifest as text, it may read as a number, a list or a map.
            let documents = parse(&value, &Origin::default(), Dialect::Kubectl).unwrap_or_default();
            for leaf in documents.iter().flat_map(Node::leaves) {
                let is_telling = leaf.text().len() >= TELLING;
                self.numbers.extend(leaf.to_json().as_f64().filter(|_| is_telling));
                if leaf.text().len() >= LONG {
                    self.add_spellings(leaf.text(), label);
                }
            }
        }
    }

    fn add_spellings(&mut self, value: &str, label: &str) {
        let json = serde_json::Value::from(value).to_string();
        let on_one_line = value.split_whitespace().collect::<Vec<_>>().join(" ");
        let escaped = [json[1..json.len() - 1].to_owned(), value.escape_debug().to_string()];
        let spellings = escaped.into_iter().chain([on_one_line, value.into()]);
        let spellings = spellings.filter(|spelling| !spelling.trim().is_empty());
        self.spellings.extend(spellings.map(|spelling| (spelling, label.into())));
    }

    /// The number that `rest` starts with, if it is one of the values.
    fn number_at<'t>(&self, before: &str, rest: &'t str) -> Option<&'t str> {
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && !".+-".contains(c)).next()?;
        let word = word.trim_end_matches('.');
        let starts_a_word = !before.ends_with(char::is_alphanumeric);
        (starts_a_word && self.numbers.contains(&word.parse().ok()?)).then_some(word)
    }
}

/// Whether `text`, between `before` and `after`, is the value or name and no accident.
fn counts(before: &str, text: &str, after: &str, is_name: bool) -> bool {
    let stands_alone =
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
    let is_common = matches!(text, "true" | "false")
        || (text.len() < TELLING && text.bytes().all(|byte| byte.is_ascii_digit()));
    match () {
        () if is_name => stands_alone,
        () if is_common => stands_alone && before.ends_with(['"', '\'', '-']),
        () => stands_alone || text.len() >= LONG,
    }
}
