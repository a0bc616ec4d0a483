//! Makes the steps of an instruction account for what has been deleted before it.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Link, Relation, Step, Unmet, Yield};
use groundup_needs::Owner;
use groundup_plan::{Action, Deletion, Until, Wait};

use super::lowered::Lowered;
use super::stages::Instruction;

/// Points the needs of an instruction at the renewals of deleted facts, and records what the
/// instruction itself writes or deletes.
pub(super) fn follow_removals(
    lowered: &mut Lowered,
    part: &ObjectId,
    instruction: &Instruction,
    owner: &Owner,
    step: &mut Step,
    aftermath: &mut [Step],
) {
    if instruction.action.target().is_some_and(|target| !target.workspace.is_empty()) {
        return;
    }
    let (inventory, removals) = (&lowered.scopes.inventories[""], &mut lowered.removals);
    // The awaited pods need what was deleted, even if earlier pods started with it.
    if let Action::Await(Wait { target, until: Until::Current, .. }) = &instruction.action
        && let Some((workload, _)) = removals.present.get(&target.id)
    {
        let needs =
            inventory.aftermath(workload, owner, &[]).into_iter().flat_map(|step| step.needs);
        let taken =
            needs.filter(|need| need.link.is_some() && removals.renewals.contains_key(&need.fact));
        step.needs.extend(taken.map(|need| need.if_unmet(Unmet::Waits)));
    }
    for need in aftermath.iter_mut().chain([&mut *step]).flat_map(|step| &mut step.needs) {
        removals.renewed(need).into_iter().for_each(|renewed| *need = renewed);
    }
    let written = match &instruction.action {
        Action::Apply(manifest) => std::slice::from_ref(&manifest.object),
        Action::Run(script) => &script.provides,
        _ => &[],
    };
    written.iter().for_each(|object| {
        removals.write(inventory.id(object), object, &inventory.write_yields(object, owner))
    });
    let renewal = |yielded: &Yield| {
        Some(Yield { fact: removals.renewals.get(&yielded.fact)?.clone(), ..yielded.clone() })
    };
    step.yields.extend(step.yields.iter().filter_map(renewal).collect::<Vec<_>>());

    if let Action::Delete(Deletion { target, .. }) = &instruction.action {
        let hint = deletion(part, &target.id, &instruction.origin);
        let renewals = removals.delete(&target.id, lowered.instructions.len());
        lowered.graph.hints.extend(renewals.into_iter().map(|fact| (fact, hint.clone())));
    }
}

pub(super) fn deletion(part: &ObjectId, id: &ObjectId, at: &Origin) -> Link {
    Link::new(Relation::Deletes.between(part, id), at)
}
