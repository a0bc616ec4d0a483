//! Examples, templates and test fixtures, which are no clusters.

use groundup_manifest::path;
use groundup_repo::layout::is_aside;

use super::guesses::are_cousins;
use super::search::is_cluster_folder;
use super::start::Start;
use crate::root::RootKind;

/// The one name that is as usual for an environment as for a folder of fixtures.
const TEST: &str = "test";

/// Whether the name of `folder`, or of one above it, says that it is for no cluster.
pub(super) fn is_for_no_cluster(folder: &str) -> bool {
    let mut lineage = path::folders(folder).chain([folder]);
    lineage.any(|folder| {
        let name = path::file_name(folder);
        is_aside(name) && !(name == TEST && is_cluster_folder(folder))
    })
}

/// Removes and returns the starts that are fixtures. A folder with such a name is a cluster all the
/// same if Flux's own root names it from outside the fixtures, or it mirrors another cluster's.
pub(super) fn take_fixtures(starts: &mut Vec<Start>) -> Vec<Start> {
    let entries = starts.iter().map(Start::entry);
    let real: Vec<String> = entries.filter(|it| !is_for_no_cluster(it)).map(String::from).collect();
    let is_a_fixture = |start: &mut Start| {
        let root = &start.roots[0];
        let is_flux_own = matches!(root.kind, RootKind::Bootstrap | RootKind::Instance(_));
        let mirrors = |other: &String| {
            are_cousins(&root.entry, other)
                && root.entry.split('/').next() == other.split('/').next()
        };
        is_for_no_cluster(&root.entry)
            && (!is_flux_own || is_for_no_cluster(&root.prefix))
            && !real.iter().any(mirrors)
    };
    starts.extract_if(.., is_a_fixture).collect()
}
