//! Testing the guess that a folder, in which no engine has a root, is manifests to apply together.

use std::collections::BTreeSet;

use groundup_manifest::{Origin, path};
use groundup_model::{Class, Finding, Obstacle, Outcome, Severity};
use groundup_repo::Repository;
use groundup_repo::layout::{is_aside, kustomization_folders};

use crate::error::PlanError;

/// How many folders are suggested.
const CANDIDATES: usize = 8;

/// Refuses the `outcome` of a folder that is something else: the source of a program, or
/// kustomizations that are alternatives to one another.
pub(crate) fn test(repository: &Repository, outcome: &Outcome) -> Result<(), PlanError> {
    let tree = &repository.tree;
    let errors = || outcome.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let of_units = outcome.units.iter().map(|(unit, _)| &unit.origin);
    let of_errors = errors().flat_map(|error| &error.chain).map(|step| &step.link.origin);
    let files: BTreeSet<&str> = of_units.chain(of_errors).filter_map(Origin::file).collect();
    let kustomizations: BTreeSet<&str> = kustomization_folders(tree).collect();
    let is_meant = repository.entry.is_some() || kustomizations.contains("");
    if is_meant || files.is_empty() {
        return Ok(());
    }
    let has_charts = tree.files().any(|(file, _)| path::file_name(file) == "Chart.yaml");
    let has_other_yaml = outcome.unseen.iter().any(|unseen| unseen.why == Obstacle::NotAnObject);
    let is_flat = files.iter().any(|file| path::parent(file).is_empty());
    let rests_on_the_guess = |finding: &Finding| {
        let mut places = finding.chain.iter().filter_map(|step| step.link.origin.file());
        let may_clash = kustomizations.len() > 1 || has_other_yaml;
        let is_mixed = has_charts || (may_clash && finding.class == Class::Invalid);
        places.any(is_aside) || (is_mixed && !is_flat)
    };
    if !files.iter().all(|file| is_aside(file)) && !errors().any(rests_on_the_guess) {
        return Ok(());
    }
    let loose = files
        .iter()
        .filter(|file| !path::folders(file).any(|folder| kustomizations.contains(folder)));
    let folders: BTreeSet<&str> =
        loose.map(|file| path::parent(file)).chain(kustomizations.iter().copied()).collect();
    let mut folders: Vec<&str> = folders.into_iter().filter(|folder| !folder.is_empty()).collect();
    folders.sort_by_key(|folder| (is_aside(folder), folder.matches('/').count()));
    let candidates = folders.into_iter().take(CANDIDATES).map(String::from).collect();
    Err(PlanError::NoCluster { folder: repository.folder.clone(), candidates })
}
