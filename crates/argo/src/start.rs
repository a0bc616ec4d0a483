//! Where one Argo CD starts.

use std::sync::Arc;

use groundup_manifest::{Origin, path};
use groundup_model::Unseen;
use groundup_repo::baseline::Site;
use groundup_repo::config::{ClusterConfig, Declared};

use crate::kinds::HOME;
use crate::scan::Scan;

/// What is applied by hand to start one Argo CD.
#[derive(Clone, Default)]
pub(crate) struct Start {
    pub name: String,
    pub roots: Vec<Root>,
    /// The place of the first root, which stands for the cluster's own.
    pub place: String,
    /// The user named the roots, so they are no guess.
    pub named: bool,
    /// The places of the repository's other clusters.
    pub neighbours: Vec<String>,
    /// The Applications that may be this cluster's, and that no root is known to apply.
    pub unreached: Vec<Unreached>,
    /// The charts that sync a root with values which the repository lacks, each with its Application.
    pub unread_parents: Vec<(String, Origin)>,
    /// What `groundup.toml` says of all clusters, and then of this one.
    pub declared: Vec<Declared>,
    /// Its `[[cluster]]`, which is empty if it has none.
    pub config: ClusterConfig,
    pub scan: Arc<Scan>,
}

/// One thing that brings Applications, and that no Application applies.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Root {
    /// A file, a folder, or a chart with these values files.
    Path { path: String, values: Vec<String> },
    /// What the bootstrap of this name creates.
    Bootstrap(String),
}

/// A file, a kustomization or a chart whose Applications no root is known to apply.
#[derive(Clone)]
pub(crate) struct Unreached {
    /// Where the first is written.
    pub origin: Origin,
    /// How many there are, at least.
    pub count: usize,
    /// What kept them from being read, if anything did.
    pub cause: Option<Unseen>,
}

impl Start {
    /// `roots` must not be empty.
    pub(crate) fn of(roots: Vec<Root>, scan: &Arc<Scan>) -> Self {
        let (name, place) = (roots[0].name(), roots[0].place());
        Self { name, place, roots, scan: scan.clone(), ..Self::default() }
    }

    /// The name of another cluster that it syncs to. Of a folder with a root for each, that is the root.
    pub(crate) fn name_of(&self, destination: &str) -> String {
        let own = format!("{}/{destination}", self.name);
        match self.roots.iter().any(|root| root.path() == own) {
            true => own,
            false => format!("{} -> {destination}", self.name),
        }
    }

    pub(crate) fn site(&self) -> Site<'_> {
        Site {
            entry: &self.place,
            neighbours: &self.neighbours,
            namespace: HOME,
            ..Site::default()
        }
    }
}

impl Root {
    pub(crate) fn at(path: &str) -> Self {
        Self::Path { path: path.into(), values: Vec::new() }
    }

    pub(crate) fn path(&self) -> &str {
        match self {
            Self::Path { path, .. } | Self::Bootstrap(path) => path,
        }
    }

    pub(crate) fn values(&self) -> &[String] {
        match self {
            Self::Path { values, .. } => values,
            Self::Bootstrap(_) => &[],
        }
    }

    /// Its path as a user would type it.
    pub(crate) fn entry(&self) -> &str {
        if self.path().is_empty() { "." } else { self.path() }
    }

    pub(crate) fn name(&self) -> String {
        self.environment().unwrap_or(self.entry()).into()
    }

    /// Its path, with its environment as if that were a folder.
    pub(crate) fn place(&self) -> String {
        let within = self.environment().and_then(|name| path::join(self.path(), name));
        within.unwrap_or_else(|| self.path().into())
    }

    /// `prod`, if its last values file is `values-prod.yaml`, `prod.yaml` or `prod/values.yaml`.
    pub(crate) fn environment(&self) -> Option<&str> {
        let file = self.values().last()?;
        let name = path::file_name(file);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let bare = stem.trim_start_matches("values").trim_end_matches("values");
        let folder = Some(path::parent(file)).filter(|folder| *folder != self.path());
        let mut names = [bare.trim_matches(['-', '_', '.'])].into_iter();
        names
            .find(|name| !name.is_empty())
            .or(folder.map(path::file_name).filter(|it| !it.is_empty()))
    }
}
