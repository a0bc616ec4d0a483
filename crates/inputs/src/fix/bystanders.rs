//! The clusters that were not asked about, and may share files with those that were.

use std::collections::BTreeSet;

use groundup_kustomize::Kustomize;
use groundup_manifest::path;

use crate::argo::{self, Clues, Start};
use crate::config::Config;
use crate::flux::{self, Cluster, KUSTOMIZE, Loaded, LoadedUnit};
use crate::repository::Repository;

/// The Flux clusters that `--entry` or `groundup.toml` leaves out.
pub(super) fn left_out(repository: &Repository, asked: &[Cluster]) -> Vec<Cluster> {
    let mut others: Vec<Cluster> = Vec::new();
    for wider in widenings(repository) {
        let mut found = flux::discover(&wider).unwrap_or_default();
        found.retain(|new| {
            asked.iter().chain(&others).all(|known| known.root.entry != new.root.entry)
        });
        others.extend(found);
    }
    others
}

/// The folders under `clusters` that build Kustomizations, and are no part of a `known` cluster.
/// Terraform or Helm may bootstrap them, which leaves no gotk-sync.yaml.
pub(super) fn undeclared(repository: &Repository, known: &[(Loaded, Cluster)]) -> Vec<Cluster> {
    let tree = &repository.tree;
    let is_in_use = |folder: &str| {
        known.iter().any(|(loaded, cluster)| {
            let objects = loaded.units.iter().flat_map(LoadedUnit::objects);
            let files = objects.filter_map(|object| object["kind"].origin.file());
            let mut used = [cluster.root.entry.as_str()].into_iter().chain(files);
            used.any(|place| path::below(folder, place).is_some())
        })
    };
    let cluster_at = |folder: &str| {
        let mut narrowed = unlisted(repository);
        narrowed.entry = Some(folder.into());
        flux::discover(&narrowed).ok()?.pop()
    };
    let builds_kustomizations = |cluster: &Cluster| {
        let mut root = cluster.root.kustomization.clone();
        root.set(&["spec", "path"], super::nodes::text(&cluster.root.entry));
        let built = Kustomize::new(tree, &|_| None).build_for_flux(&root).objects;
        built.iter().any(|object| object.is(KUSTOMIZE, "Kustomization"))
    };
    let folders: BTreeSet<&str> = (tree.files().flat_map(|(file, _)| path::folders(file)))
        .filter(|folder| path::file_name(path::parent(folder)) == "clusters")
        .collect();
    let unused = folders.into_iter().filter(|folder| !is_in_use(folder));
    unused.filter_map(cluster_at).filter(builds_kustomizations).collect()
}

/// The starts of Argo CD that `--entry` or `groundup.toml` leaves out.
pub(super) fn left_out_of_argo(repository: &Repository, asked: &[Start]) -> Vec<Start> {
    let mut others: Vec<Start> = Vec::new();
    for wider in widenings(repository) {
        let mut found = argo::discover(&wider, Clues::find(&wider)).unwrap_or_default();
        found.retain(|new| {
            asked.iter().chain(&others).all(|known| !new.entries.contains(&known.entries[0]))
        });
        others.extend(found);
    }
    others
}

/// `repository` with neither `--entry` nor the clusters of `groundup.toml`.
pub(super) fn unlisted<'a>(repository: &Repository<'a>) -> Repository<'a> {
    let (mut config, mut wider) = (Config::default(), repository.clone());
    config.flux_version = repository.config.flux_version;
    config.vars.clone_from(&repository.config.vars);
    config.baseline.clone_from(&repository.config.baseline);
    (wider.entry, wider.config) = (None, config.into());
    wider
}

/// `repository` without its entry, and then without its listed clusters too, where it has those.
fn widenings<'a>(repository: &Repository<'a>) -> impl Iterator<Item = Repository<'a>> {
    let mut without_entry = repository.clone();
    let had_an_entry = without_entry.entry.take().is_some();
    let lists_clusters = !repository.config.clusters.is_empty();
    had_an_entry
        .then_some(without_entry)
        .into_iter()
        .chain(lists_clusters.then(|| unlisted(repository)))
}
