//! What sort of input a path holds.

use std::path::Path;

use groundup_manifest::path;

use crate::argo::{self, Clues, Start};
use crate::flux::{self, Cluster};
use crate::repository::Repository;
use crate::{Choices, Failure, Intent, Planned, nickel, plain, sets};

pub(crate) enum Input {
    Flux(Vec<Cluster>),
    Argo(Vec<Start>),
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
                _ if path.is_file() => Self::Manifests,
                _ => {
                    let (clues, file) = (Clues::find(repository), path::join("", entry));
                    match file.is_some_and(|it| clues.files.contains(&it)) {
                        true => Self::Argo(argo::discover(repository, clues)?),
                        false => Self::Manifests,
                    }
                }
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
        let clues = Clues::find(repository);
        let uses_argo = !clues.files.is_empty();
        let clusters = match uses_argo && !argo::shows_flux(&repository.tree) {
            true => Vec::new(),
            false => flux::discover(repository).or_else(|it| uses_argo.then(Vec::new).ok_or(it))?,
        };
        // In a repository with both engines, an entry that no Flux root names may be Argo CD's.
        let is_argos = |cluster: &Cluster| {
            let within = |file: &String| path::below(entry, file).is_some();
            !entry.is_empty() && cluster.root.is_assumed() && clues.files.iter().any(within)
        };
        Ok(match clusters.iter().all(is_argos) {
            false => Self::Flux(clusters),
            true if uses_argo => Self::Argo(argo::discover(repository, clues)?),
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
        // A root Application is the one thing that someone must apply.
        let names_a_file =
            repository.entry.as_ref().is_some_and(|it| repository.folder.join(it).is_file());
        let mut planned = match self {
            Self::Flux(_) => return Err(has_an_engine("Flux")),
            Self::Argo(_) if !names_a_file => return Err(has_an_engine("Argo CD")),
            Self::Sets(file) => sets::plan(repository, file, intent)?,
            _ if picks => {
                return Err(Failure::Request(
                    "only a sets.yaml has sets, phases, profiles and a base workspace".into(),
                ));
            }
            Self::Nickel(file) => nickel::plan(repository, file, intent)?,
            Self::Manifests | Self::Argo(_) if values.is_some() => {
                return Err(Failure::Request("only a plan takes --values".into()));
            }
            Self::Manifests | Self::Argo(_) => plain::plan(repository, intent)?,
        };
        repository.config.accept(&mut planned.outcome);
        Ok(planned)
    }
}
