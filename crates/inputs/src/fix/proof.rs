//! Whether an edit does harm.

use groundup_manifest::ObjectId;
use groundup_model::{Class, Finding, Severity};
use groundup_needs::{is_built_in, own_data, runs_pods};
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::handover::{self, Held};
use super::world::{Key, World};
use crate::flux::{KUSTOMIZE, Loaded, LoadedUnit, is_unit};

pub(super) enum Verdict {
    Harmless,
    /// These objects, which run nothing and hold no data, are no longer applied.
    Loses(String),
    Harmful,
}

pub(super) fn judge(before: &World, after: &World, candidate: &Candidate) -> Verdict {
    let names =
        |world: &World| world.all_outcomes().map(|it| it.cluster.clone()).collect::<Vec<_>>();
    let hides_more = before.all_outcomes().zip(after.all_outcomes()).any(|(before, after)| {
        after.unseen.len() > before.unseen.len() || after.units.len() < before.units.len()
    });
    if hides_more
        || names(before) != names(after)
        || !handover::twins_are_alike(before, after, candidate)
    {
        return Verdict::Harmful;
    }
    let (mut lost, catalogue) = (Vec::<String>::new(), &*before.catalogue);
    for (cluster, ((before, _), (after, _))) in
        before.clusters.iter().zip(&after.clusters).enumerate()
    {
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
                _ if !handover::is_sound(cluster, &id, (old, new), candidate) => {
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

/// The errors and warnings of `after` that `before` lacks.
pub(super) fn new_findings(before: &World, after: &World) -> Vec<Key> {
    let mut known: Vec<Key> = before.findings().map(|it| it.key()).collect();
    let is_new =
        |key: &Key| known.iter().position(|it| it == key).map(|at| known.swap_remove(at)).is_none();
    after.findings().map(|it| it.key()).filter(is_new).collect()
}

/// Whether more units race in `after`, even if retries heal it. Those of `mended` do not count, since
/// they could not come up at all.
pub(super) fn adds_a_race(before: &World, after: &World, mended: &Finding) -> bool {
    let racers = |world: &World| {
        let findings = world.all_outcomes().flat_map(|it| &it.findings);
        let races = findings.filter(|it| it.class == Class::Race && it.supplier != mended.supplier);
        races.flat_map(|it| &it.waiters).filter(|it| !mended.waiters.contains(it)).count()
    };
    racers(after) > racers(before)
}

/// How many errors, and then how many warnings.
pub(super) fn weight(world: &World) -> [usize; 2] {
    [Severity::Error, Severity::Warning]
        .map(|severity| world.findings().filter(|it| it.finding.severity == severity).count())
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
