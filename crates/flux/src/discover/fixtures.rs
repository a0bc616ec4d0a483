//! Examples, templates and test fixtures, which are no clusters.

use groundup_repo::layout::{is_aside, is_aside_among};

use super::start::{Start, Trust};
use crate::root::RootKind;

/// Removes and returns the starts that lie in folders for no cluster. Such a folder is a cluster all
/// the same if a root names it from outside the fixtures.
pub(super) fn take(starts: &mut Vec<Start>) -> Vec<Start> {
    let entries: Vec<String> = starts.iter().map(|start| start.entry().into()).collect();
    let is_a_fixture = |start: &mut Start| {
        let root = &start.roots[0];
        // `flux bootstrap` commits its file into the folder that it is given, whatever that is called.
        let is_named = start.trust >= Trust::Stated
            && (root.kind == RootKind::Bootstrap
                || start.file.as_deref().is_some_and(|it| !is_aside(it)));
        is_aside_among(&root.entry, entries.iter().map(String::as_str))
            && (!is_named || is_aside(&root.prefix))
    };
    starts.extract_if(.., is_a_fixture).collect()
}

/// Whether `folder`, though named like `test`, is laid out like one of its `peers`, which are no more
/// certain than it is. At the top of a repository such a folder holds tests.
pub(super) fn is_an_environment_among<'a>(
    folder: &str,
    peers: impl Iterator<Item = &'a str>,
) -> bool {
    !folder.split('/').take(1).any(is_aside) && !is_aside_among(folder, peers)
}
