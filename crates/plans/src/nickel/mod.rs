//! Nickel manifest plans: four operations, each a list of steps. `docs/nickel.md` has the format.

mod files;
mod format;
mod steps;

use groundup_engine::{Intent, Operation};
use groundup_manifest::{Error, Node, Origin};
use groundup_needs::runs_pods;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};

use self::files::Files;
use crate::error::PlanError;
use crate::legacy_name;
use crate::planned::Planned;
use crate::sequence::{PlanFolder, Sequence, lower, merge};
use crate::shape::Shape;

pub(crate) const FILE_NAME: &str = "manifest_plan.ncl";

/// `file` is the plan, named from the repository's folder.
pub(crate) fn plan(
    repository: &Repository,
    file: &str,
    intent: &Intent,
) -> Result<Planned, Failure> {
    let mut folder = PlanFolder::of(repository, file, intent)?;
    let (value, error) = evaluate(repository, &folder, file)?;
    let mut shape = Shape::default();
    let operations = value.map(|value| format::read(&mut shape, &value)).unwrap_or_default();
    // Where Nickel and our own check report the same line, our message is clearer.
    let error =
        error.filter(|error| !shape.errors.iter().any(|known| known.origin == error.origin));
    let mut values =
        folder.values(repository.options.plan.values.as_deref(), &Origin::new(file, 1))?;
    let faults: Vec<Error> =
        shape.errors.into_iter().chain(error).chain(values.errors.clone()).collect();
    let inputs = values.leaves();
    let namespace =
        repository.options.namespace.as_deref().or(values.tree["namespace"].non_empty());
    let namespace = namespace.unwrap_or("default").to_owned();
    values.tree.set(&["namespace"], Node::string(&namespace, &Origin::default()));

    let baseline = Baseline::declared(repository)?;
    let mut files = Files { folder, values: &values, namespace: &namespace };
    let mut all = Sequence { faults, ..Sequence::default() };
    for (operation, steps) in Operation::ALL.into_iter().zip(&operations) {
        all.stages.extend(steps::stages(&mut files, operation, steps, &all));
    }
    all.place(repository, &baseline, &namespace);
    all.claim_script_products();
    let only = |operation: Operation| {
        let stages = all.stages.iter().filter(|stage| stage.part.id.namespace == operation.name());
        Sequence {
            stages: stages.cloned().collect(),
            faults: all.faults.clone(),
            ..Sequence::default()
        }
    };

    let (init, none) = (only(Operation::Init), Sequence::default());
    let mut plan =
        intent.operation.map_or_else(|| all.plan(true), |operation| only(operation).plan(false));
    let mut outcome = None;
    for operation in Operation::ALL
        .into_iter()
        .filter(|operation| intent.operation.is_none_or(|asked| asked == *operation))
    {
        let (earlier, sequence) =
            (if operation == Operation::Init { &none } else { &init }, only(operation));
        let lowered = lower(repository, &baseline, earlier, &sequence);
        lowered.inform(&mut plan);
        match &mut outcome {
            None => outcome = Some(lowered.outcome()),
            Some(whole) => merge(whole, lowered.outcome(), None),
        }
    }
    // A restart that times out is explained by what `init` knows of the workload.
    let mut known = groundup_plan::Plan::default();
    lower(repository, &baseline, &none, &init).inform(&mut known);
    known.needs.extend(std::mem::take(&mut plan.needs));
    (plan.needs, plan.inputs) = (known.needs, inputs);
    let opening = all.stages.first().map_or("", |stage| &stage.part.id.name);
    plan.name = match all
        .instructions()
        .filter_map(|instruction| instruction.action.target())
        .find(|target| runs_pods(&target.id))
    {
        Some(workload) => legacy_name::of_object(&workload.id),
        None => legacy_name::of_place(&files.folder, file, opening, &namespace),
    };
    // A step that names a PersistentVolumeClaim deletes it, whoever created it.
    for task in &mut plan.tasks {
        if let groundup_plan::Action::Delete(deletion) = &mut task.action {
            deletion.is_own |= groundup_needs::is_volume(&deletion.target.id);
        }
    }
    (plan.declared, plan.is_partial) = (all.declared(), all.is_partial());
    (plan.identity.namespace, plan.identity.uses_namespace) = (namespace.clone(), true);
    let (outcome, catalogue) = (outcome.unwrap_or_default(), repository.catalogue.clone());
    Ok(Planned { plan, outcome, gaps: Vec::new(), catalogue })
}

#[cfg(feature = "nickel")]
fn evaluate(
    repository: &Repository,
    folder: &PlanFolder,
    file: &str,
) -> Result<(Option<Node>, Option<Error>), Failure> {
    let home = folder.disk.path(&folder.disk.locate("").unwrap_or_default());
    let plan = folder
        .disk
        .path(&folder.disk.locate(file).ok_or_else(|| Failure::NoSuchEntry(file.into()))?);
    let evaluation = groundup_nickel::evaluate(
        &repository.options.program,
        &plan,
        repository.overlay.get(file).and_then(Option::as_deref),
        &home,
        folder.disk.checkout().unwrap_or(&home),
    );
    let evaluation = evaluation.map_err(PlanError::NickelProcess)?;
    Ok((evaluation.value, evaluation.error))
}

#[cfg(not(feature = "nickel"))]
fn evaluate(
    _: &Repository,
    _: &PlanFolder,
    file: &str,
) -> Result<(Option<Node>, Option<Error>), Failure> {
    Err(PlanError::WithoutNickel(file.into()).into())
}
