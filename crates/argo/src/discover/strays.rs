//! Of the candidates that nothing applies, which are applied by hand, and which are just not reached.

use groundup_manifest::path;

use super::candidate::Candidate;
use super::holders::Holders;

/// A path that differs from a folder's by no more slips than this is a misspelling of it.
const MAX_SLIPS: usize = 2;

/// Splits `candidates` into the roots, and those that no root reaches. A copy of an Application that
/// a root brings is neither.
pub(super) fn split<'c>(
    candidates: &'c [Candidate],
    holders: &Holders,
) -> (Vec<&'c Candidate>, Vec<&'c Candidate>) {
    let is_passed_over = |candidate: &&Candidate| {
        candidate.declared.is_none() && candidates.iter().any(|other| passes_over(other, candidate))
    };
    let (mut unreached, free): (Vec<_>, Vec<_>) = candidates.iter().partition(is_passed_over);
    let (mut roots, mut lone): (Vec<_>, Vec<_>) = free.into_iter().partition(|candidate| {
        candidate.is_a_parent() || candidate.declared.is_some() || is_misspelt(candidate, holders)
    });
    let listed: usize = roots.iter().map(|root| listed_in(root)).sum();
    let parents = roots.clone();
    let is_a_copy = |candidate: &Candidate| {
        !candidate.ids.is_empty() && parents.iter().any(|root| root.repeats(candidate))
    };
    unreached.retain(|candidate| !is_a_copy(candidate));

    // A repository shows a habit by how it brings most of the Applications that it spells out.
    let count = |all: &[&Candidate]| all.iter().map(|it| it.ids.len()).sum::<usize>();
    if count(&lone) > listed || listed == 0 {
        let is_in_use = |candidate: &mut &Candidate| {
            candidate.breakage.as_ref().is_none_or(|broken| broken.may_be_a_parent && listed == 0)
        };
        roots.extend(lone.extract_if(.., is_in_use));
    }
    lone.retain(|candidate| !is_a_copy(candidate));

    // What is laid out like a root is one too.
    let mut next = 0;
    while let Some(&root) = roots.get(next) {
        let is_alike = |other: &mut &Candidate| are_alike(root.path(), other.path());
        if !root.is_a_bootstrap() {
            roots.extend(lone.extract_if(.., is_alike));
        }
        next += 1;
    }
    if roots.is_empty() {
        roots.append(&mut lone);
    }
    unreached.append(&mut lone);
    (roots, unreached)
}

/// How many Applications `root` gathers from files of their own, with itself.
fn listed_in(root: &Candidate) -> usize {
    let is_a_list = !path::is_yaml(root.path()) && root.is_a_parent() && !root.has_children;
    if is_a_list || !root.children.is_empty() { root.ids.len() } else { 0 }
}

/// Whether `candidate` lies where `parent` would have found it, had it been meant to.
fn passes_over(parent: &Candidate, candidate: &Candidate) -> bool {
    let place = candidate.path();
    let syncs_its_folder = || {
        let mut folders = parent.folders.iter().filter(|folder| !folder.is_empty());
        folders.any(|folder| path::below(folder, place).is_some())
    };
    let is_beside_a_child =
        || parent.children.iter().any(|child| path::parent(child) == path::parent(place));
    // Such as one environment's list, where the parent has an Application for each of the others.
    let is_a_list_among_children = || {
        let mut children = parent.children.iter();
        !candidate.has_children
            && candidate.root.values().is_empty()
            && children.any(|child| path::below(path::parent(place), child).is_some())
    };
    parent.has_children
        && parent.root != candidate.root
        && !candidate.encloses(parent.path())
        && syncs_its_folder()
        && (!candidate.is_a_parent() || is_beside_a_child() || is_a_list_among_children())
}

/// Whether its path is not there, and a folder of Applications has nearly that name.
fn is_misspelt(candidate: &Candidate, holders: &Holders) -> bool {
    let missing = candidate.breakage.iter().flat_map(|broken| &broken.missing);
    missing.into_iter().any(|written| {
        let slips = MAX_SLIPS.min(path::file_name(written).len() / 2);
        holders.folders().any(|folder| strsim::damerau_levenshtein(written, folder) <= slips)
    })
}

/// Whether two places are in one folder, or are named alike in two that differ in one name.
fn are_alike(one: &str, other: &str) -> bool {
    let (one_folder, other_folder) = (path::parent(one), path::parent(other));
    let shape =
        |place: &str| path::file_name(place).replace(path::file_name(path::parent(place)), "*");
    let names = || one_folder.split('/').zip(other_folder.split('/'));
    one_folder == other_folder
        || (one_folder.split('/').count() == other_folder.split('/').count()
            && names().filter(|(a, b)| a != b).count() == 1
            && shape(one) == shape(other))
}
