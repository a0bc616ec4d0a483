//! Paths that start with an unknown value, such as a base path in an annotation of the cluster.

use groundup_manifest::{Tree, path};

/// The only folder of `tree` that ends as `written` does.
pub(super) fn fitting_folder<'t>(tree: &'t Tree, written: &str) -> Option<&'t str> {
    only_fit(tree.files().flat_map(|(name, _)| path::folders(name)), written)
}

/// The only file of `tree` that ends as `written` does.
pub(super) fn fitting_file<'t>(tree: &'t Tree, written: &str) -> Option<&'t str> {
    only_fit(tree.files().map(|(name, _)| name), written)
}

fn only_fit<'t>(places: impl Iterator<Item = &'t str>, written: &str) -> Option<&'t str> {
    let end = known_end(written)?;
    let mut fitting = places.filter(|place| {
        place.strip_suffix(&end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    });
    let first = fitting.next()?;
    fitting.all(|other| other == first).then_some(first)
}

/// What follows the unknown value that `written` starts with. A second one mostly picks a cluster or
/// an environment, so no such path is said to fit.
fn known_end(written: &str) -> Option<String> {
    let (_, rest) = written.trim_start_matches(['.', '/']).strip_prefix("${")?.split_once('}')?;
    path::join("", rest.trim_start_matches('/'))
        .filter(|end| !end.is_empty() && !end.contains("${"))
}
