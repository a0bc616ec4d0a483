//! Finding the clusters of a repository.

use std::collections::{BTreeMap, BTreeSet};

use groundup_manifest::{Node, Object, Tree, path};
use groundup_needs::defaulted;
use rayon::prelude::*;

use super::root::{Root, RootKind, default_namespace};
use super::{FluxVersion, KUSTOMIZE, OPERATOR, source_id};
use crate::config::{self, ClusterConfig, Declared};
use crate::repository::Repository;
use crate::{Failure, kit};

/// One root with one set of variables.
pub(crate) struct Cluster {
    pub name: String,
    pub root: Root,
    /// Roots that were applied by hand as well, and whose folder holds this cluster's entry.
    pub outer_roots: Vec<Root>,
    /// The entries of the repository's other clusters.
    pub neighbours: Vec<String>,
    pub flux_version: Option<FluxVersion>,
    pub vars: BTreeMap<String, String>,
    /// What `groundup.toml` says of all clusters, and then of this one.
    pub declared: Vec<Declared>,
}

/// A document that may tell of a root, and the path of its file.
type Clue<'a> = (&'a str, Object);

pub(crate) fn discover(repository: &Repository) -> Result<Vec<Cluster>, Failure> {
    let Repository { tree, options, config, .. } = repository;
    let clues = clues(tree);
    let (mut roots, by_hand) = declared_roots(repository, &clues);
    if roots.is_empty() {
        roots = undeclared_entries(tree, &clues)
            .into_iter()
            .map(|it| assumed(repository, it))
            .collect();
    }
    let root_at = |entry: &str| {
        let found = roots.iter().find(|root| root.entry == entry).cloned();
        found.unwrap_or_else(|| assumed(repository, entry))
    };

    let mut starts: Vec<(Root, Option<&ClusterConfig>)> = Vec::new();
    for listed in &config.clusters {
        starts.push((root_at(&config::existing(tree, &listed.entry)?), Some(listed)));
    }
    if let Some(asked) = &options.entry {
        let entry = entry_folder(tree, asked)?;
        starts.retain(|(root, _)| root.entry == entry);
        if starts.is_empty() {
            starts.push((root_at(&entry), None));
        }
    } else if starts.is_empty() {
        starts = roots.iter().map(|root| (root.clone(), None)).collect();
    }
    if starts.is_empty() {
        return Err(Failure::Request(NOTHING_FOUND.into()));
    }
    let cluster = |(root, own): (Root, Option<&ClusterConfig>)| {
        let vars = [Some(&config.vars), own.map(|it| &it.vars), Some(&options.vars)];
        let folder = if root.entry.is_empty() { "." } else { &root.entry };
        Cluster {
            name: own.and_then(|it| it.name.clone()).unwrap_or_else(|| folder.into()),
            outer_roots: by_hand
                .iter()
                .filter(|outer| outer.encloses(&root) && outer.shares_the_source_of(&root))
                .cloned()
                .collect(),
            neighbours: roots
                .iter()
                .map(|it| it.entry.clone())
                .filter(|it| *it != root.entry)
                .collect(),
            flux_version: options
                .flux_version
                .or(own.and_then(|it| it.flux_version))
                .or(config.flux_version),
            vars: vars.into_iter().flatten().flat_map(BTreeMap::clone).collect(),
            declared: [&config.baseline]
                .into_iter()
                .chain(own.map(|it| &it.baseline))
                .cloned()
                .collect(),
            root,
        }
    };
    Ok(starts.into_iter().map(cluster).collect())
}

const NOTHING_FOUND: &str = "found nothing to check. Looked for a gotk-sync.yaml, a FluxInstance, values of \
    the flux-instance chart, a Flux Kustomization whose path is here, and a bootstrap kit. Run groundup at \
    the top of the repository, or name the folder that Flux starts from with --entry";

fn entry_folder(tree: &Tree, asked: &str) -> Result<String, Failure> {
    let holds_yaml = |folder: &String| tree.below(folder).any(|(file, _)| path::is_yaml(file));
    let problem = || {
        Failure::Request(format!("--entry {asked} is no folder of this repository with YAML in it"))
    };
    path::join("", asked).filter(holds_yaml).ok_or_else(problem)
}

fn assumed(repository: &Repository, entry: &str) -> Root {
    let kind = if kit::is_kit(&repository.tree, entry) { RootKind::Kit } else { RootKind::Bare };
    Root::assumed(entry, &repository.place_of(entry), kind)
}

fn clues(tree: &Tree) -> Vec<Clue<'_>> {
    let files: Vec<_> = tree.files().filter(|(file, _)| path::is_yaml(file)).collect();
    let telling = files.into_par_iter().filter(|(_, file)| {
        let words = [".toolkit.fluxcd.io/v", "FluxInstance", "sync:"];
        file.text().is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    });
    let documents = telling.flat_map_iter(|(path, file)| {
        file.documents().into_iter().flatten().map(move |document| (path, Object(document.clone())))
    });
    documents.collect()
}

