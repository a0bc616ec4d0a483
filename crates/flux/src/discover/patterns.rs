//! What the unknown values of a path such as `clusters/${env}` may stand for.

use std::collections::BTreeSet;

use groundup_manifest::{Tree, path};

/// More fits than this say nothing of which clusters there are.
pub(super) const MAX_FITS: usize = 1000;

/// A file or folder that fits, with each unknown value, as it is written, and what it stands for.
pub(super) struct Fit<'a> {
    pub place: &'a str,
    values: Vec<(String, &'a str)>,
}

impl Fit<'_> {
    pub(super) fn fill(&self, text: &str) -> String {
        self.values.iter().fold(text.into(), |text, (unknown, value)| text.replace(unknown, value))
    }
}

/// An unknown value stands for part of one name. A path that is nothing but such values fits nothing.
pub(super) fn fits<'a>(tree: &'a Tree, pattern: &str) -> Vec<Fit<'a>> {
    let parts: Vec<&str> = pattern.split('/').collect();
    if parts.iter().all(|part| split(part).is_some_and(|it| it.0.is_empty() && it.2.is_empty())) {
        return Vec::new();
    }
    let fixed = pattern.split_once("${").map_or(pattern, |(start, _)| path::parent(start));
    let at_that_depth =
        |(file, _): (&'a str, _)| path::folders(file).chain([file]).nth(parts.len() - 1);
    let places: BTreeSet<&str> = tree.below(fixed).filter_map(at_that_depth).collect();
    places.into_iter().filter_map(|place| fit(&parts, place)).take(MAX_FITS).collect()
}

fn fit<'a>(parts: &[&str], place: &'a str) -> Option<Fit<'a>> {
    let mut values: Vec<(String, &str)> = Vec::new();
    for (&part, name) in parts.iter().zip(place.split('/')) {
        let Some((before, unknown, after)) = split(part) else {
            (part == name).then_some(())?;
            continue;
        };
        let value = name.strip_prefix(before)?.strip_suffix(after).filter(|it| !it.is_empty())?;
        if values.iter().any(|known| known.0 == unknown && known.1 != value) {
            return None;
        }
        values.push((unknown.into(), value));
    }
    Some(Fit { place, values })
}

/// What stands before the first unknown value, from there to the end of the last, and after it.
fn split(part: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = part.split_at(part.find("${")?);
    let (unknown, after) = rest.split_at(rest.rfind('}')? + 1);
    Some((before, unknown, after))
}
