//! Finding the clusters of a repository.

mod candidates;
mod declared;

mod undeclared;

use std::collections::BTreeMap;

use groundup_manifest::{Object, Tree, path};
use groundup_repo::config::{self, ClusterConfig, Declared};
use groundup_repo::{ClusterSources, Failure, Repository};

use self::candidates::flux_documents;
use crate::installation::FluxVersion;
use crate::kinds::{KUSTOMIZE, OPERATOR};
use crate::root::Root;

/// One root with one set of variables.
#[derive(Clone)]
pub(crate) struct Cluster {
    pub name: String,
    pub root: Root,
    /// Roots that were applied by hand as well, and whose folder holds this cluster's entry.
    pub outer_roots: Vec<Root>,
    /// The entries of the repository's other clusters.
    pub neighbours: Vec<String>,
    pub flux_version: Option<FluxVersion>,
    pub vars: BTreeMap<String, String>,
    pub sources: ClusterSources,
    /// What `groundup.toml` says of all clusters, and then of this one.
    pub declared: Vec<Declared>,
}

/// The clusters of the repository. There are none if it does not use Flux.
pub(crate) fn discover(repository: &Repository) -> Result<Vec<Cluster>, Failure> {
    let Repository { tree, options, config, entry, .. } = repository;
    let documents = flux_documents(tree);
    let (mut roots, by_hand) = declared::roots(repository, &documents);
    if entry.is_none() {
        roots.extend(undeclared::roots(repository, &documents, &roots));
    }
    roots.sort_by(|a, b| a.entry.cmp(&b.entry));
    roots.dedup_by(|a, b| a.entry == b.entry);
    let root_at = |entry: &str| {
        let found = roots.iter().find(|root| root.entry == entry).cloned();
        found.unwrap_or_else(|| undeclared::root_of_folder(repository, entry))
    };

    let mut starts: Vec<(Root, Option<&ClusterConfig>)> = Vec::new();
    for listed in &config.clusters {
        starts.push((root_at(&config::existing(tree, &listed.entry)?), Some(listed)));
    }
    let uses_flux = !(roots.is_empty() && starts.is_empty())
        || options.engine_version.is_some()
        || config.engine_version.is_some()
        || documents.iter().any(|(_, object)| object.group().contains("fluxcd."));
    if let Some(asked) = entry.as_ref().filter(|_| uses_flux) {
        let entry = entry_folder(tree, asked)?;
        starts.retain(|(root, _)| root.entry == entry);
        if starts.is_empty() {
            starts.push((root_at(&entry), None));
        }
    } else if starts.is_empty() {
        starts = roots.iter().map(|root| (root.clone(), None)).collect();
    }
    if starts.is_empty()
        && documents.iter().any(|(_, object)| object.is(KUSTOMIZE, "Kustomization"))
    {
        return Err(DiscoveryError::NoRoot.into());
    }
    let cluster = |(root, own): (Root, Option<&ClusterConfig>)| {
        let vars = [Some(&config.vars), own.map(|own| &own.vars), Some(&options.vars)];
        let folder = if root.entry.is_empty() { "." } else { &root.entry };
        Ok(Cluster {
            name: own.and_then(|own| own.name.clone()).unwrap_or_else(|| folder.into()),
            outer_roots: by_hand
                .iter()
                .filter(|outer| outer.encloses(&root) && outer.shares_the_source_of(&root))
                .cloned()
                .collect(),
            neighbours: roots
                .iter()
                .map(|other| other.entry.clone())
                .filter(|entry| *entry != root.entry)
                .collect(),
            flux_version: version(repository, own)?,
            vars: vars.into_iter().flatten().flat_map(BTreeMap::clone).collect(),
            sources: own.map(|own| own.sources.clone()).unwrap_or_default(),
            declared: [&config.baseline]
                .into_iter()
                .chain(own.map(|own| &own.baseline))
                .cloned()
                .collect(),
            root,
        })
    };
    starts.into_iter().map(cluster).collect()
}

fn entry_folder(tree: &Tree, asked: &str) -> Result<String, Failure> {
    let holds_yaml = |folder: &String| tree.below(folder).any(|(file, _)| path::is_yaml(file));
    path::join("", asked)
        .filter(holds_yaml)
        .ok_or_else(|| DiscoveryError::NoManifests(asked.into()).into())
}

/// The version that the command line gives, or else the cluster's `own` table, or else the file.
pub(crate) fn version(
    repository: &Repository,
    own: Option<&ClusterConfig>,
) -> Result<Option<FluxVersion>, Failure> {
    let Repository { options, config, .. } = repository;
    let given = options.engine_version.as_deref().map(str::parse::<FluxVersion>).transpose();
    let parse =
        |setting: &Option<_>| setting.as_ref().map(|text| config.parse_setting(text)).transpose();
    let (of_all, own) =
        (parse(&config.engine_version)?, own.map_or(Ok(None), |own| parse(&own.engine_version))?);
    Ok(given.map_err(Failure::of_engine)?.or(own).or(of_all))
}

/// Whether the repository holds an object that Flux starts from.
pub(crate) fn shows_flux(tree: &Tree) -> bool {
    let starts = |object: Object| {
        object.is(KUSTOMIZE, "Kustomization") || object.is(OPERATOR, "FluxInstance")
    };
    let mut files = tree.files().filter(|(name, _)| path::is_yaml(name));
    files.any(|(_, file)| {
        let objects = || groundup_kustomize::objects(file.documents().unwrap_or_default());
        file.text().is_ok_and(|text| text.contains("fluxcd."))
            && objects().into_iter().flatten().any(starts)
    })
}

/// Why no cluster was found.
#[derive(Debug, thiserror::Error)]
enum DiscoveryError {
    #[error(
        "found Flux Kustomizations, and nothing that starts them. Looked for a gotk-sync.yaml, a \
         FluxInstance, values of the flux-instance chart, a Flux Kustomization whose path is here, and a \
         bootstrap kit. Run groundup at the top of the repository, or name the folder that Flux starts \
         from with --entry"
    )]
    NoRoot,
    #[error("--entry {0} is no folder of this repository with YAML in it")]
    NoManifests(String),
}

impl From<DiscoveryError> for Failure {
    fn from(error: DiscoveryError) -> Self {
        Self::of_engine(error)
    }
}
