//! Values from Secrets on their way through a render. helm gets them as they are, since a chart may
//! test them, so they are marked again in what it prints.

use std::collections::HashSet;

use groundup_manifest::secret::{self, HIDDEN};
use groundup_manifest::{Node, Scalar};
use regex::Captures;

use crate::Release;
use crate::chart::Chart;

/// A chart may encode, cut or join a value, so it is not looked for. Instead, a word is public only
/// if the chart or a plain value spells it.
pub(crate) struct Marker {
    public_words: HashSet<String>,
    /// Each value that has a word of its own, and its mark. The longest is first.
    values: Vec<(String, String)>,
}

impl Marker {
    /// Unset if nothing that the release is rendered with comes from a Secret.
    pub(crate) fn of(chart: &Chart, release: &Release) -> Option<Self> {
        if !release.has_marks() {
            return None;
        }
        let mut inputs = vec![release.name, release.namespace];
        texts(release.values, &mut inputs);
        let files = chart.files.files().filter_map(|(_, file)| file.text().ok());
        // Within a mark there is no word of its value.
        let public = files.chain(inputs.iter().copied()).chain(["Helm true false null"]);
        let public_words = public.flat_map(words).map(str::to_lowercase).collect();
        let mut marker = Self { public_words, values: Vec::new() };
        for input in inputs.into_iter().filter(|input| secret::is_in(input)) {
            let value = secret::expose(input);
            if !words(&value).all(|word| marker.is_public(word)) {
                marker.values.push((value.into_owned(), input.into()));
            }
        }
        marker.values.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        Some(marker)
    }

    pub(crate) fn node(&self, node: &Node) -> Node {
        node.map_text(&|key| self.text(key).into(), &|scalar| Scalar {
            text: self.text(&scalar.text).into(),
            ..scalar.clone()
        })
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let is_private = |word: &str| !self.is_public(word);
        if !words(text).any(is_private) {
            return text.into();
        }
        // A value that is copied whole keeps its label.
        for (value, mark) in &self.values {
            if let Some((before, after)) = text.split_once(value) {
                return [&self.text(before), mark, &self.text(after)].map(String::as_str).concat();
            }
        }
        let marked = regex!(r"[\p{Alphabetic}\p{N}]+").replace_all(text, |word: &Captures| {
            if is_private(&word[0]) { secret::mark(&word[0], HIDDEN) } else { word[0].into() }
        });
        marked.into_owned()
    }

    fn is_public(&self, word: &str) -> bool {
        self.public_words.contains(&word.to_lowercase())
    }
}

impl Release<'_> {
    pub(crate) fn has_marks(&self) -> bool {
        self.values.has_marks() || secret::is_in(self.name) || secret::is_in(self.namespace)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Every key and scalar.
fn texts<'a>(node: &'a Node, found: &mut Vec<&'a str>) {
    found.extend(node.as_str());
    node.items().iter().for_each(|item| texts(item, found));
    for (key, value) in node.entries() {
        found.push(key);
        texts(value, found);
    }
}
