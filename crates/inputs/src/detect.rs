//! What sort of input a path holds.

use std::path::Path;

use groundup_manifest::{Tree, path};

use crate::Failure;
use crate::flux::{self, Cluster};
use crate::repository::Repository;

pub(crate) enum Input {
    Flux(Vec<Cluster>),
    Argo,
    /// A file, a folder or a kustomization, which no engine applies.
    Manifests,
}

impl Input {
    pub(crate) fn detect(path: &Path, repository: &Repository) -> Result<Self, Failure> {
        if path.is_file() {
            return Ok(Self::Manifests);
        }
        let clusters = flux::discover(repository)?;
        Ok(match clusters.is_empty() {
            false => Self::Flux(clusters),
            true if holds_applications(&repository.tree) => Self::Argo,
            true => Self::Manifests,
        })
    }
}

/// The root Applications may be the templates of a chart, which do not parse.
fn holds_applications(tree: &Tree) -> bool {
    let is_an_application = |kind: &str| matches!(kind.trim(), "Application" | "ApplicationSet");
    tree.files().filter(|(name, _)| path::is_yaml(name)).any(|(_, file)| {
        let text = file.text().unwrap_or_default();
        text.contains("argoproj.io/v")
            && match file.documents() {
                Ok(documents) => documents.iter().any(|it| is_an_application(it["kind"].text())),
                Err(_) => {
                    text.lines().filter_map(|it| it.strip_prefix("kind:")).any(is_an_application)
                }
            }
    })
}
