//! The Kustomizations that no root leads to.

use std::collections::{BTreeMap, BTreeSet};

use groundup_catalogue::symbol;
use groundup_kustomize::kustomization_file;
use groundup_manifest::{Object, path};
use groundup_model::{Obstacle, Part, Unseen};
use groundup_repo::Repository;
use groundup_repo::layout::is_aside;
use rayon::prelude::*;

use super::Cluster;
use super::reach::Reach;
use super::search::{Document, Search, holds};
use crate::fleet::LoadedCluster;
use crate::{load, other_clusters};

/// One entry for each folder of Kustomizations that neither the `asked` clusters nor any other reach.
/// What they leave out on purpose is not listed.
pub(crate) fn unreached(repository: &Repository, asked: &[LoadedCluster]) -> Vec<Unseen> {
    let search = Search::new(repository);
    let reaches = asked.par_iter().map(|it| Reach::of(&it.loaded, &it.cluster.root.prefix));
    let mut reach = reaches.reduce(Reach::default, Reach::joined);
    let mut clusters: Vec<&Cluster> = asked.iter().map(|it| &it.cluster).collect();
    if strays(&search, &reach, &clusters).is_empty() {
        return Vec::new();
    }
    let others = other_clusters::left_out(repository, &clusters);
    for other in &others {
        reach = reach.joined(Reach::of(&load::start(repository, other).loaded, &other.root.prefix));
    }
    clusters.extend(&others);
    let unseen = |all: Vec<&Object>| {
        Unseen::new(Part::Units("Kustomization", all.len()), Obstacle::Unreached, all[0].place())
    };
    strays(&search, &reach, &clusters).into_values().map(unseen).collect()
}

/// The unreached Kustomizations, by the topmost folder or file of which nothing is read.
fn strays<'s>(
    search: &'s Search,
    reach: &Reach,
    clusters: &[&Cluster],
) -> BTreeMap<&'s str, Vec<&'s Object>> {
    let is_named = |place: &str| {
        path::folders(place).chain([place]).any(|folder| {
            reach.folders.contains(folder)
                || reach.folders.iter().any(|it| symbol::is_in(it) && symbol::may_equal(it, folder))
        })
    };
    let unread = search.kustomizations().filter(|(file, _)| !reach.files.contains(*file));
    let unread: Vec<&Document> = unread.collect();
    if unread.is_empty() {
        return BTreeMap::new();
    }
    let in_use: BTreeSet<&str> = reach.files.iter().flat_map(|file| path::folders(file)).collect();
    let branch =
        |file: &'s str| path::folders(file).find(|it| !in_use.contains(it)).unwrap_or(file);
    let is_on_purpose = |(file, _): &Document<'s>| {
        // Roots choose among the applications and bases of a folder. A folder of clusters is no such choice.
        let fork = path::parent(branch(file));
        let is_a_choice =
            !clusters.iter().any(|it| holds(fork, &it.root.entry) && fork != it.root.entry);
        let is_omitted = || {
            kustomization_file(search.tree, path::parent(file)).is_some()
                && !search.overlays().is_listed(file)
                && !starts_its_folder(search, file)
        };
        is_a_choice
            || is_named(file)
            || is_aside(path::parent(file))
            || search.overlays().is_commented_out(file)
            || is_omitted()
    };
    let (left_out, rest): (Vec<_>, Vec<_>) = unread.into_iter().partition(|it| is_on_purpose(it));
    let behind: Vec<String> = left_out.iter().filter_map(|it| search.local_folder(it)).collect();
    // A second declaration of a root, such as the one that starts it by hand.
    let repeats_a_root = |document: &Document| {
        let folder = search.local_folder(document);
        clusters.iter().any(|cluster| folder.as_ref() == Some(&cluster.root.entry))
    };
    let mut strays: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
    for document @ (file, object) in rest {
        if !behind.iter().any(|folder| holds(folder, file)) && !repeats_a_root(document) {
            strays.entry(branch(file)).or_default().push(object);
        }
    }
    strays
}

/// Whether a Kustomization in `file` applies the folder that it lies in. That folder need not list it.
fn starts_its_folder(search: &Search, file: &str) -> bool {
    let mut folders = search.kustomizations_in(file).filter_map(|it| search.local_folder(it));
    folders.any(|folder| folder == path::parent(file))
}
