//! Why no cluster was found.

use groundup_repo::Failure;

/// How many candidates an error lists.
const MAX_CANDIDATES: usize = 5;

#[derive(Debug, thiserror::Error)]
pub(super) enum DiscoveryError {
    #[error(
        "found Flux Kustomizations, and nothing that starts them. Looked for a gotk-sync.yaml, a \
         FluxInstance, a script or Terraform module that creates a root, a Flux Kustomization whose path is \
         here, and a bootstrap kit. Run groundup at the top of the repository, or name the folder that Flux starts \
         from with --entry"
    )]
    NoRoot,
    #[error(
        "found no root of Flux that can be trusted. These are named like examples, or hold files that \
         no one root could apply together: {}. Name the folder that Flux starts from with --entry, or \
         with a [[cluster]] in groundup.toml",
        quoted(.0)
    )]
    OnlyCandidates(Vec<String>),
    #[error(
        "{0} starts Flux, and Bicep is not read. Name the folder that Flux starts from with --entry"
    )]
    InBicep(String),
    #[error("--entry {0} is no folder of this repository with YAML in it")]
    NoManifests(String),
}

impl From<DiscoveryError> for Failure {
    fn from(error: DiscoveryError) -> Self {
        Self::of_engine(error)
    }
}

fn quoted(candidates: &[String]) -> String {
    Vec::from_iter(candidates.iter().take(MAX_CANDIDATES).map(|it| format!("`{it}`"))).join(", ")
}
