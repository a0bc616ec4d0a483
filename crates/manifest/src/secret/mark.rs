//! Marks, and the table of what they stand for.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

/// A mark lies between two of the characters that Unicode reserves for a program's own use.
pub(crate) const OPEN: char = '\u{FDD0}';
const CLOSE: char = '\u{FDD1}';

struct Entry {
    value: String,
    label: String,
}

/// It only grows, like a table of interned strings, so a mark means the same everywhere.
static TABLE: RwLock<BTreeMap<String, Entry>> = RwLock::new(BTreeMap::new());
/// Being random, it keeps a mark from telling anything of its value, and a file from forging one.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// What stands for `value`, and is printed as `label`. The empty value stands for itself.
pub fn mark(value: &str, label: &str) -> String {
    if value.is_empty() {
        return String::new();
    }
    let (value, label) = (expose(value).into_owned(), labelled(label).into_owned());
    // The label leads, so that text sorts alike in every run.
    let name: String = label.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    let hash = HASHER.hash_one((&value, &label));
    let mark = format!("{OPEN}{}{hash:016x}{CLOSE}", name.to_ascii_lowercase());
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    table.insert(mark.clone(), Entry { value, label });
    mark
}

/// Whether `text` holds a mark.
#[inline]
pub fn is_in(text: &str) -> bool {
    !text.is_ascii() && text.contains(OPEN)
}

/// `text` with the value of each mark in its place. The result must reach no message.
#[inline]
pub fn expose(text: &str) -> Cow<'_, str> {
    if is_in(text) { replaced(text, |entry| &entry.value) } else { text.into() }
}

/// Whether the two have the same value, however each is marked.
#[inline]
pub fn same(a: &str, b: &str) -> bool {
    a == b || ((is_in(a) || is_in(b)) && expose(a) == expose(b))
}

/// The order of the two values.
pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    expose(a).cmp(&expose(b))
}

/// What `function` makes of the value of `text`, marked wherever it may come from a mark.
pub fn map(text: &str, function: impl Fn(&str) -> String) -> String {
    let with_marks = function(text);
    if !is_in(text) {
        return with_marks;
    }
    let value = function(&expose(text));
    if expose(&with_marks) == value { with_marks } else { mark(&value, text) }
}

/// `text` with the label of each mark in its place.
pub fn labelled(text: &str) -> Cow<'_, str> {
    if is_in(text) { replaced(text, |entry| &entry.label) } else { text.into() }
}

/// Each mark in `text`.
pub(super) fn marks(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(CLOSE).filter_map(|piece| Some(&piece[piece.rfind(OPEN)?..]))
}

fn replaced(text: &str, replacement: impl Fn(&Entry) -> &str) -> Cow<'_, str> {
    let (table, mut result) = (table(), String::with_capacity(text.len()));
    for piece in text.split_inclusive(CLOSE) {
        let (before, mark) = piece.split_at(piece.rfind(OPEN).unwrap_or(piece.len()));
        result.extend([before, table.get(mark).map_or(mark, &replacement)]);
    }
    if result == text { text.into() } else { result.into() }
}

fn table() -> RwLockReadGuard<'static, BTreeMap<String, Entry>> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner)
}
