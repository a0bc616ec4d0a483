//! Which format an input has, and its plan.

use groundup_engine::Intent;
use groundup_manifest::path;
use groundup_repo::{Choices, Failure, Repository};

use crate::error::PlanError;
use crate::{Planned, nickel, plain, sets};

#[derive(PartialEq)]
pub(crate) enum Format {
    /// With the plan's file, named from the repository's folder.
    Sets(String),
    Nickel(String),
    /// A file, a folder or a kustomization.
    Manifests,
}

impl Format {
    pub(crate) fn of(repository: &Repository) -> Result<Self, PlanError> {
        let entry = repository.entry.as_deref().unwrap_or_default().trim_end_matches('/');
        if repository.starts_at_a_file() {
            return Ok(match path::file_name(entry) {
                sets::FILE_NAME => Self::Sets(entry.into()),
                name if name.ends_with(".ncl") => Self::Nickel(entry.into()),
                _ => Self::Manifests,
            });
        }
        let holds =
            |name| path::join(entry, name).filter(|file| repository.folder.join(file).is_file());
        match (holds(sets::FILE_NAME), holds(nickel::FILE_NAME)) {
            (Some(sets), Some(nickel)) => Err(PlanError::TwoPlans(sets, nickel)),
            (Some(file), None) => Ok(Self::Sets(file)),
            (None, Some(file)) => Ok(Self::Nickel(file)),
            (None, None) => Ok(Self::Manifests),
        }
    }

    pub(crate) fn plan(
        &self,
        repository: &Repository,
        intent: &Intent,
    ) -> Result<Planned, Failure> {
        let Choices { values, sets, phases, profile, base_workspace } = &repository.options.plan;
        let picks =
            !sets.is_empty() || !phases.is_empty() || profile.is_some() || base_workspace.is_some();
        match self {
            Self::Sets(file) => sets::plan(repository, file, intent),
            _ if picks => Err(PlanError::NoSets.into()),
            Self::Nickel(file) => nickel::plan(repository, file, intent),
            Self::Manifests if values.is_some() => Err(PlanError::NoValues.into()),
            Self::Manifests => plain::plan(repository, intent),
        }
    }
}
