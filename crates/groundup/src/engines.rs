//! The list of engines, and what they make of a repository.

use groundup_engine::{Analysis, Engines, Scope};
use groundup_model::Outcome;
use groundup_repo::{Failure, Repository};

pub(crate) const ENGINES: Engines = Engines(&[
    &groundup_flux::Flux,
    &groundup_argo::ArgoCd,
    // It takes whatever no other does.
    &groundup_plans::Plans,
]);

/// The cold start of each cluster in `repository`, with help for each error.
pub(crate) fn outcomes(repository: Repository) -> Result<Vec<Outcome>, Failure> {
    let analysis = Analysis::new(ENGINES, repository, Scope::Asked)?;
    Ok(groundup_fix::with_help_for_errors(analysis).into_outcomes())
}