/// The roots of clusters, and all the Kustomizations that apply themselves.
fn declared_roots(repository: &Repository, clues: &[Clue]) -> (Vec<Root>, Vec<Root>) {
    let tree = &repository.tree;
    let instances = clues.iter().filter_map(|(file, object)| {
        let instance = instance_spec(object)?;
        let prefix = prefix_for(tree, file, instance.at("sync.path"))?;
        Root::of_instance(instance, default_namespace(object), prefix)
    });
    let (mut roots, by_hand): (Vec<Root>, Vec<Root>) = clues
        .iter()
        .filter_map(|(file, object)| self_applying(tree, clues, file, object))
        .partition(|root| root.kind == RootKind::Bootstrap);
    roots.extend(instances);
    // Until `flux bootstrap` has run, gotk-sync.yaml is a placeholder.
    let placeholders = tree.files().filter(|(file, _)| path::file_name(file) == "gotk-sync.yaml");
    let placeholders =
        placeholders.filter(|(_, file)| file.documents().is_ok_and(<[Node]>::is_empty));
    roots.extend(
        placeholders.map(|(file, _)| assumed(repository, path::parent(path::parent(file)))),
    );
    if roots.is_empty() {
        let inner = |root: &Root| by_hand.iter().any(|outer| outer.encloses(root));
        roots.extend(by_hand.iter().filter(|root| !inner(root)).cloned());
    }
    roots.sort_by(|a, b| a.entry.cmp(&b.entry));
    roots.dedup_by(|a, b| a.entry == b.entry);
    (roots, by_hand)
}

/// The `spec` of a FluxInstance that syncs, or the same in the values of its chart.
fn instance_spec(object: &Object) -> Option<&Node> {
    let spec = match object.kind() {
        "FluxInstance" if object.group() == OPERATOR => &object["spec"],
        "HelmRelease" => object.at("spec.values.instance"),
        "" => &object["instance"],
        _ => return None,
    };
    spec["sync"].get("url").map(|_| spec)
}

/// The root that `object` is, if it is a Kustomization that applies its own file.
fn self_applying(tree: &Tree, clues: &[Clue], file: &str, object: &Object) -> Option<Root> {
    if !object.is(KUSTOMIZE, "Kustomization") {
        return None;
    }
    let bootstrapped = path::file_name(file) == "gotk-sync.yaml";
    let kind = if bootstrapped { RootKind::Bootstrap } else { RootKind::ByHand };
    let kustomization = defaulted(object.clone(), default_namespace(object));
    let wanted = source_id(&kustomization, kustomization.at("spec.sourceRef"));
    let prefix = prefix_for(tree, file, object.at("spec.path"))?;
    let root = Root::new(kustomization.clone(), None, prefix, kind.clone())?;
    // A path such as `./` or `./kubernetes` holds most files, and may as well be one of another repository.
    let near_the_top =
        path::below(&root.entry, file).is_some_and(|it| it.matches('/').count() <= 1);
    if !bootstrapped && (root.entry == prefix || !near_the_top) {
        return None;
    }
    let near = clues
        .iter()
        .filter(|(other, _)| *other == file || path::below(&root.entry, other).is_some());
    let mut sources = near.map(|(_, it)| defaulted(it.clone(), kustomization.namespace()));
    Root::new(kustomization.clone(), sources.find(|source| source.id() == wanted), prefix, kind)
}

/// The folder, at or above `file`, from which `wanted` leads to a folder. A source may be published
/// from a subfolder of the repository.
fn prefix_for<'a>(tree: &Tree, file: &'a str, wanted: &Node) -> Option<&'a str> {
    let mut prefixes = [""].into_iter().chain(file.match_indices('/').map(|(end, _)| &file[..end]));
    prefixes.find(|prefix| {
        path::join(prefix, wanted.text().trim_start_matches('/'))
            .is_some_and(|it| tree.is_folder(&it))
    })
}

/// With no root declared: the topmost folders of Kustomizations that no other applies, or else kits.
fn undeclared_entries<'a>(tree: &'a Tree, clues: &[Clue<'a>]) -> Vec<&'a str> {
    let kustomizations =
        || clues.iter().filter(|(_, object)| object.is(KUSTOMIZE, "Kustomization"));
    let local_path = |object: &Object| {
        path::join("", object.at("spec.path").text())
            .filter(|it| !it.is_empty() && tree.is_folder(it))
    };
    let applied: BTreeSet<String> =
        kustomizations().filter_map(|(_, object)| local_path(object)).collect();
    let unapplied: BTreeSet<&str> = kustomizations()
        .filter(|(file, object)| {
            !object.namespace().is_empty()
                && local_path(object).is_some()
                && !applied.iter().any(|it| path::below(it, file).is_some())
        })
        .map(|(file, _)| cluster_folder(file))
        .collect();
    let conventional = |folder: &&str| path::file_name(path::parent(folder)) == "clusters";
    let topmost = |folder: &&str| {
        !unapplied.iter().any(|it| path::below(it, folder).is_some_and(|it| !it.is_empty()))
    };
    let mut entries: Vec<&str> = unapplied.iter().copied().filter(conventional).collect();
    if entries.is_empty() {
        entries = kit::folders(tree);
    }
    if entries.is_empty() {
        entries = unapplied.iter().copied().filter(topmost).collect();
    }
    entries
}

/// `clusters/NAME` for a file anywhere below it, and the file's own folder otherwise.
fn cluster_folder(file: &str) -> &str {
    let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
    folders
        .find(|folder| path::file_name(path::parent(folder)) == "clusters")
        .unwrap_or(path::parent(file))
}
