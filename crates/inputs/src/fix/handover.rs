//! The part of the proof that is about objects which change hands.

use groundup_manifest::{Object, ObjectId};
use groundup_needs::symbol;

use super::candidate::Candidate;
use super::flux::{is_ever_updated, is_guarded, prunes, takes_after, unguarded};
use super::world::World;
use crate::flux::{HELM, KUSTOMIZE};

/// An object, and the unit that applies it.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub unit: &'a Object,
    pub object: &'a Object,
}

/// Whether the copies of one object in one cluster come through `candidate` unharmed.
pub(super) fn is_sound(
    cluster: usize,
    id: &ObjectId,
    (old, new): (&[Held], &[Held]),
    candidate: &Candidate,
) -> bool {
    let is_a_move = !candidate.moved.is_empty() && id.group != KUSTOMIZE;
    old.iter().all(|was| match new.iter().find(|it| it.unit.id() == was.unit.id()) {
        // What stays may have taken a name or a field from what goes. Charts may render at random.
        Some(kept) => !is_a_move || was.unit.group() == HELM || is_same(was.object, kept.object),
        None if was.unit.group() == HELM => new.iter().all(|it| same_body(was.object, it.object)),
        None => {
            let is_guarded_first = is_guarded(was.object)
                || candidate.guarded.iter().any(|it| (it.0, &it.1) == (cluster, id));
            let survives = !prunes(was.unit)
                || (is_guarded_first
                    && is_ever_updated(was.object)
                    && new.iter().all(|it| is_guarded(it.object)));
            survives
                && new
                    .iter()
                    .all(|now| is_same(was.object, now.object) && are_unknowns_alike(was, now))
        }
    })
}

/// Whether each new Kustomization is built as its model was, and not only written so.
pub(super) fn twins_are_alike(before: &World, after: &World, candidate: &Candidate) -> bool {
    candidate.twins.iter().all(|(cluster, twin, model)| {
        let both = after.clusters[*cluster].0.get(twin).zip(before.clusters[*cluster].0.get(model));
        both.is_some_and(|(twin, model)| takes_after(twin, model))
    })
}

/// Whether the two units would make the same of `was`, where that does not show in their builds.
fn are_unknowns_alike(was: &Held, now: &Held) -> bool {
    let agree = |field| {
        was.unit.namespace() == now.unit.namespace()
            && was.unit.at(field).to_json() == now.unit.at(field).to_json()
    };
    let substitutes = |held: &Held| !held.unit.at("spec.postBuild").is_null();
    let holds = |wanted: fn(&str) -> bool| was.object.leaves().any(|leaf| wanted(leaf.text()));
    let same_variables = match (substitutes(was), substitutes(now)) {
        (true, true) => agree("spec.postBuild.substituteFrom"),
        (old, new) => old == new,
    };
    (!holds(symbol::is_encrypted) || agree("spec.decryption"))
        && (same_variables || !holds(|text| text.contains("${")))
}

/// Whether the two differ in nothing but a guard.
pub(super) fn is_same(old: &Object, new: &Object) -> bool {
    old == new || unguarded(old) == unguarded(new)
}

/// Helm's own labels do not go along.
fn same_body(old: &Object, new: &Object) -> bool {
    let mut keys = old.entries().chain(new.entries()).filter(|(key, _)| *key != "metadata");
    keys.all(|(key, _)| old[key].to_json() == new[key].to_json())
}
