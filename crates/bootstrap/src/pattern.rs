//! Paths and names of which some parts are open.

use groundup_manifest::{Tree, path};

/// The files and folders of `tree` that `pattern` may name, in order. A symbol or a `*` stands for
/// any text within one part of the path.
pub fn fitting(tree: &Tree, pattern: &str) -> Vec<String> {
    let pattern = with_stars(pattern);
    let Some((fixed, _)) = pattern.split_once('*') else {
        let exists = tree.file(&pattern).is_some() || tree.is_folder(&pattern);
        return Vec::from_iter(exists.then_some(pattern));
    };
    let depth = pattern.split('/').count();
    let mut found: Vec<&str> = Vec::new();
    for (file, _) in tree.below(path::parent(fixed)) {
        let Some(start) = path::folders(file).chain([file]).nth(depth - 1) else { continue };
        let fits = || pattern.split('/').zip(start.split('/')).all(|(a, b)| matches(a, b));
        if found.last() != Some(&start) && fits() {
            found.push(start);
        }
    }
    found.into_iter().map(String::from).collect()
}

/// Whether `text` fits `pattern`, in which `*` stands for any text.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, open)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = open.rsplit_once('*').unwrap_or(("", open));
    let between = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let found = between.and_then(|between| {
        middle.split('*').try_fold(between, |rest, part| Some(rest.split_once(part)?.1))
    });
    found.is_some()
}

/// `text`, with a `*` for each symbol.
pub(crate) fn with_stars(text: &str) -> String {
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default();
    let rest = parts.flat_map(|part| ["*", part.split_once('}').map_or("", |(_, after)| after)]);
    [start].into_iter().chain(rest).collect()
}
