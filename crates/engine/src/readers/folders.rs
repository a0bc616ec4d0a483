//! The folders that a path may stand for, when parts of it are variables or patterns.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobMatcher};
use groundup_manifest::{Tree, path};

/// How substitution and templates mark what they fill in.
const PLACEHOLDERS: [(&str, &str); 3] = [("${", "}"), ("{{", "}}"), ("<<", ">>")];

/// A path or a pattern, and where it may start from.
pub struct Folders {
    /// The folders that the path may start from. The first in which it leads anywhere is meant.
    bases: Vec<String>,
    pattern: Pattern,
}

enum Pattern {
    Literal(String),
    Globs { included: Vec<GlobMatcher>, excluded: Vec<GlobMatcher> },
}

/// Every folder of `tree`, and its top.
pub fn all_folders(tree: &Tree) -> BTreeSet<&str> {
    tree.files().flat_map(|(file, _)| path::folders(file)).chain([""]).collect()
}

/// The top, and each folder from there down to `place`. A source may be published from any of them.
pub fn down_to(place: &str) -> Vec<String> {
    [""].into_iter().chain(path::folders(place)).chain([place]).map(String::from).collect()
}

/// Whether substitution or a template would fill in a part of `text`.
pub fn has_a_placeholder(text: &str) -> bool {
    first_placeholder(text).is_some()
}

/// The text before the first placeholder, within it, and after it.
fn first_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let found = PLACEHOLDERS.into_iter().filter_map(|(open, close)| {
        let (before, rest) = text.split_once(open)?;
        rest.split_once(close).map(|(within, after)| (before, within, after))
    });
    found.min_by_key(|(before, ..)| before.len())
}

/// `written` as a glob, with what `fill` makes of each placeholder.
pub fn as_glob(written: &str, fill: &impl Fn(&str) -> String) -> String {
    match first_placeholder(written) {
        Some((before, within, after)) => {
            globset::escape(before) + &fill(within) + &as_glob(after, fill)
        }
        None => globset::escape(written),
    }
}

impl Folders {
    /// One folder or file.
    pub fn only(place: &str) -> Self {
        Self { bases: vec![String::new()], pattern: Pattern::Literal(place.into()) }
    }

    /// What the path `written` may lead to. A placeholder may stand for anything.
    pub fn of_path(written: &str, bases: Vec<String>) -> Self {
        match has_a_placeholder(written) {
            true => Self::matching(&[as_glob(written, &|_| "*".into())], &[], false, bases),
            false => {
                Self { bases, pattern: Pattern::Literal(written.trim_start_matches('/').into()) }
            }
        }
    }

    /// A `*` stops at a slash only if it is `strict`.
    pub fn matching(
        included: &[String],
        excluded: &[String],
        strict: bool,
        bases: Vec<String>,
    ) -> Self {
        let compile = |pattern: &String| {
            let glob =
                GlobBuilder::new(&path::join("", pattern)?).literal_separator(strict).build();
            glob.ok().map(|glob| glob.compile_matcher())
        };
        let [included, excluded] =
            [included, excluded].map(|patterns| patterns.iter().filter_map(compile).collect());
        Self { bases, pattern: Pattern::Globs { included, excluded } }
    }

    /// Those that there are in `tree`, which has these `folders`.
    pub fn among(&self, tree: &Tree, folders: &BTreeSet<&str>) -> BTreeSet<String> {
        let from = |base: &String| -> BTreeSet<String> {
            match &self.pattern {
                Pattern::Literal(written) => path::join(base, written)
                    .filter(|place| tree.is_folder(place) || tree.file(place).is_some())
                    .into_iter()
                    .collect(),
                Pattern::Globs { included, excluded } => {
                    let is_chosen = |folder: &str| {
                        let matches = |glob: &GlobMatcher| glob.is_match(folder);
                        !folder.is_empty()
                            && included.iter().any(matches)
                            && !excluded.iter().any(matches)
                    };
                    let chosen = folders
                        .iter()
                        .filter(|folder| path::below(base, folder).is_some_and(is_chosen));
                    chosen.map(|folder| (*folder).to_owned()).collect()
                }
            }
        };
        self.bases.iter().map(from).find(|found| !found.is_empty()).unwrap_or_default()
    }
}
