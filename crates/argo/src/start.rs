//! Where one Argo CD starts.

use std::sync::Arc;

use groundup_manifest::Origin;
use groundup_repo::baseline::Site;
use groundup_repo::config::{ClusterConfig, Declared};

use crate::kinds::HOME;
use crate::scan::Scan;

/// What is applied by hand to start one Argo CD.
#[derive(Clone, Default)]
pub(crate) struct Start {
    pub name: String,
    /// Files, folders and charts. The first stands for the cluster's place in the repository.
    pub entries: Vec<String>,
    /// The user named the entry, and so says that it is the root.
    pub named: bool,
    /// The entries of the repository's other clusters.
    pub neighbours: Vec<String>,
    /// Applications that no root applies.
    pub unreached: Vec<Origin>,
    /// Applications in folders such as `examples`, which are taken to be for no cluster.
    pub set_aside: Vec<Origin>,
    /// What `groundup.toml` says of all clusters, and then of this one.
    pub declared: Vec<Declared>,
    /// Its `[[cluster]]`, which is empty if it has none.
    pub config: ClusterConfig,
    pub scan: Arc<Scan>,
}

impl Start {
    pub(crate) fn at(entry: &str, scan: &Arc<Scan>) -> Self {
        let name = if entry.is_empty() { "." } else { entry }.into();
        Self { name, entries: vec![entry.into()], scan: scan.clone(), ..Self::default() }
    }

    pub(crate) fn site(&self) -> Site<'_> {
        Site {
            entry: &self.entries[0],
            neighbours: &self.neighbours,
            namespace: HOME,
            ..Site::default()
        }
    }
}
