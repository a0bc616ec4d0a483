//! Moving objects to an earlier or a later Kustomization that already exists.

use groundup_engine::edit::{Candidate, Spot};
use groundup_manifest::ObjectId;
use groundup_model::{Edit, Risk};

use super::batch::{Batch, batches_of};
use super::context::EditContext;
use super::layout;
use super::new_unit::new_unit_id;
use super::relocate::move_documents;
use super::split::{LATER, Position, split_edits};
use crate::load::LoadedUnit;

pub(super) fn move_edits(context: &EditContext) -> Vec<Candidate> {
    let in_chain = context.named_units().chain(context.waiters());
    let mut units: Vec<&LoadedUnit> =
        in_chain.filter_map(|unit| context.kustomization(unit)).collect();
    units.sort_by_key(|unit| unit.object.id());
    units.dedup_by_key(|unit| unit.object.id());
    let [waiter, supplier] =
        [context.waiters().next(), context.supplier()].map(|unit| context.kustomization(unit?));
    let mut candidates = Vec::new();
    for batch in units.iter().flat_map(|unit| batches_of(context, unit)) {
        let is_other = |unit: &&LoadedUnit| unit.object != batch.from.object;
        let later = context.unit(&new_unit_id(&batch.from.object, &format!("-{LATER}")));
        let targets = units.iter().copied().chain(later).filter(is_other);
        candidates.extend(targets.filter_map(|to| moving_to(context, &batch, to)));

        let first =
            waiter.filter(|_| supplier.is_some_and(|unit| !is_other(&unit))).unwrap_or(batch.from);
        let positions = [Position::Before(first), Position::After(batch.from)];
        for position in positions.into_iter().chain(supplier.filter(is_other).map(Position::After))
        {
            candidates.extend(split_edits(context, &batch, position));
        }
    }
    candidates
}

/// In each cluster, the batch goes to the Kustomization with the same name as `to`.
fn moving_to(context: &EditContext, batch: &Batch, to: &LoadedUnit) -> Option<Candidate> {
    let (mut draft, mut homes, mut risk) = (context.draft.clone(), Vec::new(), None);
    let mut edited: Vec<&Spot> = Vec::new();
    for owner in &batch.owners {
        let receiver = owner.context.unit(&to.id())?;
        homes.push(owner.context.folder(&receiver.object)?);
        risk = risk.or(change_of_rights(owner.unit, receiver));
        let Some(template) = &owner.template else { continue };
        let checks = owner.health_checks(&template.written)?;
        if !edited.contains(&&template.source) {
            edited.push(&template.source);
            draft.remove_items(&template.source.at("spec.healthChecks"), &checks)?;
        }
        // `wait` checks everything.
        for (_, check) in checks.iter().filter(|_| !receiver.spec.wait.is_true()) {
            draft
                .include(&context.draft.source(&receiver.object)?.at("spec.healthChecks"), check)?;
        }
    }
    let folder = layout::common_base(&context.fleet.tree, &homes)?;
    let summary = Edit::Move(batch.what.clone(), batch.from.object.id(), to.object.id());
    let moved =
        move_documents(context, batch, |_| Some(folder.clone()), Candidate::new(summary, draft))?;
    let is_earlier = batch.from.spec.dependency_on(&to.id()).is_some();
    let moved = if is_earlier { moved } else { batch.flag_dropped_wait(moved) };
    Some(risk.into_iter().fold(moved, Candidate::endangering))
}

fn change_of_rights(from: &LoadedUnit, receiver: &LoadedUnit) -> Option<Risk> {
    let [old, new] = [from, receiver].map(|unit| match unit.spec.service_account.text() {
        "" => None,
        name => Some(ObjectId::new("", "ServiceAccount", unit.object.namespace(), name)),
    });
    (old != new).then_some(Risk::OtherAccount { old, new })
}
