//! What sort of input a path holds.

use std::path::Path;

use groundup_manifest::{Tree, path};

use crate::flux::{self, Cluster};
use crate::repository::Repository;
use crate::{Choices, Failure, Intent, Planned, nickel, plain, sets};

pub(crate) enum Input {
    Flux(Vec<Cluster>),
    Argo,
    /// With the plan's file, named from the repository's folder.
    Sets(String),
    Nickel(String),
    /// A file, a folder or a kustomization, which no engine applies.
    Manifests,
}

impl Input {
    pub(crate) fn detect(path: &Path, repository: &Repository) -> Result<Self, Failure> {
        let entry = repository.entry.as_deref().unwrap_or_default().trim_end_matches('/');
        if path.is_file() || repository.folder.join(entry).is_file() {
            return Ok(match path::file_name(entry) {
                sets::FILE_NAME => Self::Sets(entry.into()),
                name if name.ends_with(".ncl") => Self::Nickel(entry.into()),
                _ => Self::Manifests,
            });
        }
        let holds =
            |name| path::join(entry, name).filter(|it| repository.folder.join(it).is_file());
        match (holds(sets::FILE_NAME), holds(nickel::FILE_NAME)) {
            (Some(a), Some(b)) => {
                return Err(Failure::Request(format!("there are two plans; name {a} or {b}")));
            }
            (Some(file), None) => return Ok(Self::Sets(file)),
            (None, Some(file)) => return Ok(Self::Nickel(file)),
            (None, None) => {}
        }
        let clusters = flux::discover(repository)?;
        Ok(match clusters.is_empty() {
            false => Self::Flux(clusters),
            true if holds_applications(&repository.tree) => Self::Argo,
            true => Self::Manifests,
        })
    }

    /// The plan, unless an engine applies the input.
    pub(crate) fn plan(
        &self,
        repository: &Repository,
        intent: &Intent,
    ) -> Result<Planned, Failure> {
        let has_an_engine = |engine: &str| {
            Failure::Request(format!(
                "this is a repository for {engine}, which applies it itself; groundup would fight it over \
                every object. `groundup check` tells whether it would come up"
            ))
        };
        let Choices { values, sets, phases, profile, base_workspace } = &repository.options.plan;
        let picks =
            !sets.is_empty() || !phases.is_empty() || profile.is_some() || base_workspace.is_some();
        let mut planned = match self {
            Self::Flux(_) => return Err(has_an_engine("Flux")),
            Self::Argo => return Err(has_an_engine("Argo CD")),
            Self::Sets(file) => sets::plan(repository, file, intent)?,
            _ if picks => {
                return Err(Failure::Request(
                    "only a sets.yaml has sets, phases, profiles and a base workspace".into(),
                ));
            }
            Self::Nickel(file) => nickel::plan(repository, file, intent)?,
            Self::Manifests if values.is_some() => {
                return Err(Failure::Request("only a plan takes --values".into()));
            }
            Self::Manifests => plain::plan(repository, intent)?,
        };
        repository.config.accept(&mut planned.outcome);
        Ok(planned)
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
