//! The part of the proof that is about objects which change hands.

use groundup_engine::edit::{Candidate, Verdict};
use groundup_manifest::{Object, ObjectId};
use groundup_needs::{is_built_in, own_data, runs_pods, symbol};
use rustc_hash::FxHashMap;

use super::guard::{is_ever_updated, is_guarded, prunes, unguarded};
use super::new_unit::takes_after;
use crate::fleet::Fleet;
use crate::kinds::{HELM, KUSTOMIZE, is_unit};
use crate::load::{Loaded, LoadedUnit};

/// An object, and the unit that applies it.
#[derive(Clone, Copy)]
struct Held<'a> {
    unit: &'a Object,
    object: &'a Object,
}

/// Whether all that `before` applies comes through `candidate`.
pub(super) fn judge(before: &Fleet, after: &Fleet, candidate: &Candidate) -> Verdict {
    if !twins_are_alike(before, after, candidate) {
        return Verdict::Harmful;
    }
    let (mut lost, catalogue) = (Vec::<String>::new(), &*before.catalogue);
    for (cluster, (before, after)) in before.clusters.iter().zip(&after.clusters).enumerate() {
        let (before, after) = (&before.loaded, &after.loaded);
        let (old, new) = (copies(before), copies(after));
        // The folder that takes a load may serve a cluster that never had it.
        let is_gained = |id: &ObjectId| id.group != KUSTOMIZE && !old.contains_key(id);
        if candidate.hands_over() && new.keys().any(is_gained) {
            return Verdict::Harmful;
        }
        for object in before.units.iter().flat_map(LoadedUnit::objects) {
            let id = object.id();
            let (old, new) = (&old[&id], new.get(&id).map_or(&[][..], Vec::as_slice));
            let is_expendable = !is_built_in(&id.group) && !is_unit(&id) && !runs_pods(&id);
            match new {
                [] if candidate.may_lose
                    && is_expendable
                    && own_data(catalogue, object).is_none() =>
                {
                    lost.push(id.to_string())
                }
                // A second unit that applies it would fight the first.
                _ if new.is_empty() || new.len() > old.len() => return Verdict::Harmful,
                _ if !is_sound(cluster, &id, (old, new), candidate) => {
                    return Verdict::Harmful;
                }
                _ => {}
            }
        }
    }
    lost.sort();
    lost.dedup();
    if lost.is_empty() { Verdict::Harmless } else { Verdict::Loses(lost.join(", ")) }
}

fn copies(loaded: &Loaded) -> FxHashMap<ObjectId, Vec<Held<'_>>> {
    let mut copies: FxHashMap<ObjectId, Vec<Held>> = FxHashMap::default();
    for unit in &loaded.units {
        for object in unit.objects() {
            copies.entry(object.id()).or_default().push(Held { unit: &unit.object, object });
        }
    }
    copies
}

/// Whether the copies of one object in one cluster come through `candidate` unharmed.
fn is_sound(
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
fn twins_are_alike(before: &Fleet, after: &Fleet, candidate: &Candidate) -> bool {
    candidate.twins.iter().all(|(cluster, twin, model)| {
        let both = after.clusters[*cluster]
            .loaded
            .get(twin)
            .zip(before.clusters[*cluster].loaded.get(model));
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
