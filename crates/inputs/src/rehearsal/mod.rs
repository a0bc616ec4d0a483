//! From a repository to the scenario of a rehearsal.
//!
//! What an engine does is written out afresh from the units. What stands in for operators, containers
//! and absent charts is taken from the inferred needs, and never from what the solver makes of them.

mod addresses;
mod argo;
mod flux;
mod helm;
mod payloads;
mod placeholders;
mod plans;
mod preconditions;
mod secrets;
mod stand_ins;

use std::path::Path;

use groundup_model::Outcome;
use groundup_plan::rehearsal::Scenario;

use crate::detect::Input;
use crate::repository::Repository;
use crate::{Failure, Intent, Operation, Options};

/// For each cluster at `path`, its scenario and what `check` expects. A plan's scripts are stood in
/// for, unless `with_scripts`.
pub fn scenarios(
    path: &Path,
    options: &Options,
    with_scripts: bool,
) -> Result<Vec<(Scenario, Outcome)>, Failure> {
    let repository = Repository::open(path, options)?;
    match Input::detect(path, &repository)? {
        Input::Flux(clusters) => {
            clusters.iter().map(|it| flux::scenario(&repository, it)).collect()
        }
        Input::Argo(starts) => {
            let of_each = starts.iter().map(|it| argo::scenarios(&repository, it));
            Ok(of_each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
        }
        input => {
            let (operation, default_namespace) = (Some(Operation::Init), Some("default".into()));
            let planned = input
                .plan(&repository, &Intent { operation, default_namespace, ..Intent::default() })?;
            Ok(vec![(plans::scenario(&repository, planned.plan, with_scripts)?, planned.outcome)])
        }
    }
}
