//! The clusters that were not asked about, and may share files with those that were.

use std::collections::BTreeSet;

use groundup_engine::edit::nodes::text;
use groundup_kustomize::Kustomize;
use groundup_manifest::path;
use groundup_repo::Repository;

use crate::discover::{Cluster, discover};
use crate::fleet::LoadedCluster;
use crate::kinds::KUSTOMIZE;
use crate::load::LoadedUnit;

/// The Flux clusters that `--entry` or `groundup.toml` leaves out.
pub(crate) fn left_out(repository: &Repository, asked: &[&Cluster]) -> Vec<Cluster> {
    let mut others: Vec<Cluster> = Vec::new();
    for wider in repository.widenings() {
        let mut found = discover(&wider).unwrap_or_default();
        found.retain(|new| {
            asked.iter().copied().chain(&others).all(|known| known.root.entry != new.root.entry)
        });
        others.extend(found);
    }
    others
}

/// The folders under `clusters` that build Kustomizations, and are no part of a `known` cluster.
/// Terraform or Helm may bootstrap them, which leaves no gotk-sync.yaml.
pub(crate) fn undeclared(repository: &Repository, known: &[LoadedCluster]) -> Vec<Cluster> {
    let tree = &repository.tree;
    let is_in_use = |folder: &str| {
        known.iter().any(|LoadedCluster { loaded, cluster, .. }| {
            let objects = loaded.units.iter().flat_map(LoadedUnit::objects);
            let files = objects.filter_map(|object| object["kind"].origin.file());
            let mut used = [cluster.root.entry.as_str()].into_iter().chain(files);
            used.any(|place| path::below(folder, place).is_some())
        })
    };
    let cluster_at = |folder: &str| {
        let mut narrowed = repository.unlisted();
        narrowed.entry = Some(folder.into());
        discover(&narrowed).ok()?.pop()
    };
    let builds_kustomizations = |cluster: &Cluster| {
        let mut root = cluster.root.kustomization.clone();
        root.set(&["spec", "path"], text(&cluster.root.entry));
        let built = Kustomize::new(tree, &|_| None).build_for_flux(&root).objects;
        built.iter().any(|object| object.is(KUSTOMIZE, "Kustomization"))
    };
    let folders: BTreeSet<&str> = (tree.files().flat_map(|(file, _)| path::folders(file)))
        .filter(|folder| path::file_name(path::parent(folder)) == "clusters")
        .collect();
    let unused = folders.into_iter().filter(|folder| !is_in_use(folder));
    unused.filter_map(cluster_at).filter(builds_kustomizations).collect()
}
