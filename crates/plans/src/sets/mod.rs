//! `sets.yaml`: sets of phases, on Kubernetes or kcp. `docs/sets.md` has the format.

mod audit;
mod format;
mod inputs;
mod order;
mod phase;
mod pick;

use std::time::Duration;

use groundup_engine::{Intent, Operation};
use groundup_manifest::{Error, path};
use groundup_model::Outcome;
use groundup_needs::runs_pods;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};

use self::format::{Index, Set};
use self::phase::Renderer;
use self::pick::Picks;
use crate::error::PlanError;
use crate::legacy_name;
use crate::planned::Planned;
use crate::sequence::{PlanFolder, Sequence, Values, kcp, lower, merge};

pub(crate) const FILE_NAME: &str = "sets.yaml";
const TIMEOUT: Duration = Duration::from_secs(60);

/// A loaded plan, which can be rendered for any profile.
struct Sets<'a> {
    repository: &'a Repository,
    baseline: &'a Baseline,
    folder: PlanFolder,
    index: &'a Index,
    values: &'a Values,
    faults: Vec<Error>,
}

/// `file` is the `sets.yaml`, named from the repository's folder.
pub(crate) fn plan(
    repository: &Repository,
    file: &str,
    intent: &Intent,
) -> Result<Planned, Failure> {
    if intent.operation.is_some_and(|operation| operation != Operation::Init) {
        return Err(PlanError::OnlyApplied(file.into()).into());
    }
    let choices = &repository.options.plan;
    let mut folder = PlanFolder::of(repository, file, intent)?;
    let source = folder
        .file(path::file_name(file), &Default::default())?
        .ok_or_else(|| Failure::NoSuchEntry(file.into()))?;
    let (index, mut faults) = Index::read(&source);
    let values = folder.values(choices.values.as_deref(), source.origin())?;
    faults.extend(values.errors.iter().cloned().chain(inputs::strays(&index, &values)));
    faults.extend(audit::audit(repository, &mut folder, &index, source.origin())?);
    let picks = Picks::new(&index, choices)?;
    let baseline = Baseline::declared(repository)?;
    let mut sets =
        Sets { repository, baseline: &baseline, folder, index: &index, values: &values, faults };

    let (sequence, none) = (sets.sequence(&picks, choices.profile.as_deref()), Sequence::default());
    let lowered = lower(repository, &baseline, &none, &sequence);
    let mut plan = Sequence { stages: picks.listed(&sequence), ..Sequence::default() }
        .plan(intent.operation.is_none());
    lowered.inform(&mut plan);
    let mut outcome: Outcome = lowered.outcome();
    // A check covers every profile.
    for profile in index
        .profiles()
        .into_iter()
        .filter(|_| intent.operation.is_none() && choices.profile.is_none())
    {
        let sequence = sets.sequence(&picks, Some(profile));
        let other = lower(repository, &baseline, &none, &sequence).outcome();
        merge(&mut outcome, other, Some(profile));
    }
    // Sets of one plan share objects, so all of them share one Lease.
    let ids = sequence
        .instructions()
        .filter_map(|instruction| instruction.action.target())
        .map(|target| &target.id);
    let opening = index.sets.first().map_or("", |set| &set.name);
    let namespace = repository.options.namespace.as_deref().unwrap_or("default");
    plan.name = match ids.filter(|id| runs_pods(id)).min() {
        Some(workload) => legacy_name::of_object(workload),
        None => legacy_name::of_place(&sets.folder, file, opening, namespace),
    };
    let on_kcp = plan
        .tasks
        .iter()
        .filter_map(|task| task.action.target())
        .any(|target| !target.workspace.is_empty());
    plan.home = on_kcp.then(|| choices.base_workspace.as_deref().unwrap_or(kcp::ROOT).into());
    (plan.timeout, plan.inputs) = (Some(TIMEOUT), values.leaves());
    plan.declared = sequence.declared();
    plan.is_partial = sequence.is_partial();
    (plan.identity.namespace, plan.identity.uses_namespace) = (namespace.into(), true);
    Ok(Planned { plan, outcome, gaps: Vec::new(), catalogue: repository.catalogue.clone() })
}

impl Sets<'_> {
    /// All the sets: those that are picked in their order, and then the others, switched off.
    fn sequence(&mut self, picks: &Picks, profile: Option<&str>) -> Sequence {
        let (repository, index) = (self.repository, self.index);
        let base =
            repository.options.plan.base_workspace.as_deref().filter(|base| *base != kcp::ROOT);
        let mut sequence = Sequence {
            faults: self.faults.clone(),
            given_workspaces: Vec::from_iter(base.map(String::from)),
            ..Sequence::default()
        };
        for set in picks.sets(index) {
            let mut renderer = Renderer::new(&mut self.folder, set, self.values, base);
            let off = |phase| picks.off(set, phase, profile);
            sequence
                .stages
                .extend(set.phases.iter().map(|phase| renderer.stage(phase, off(phase))));
        }
        sequence.place(
            repository,
            self.baseline,
            repository.options.namespace.as_deref().unwrap_or("default"),
        );
        if picks.leaves_the_order_open() {
            let names: Vec<&str> = index.sets.iter().map(|set: &Set| set.name.as_str()).collect();
            let order = order::by_needs(
                &lower(repository, self.baseline, &Sequence::default(), &sequence),
                &names,
            );
            sequence.stages.sort_by_key(|stage| {
                order.iter().position(|section| *section == stage.part.id.namespace)
            });
        }
        sequence
    }
}
