//! What of a Secret may be kept, and where else its values go.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::{fmt, mem};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use groundup_catalogue::symbol;
use groundup_manifest::{Node, Object, Scalar, secret};

use crate::{Effect, Program};

/// The keys by whose values Argo CD knows a cluster or a repository.
pub(crate) fn public_keys(secret: &Object) -> &'static [&'static str] {
    match secret.label("argocd.argoproj.io/secret-type") {
        Some("cluster") => &["name", "server"],
        Some("repository" | "repo-creds") => &["url"],
        _ => &[],
    }
}

/// A shorter value, such as `git` or `1`, is everywhere by chance.
const MIN_LENGTH: usize = 4;
/// From this length on, it is no chance that one text lies within another.
const TELLING_LENGTH: usize = 8;
/// The bytes that may be compared. After that, each text is taken for a secret.
const FUEL: usize = 500_000_000;
/// What these hold says what a thing is and where it lies. Findings show it, and roots are found by it.
const ADDRESSES: [&str; 13] = [
    "apiVersion",
    "kind",
    "name",
    "namespace",
    "labels",
    "project",
    "server",
    "path",
    "repoURL",
    "targetRevision",
    "branch",
    "ref",
    "chart",
];

/// The values that a program puts into Secrets.
#[derive(Clone, Default)]
pub(crate) struct Secrets(BTreeSet<String>);

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(secret::HIDDEN)
    }
}

impl Secrets {
    pub(crate) fn add(&mut self, value: &str) {
        let value = secret::expose(value.trim());
        if value.len() >= MIN_LENGTH && !matches!(&*value, "true" | "false") {
            self.0.extend([BASE64_STANDARD.encode(&*value), value.into_owned()]);
        }
    }

    /// Adds the values of `object`, if it is a Secret.
    pub(crate) fn add_those_of(&mut self, object: &Object) {
        let public = public_keys(object);
        for field in ["data", "stringData"].into_iter().filter(|_| object.kind() == "Secret") {
            for (_, value) in object[field].entries().filter(|(key, _)| !public.contains(key)) {
                self.add(value.text());
                let bytes = BASE64_STANDARD.decode(value.text().trim()).ok();
                let decoded = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
                decoded.iter().for_each(|text| self.add(text));
            }
        }
    }

    fn marked_in(&self, node: &Node, fuel: &Cell<usize>) -> Node {
        if let Some(scalar) = node.as_scalar().filter(|_| !node.is_null()) {
            let text = self.marked_text(&scalar.text, fuel).into();
            return Node::scalar(Scalar { text, ..scalar.clone() }, &node.origin);
        }
        let is_a_source = ["ref", "interval", "path"].iter().any(|key| node.get(key).is_some());
        let mut marked = node.clone();
        for item in marked.as_sequence_mut().into_iter().flatten() {
            *item = self.marked_in(item, fuel);
        }
        for (key, value) in node.entries() {
            let is_plain = value.as_scalar().is_some() || matches!(key, "labels" | "ref");
            if !(is_plain && (ADDRESSES.contains(&key) || (key == "url" && is_a_source))) {
                marked.set(&[key], self.marked_in(value, fuel));
            }
        }
        marked
    }

    fn marked_text(&self, text: &str, fuel: &Cell<usize>) -> String {
        if text.len() < MIN_LENGTH || symbol::is_whole(text) || matches!(text, "true" | "false") {
            return text.into();
        }
        let mut places = Vec::new();
        for value in &self.0 {
            fuel.update(|left| left.saturating_sub(text.len() + value.len()));
            let is_a_part =
                text.len() >= TELLING_LENGTH && value.contains(text) && !symbol::is_in(text);
            if is_a_part || fuel.get() == 0 {
                return secret::mark(text, secret::HIDDEN);
            }
            let stands_out = |place: &Range<usize>| {
                place.len() >= TELLING_LENGTH
                    || !(text[..place.start].ends_with(is_in_a_word)
                        || text[place.end..].starts_with(is_in_a_word))
            };
            let found = text.match_indices(value.as_str()).map(|(at, _)| at..at + value.len());
            places.extend(found.filter(|place| stands_out(place) && !symbol::is_in(value)));
        }
        places.sort_by_key(|place| (place.start, Reverse(place.end)));
        let (mut marked, mut done) = (String::new(), 0);
        for Range { start, end } in places {
            if end > done {
                let start = start.max(done);
                marked += &text[done..start];
                marked += &secret::mark(&text[start..end], secret::HIDDEN);
                done = end;
            }
        }
        marked + &text[done..]
    }
}

/// The braces keep the name of a symbol whole.
fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '{')
}

/// Marks each value that any of the `programs` puts into a Secret, wherever else they write it.
pub(crate) fn mark_copies(programs: &mut [Program]) {
    let secrets =
        Secrets(programs.iter_mut().flat_map(|it| mem::take(&mut it.secrets).0).collect());
    if secrets.0.is_empty() {
        return;
    }
    let fuel = Cell::new(FUEL);
    for action in programs.iter_mut().flat_map(|program| &mut program.actions) {
        match &mut action.effect {
            Effect::Create(objects) => {
                for object in objects.iter_mut().filter(|object| object.kind() != "Secret") {
                    object.0 = secrets.marked_in(object, &fuel);
                }
            }
            Effect::Install(release) => release.values = secrets.marked_in(&release.values, &fuel),
            _ => {}
        }
    }
}
