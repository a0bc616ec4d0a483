//! Moving objects to an earlier or a later Kustomization that is there already.

use groundup_engine::edit::{Candidate, Spot};
use groundup_engine::stages::short;
use groundup_manifest::Object;

use super::dependencies::dependency;
use super::load::Load;
use super::new_unit::twin_id;
use super::split::{LATER, Place};
use super::{Scene, layout};
use crate::load::LoadedUnit;

impl<'a> Scene<'a> {
    pub(super) fn moves(&self) -> Vec<Candidate> {
        let in_chain = self.named_units().chain(self.waiters());
        let mut units: Vec<&LoadedUnit> =
            in_chain.filter_map(|it| self.kustomization(it)).collect();
        units.sort_by_key(|it| it.object.id());
        units.dedup_by_key(|it| it.object.id());
        let [waiter, supplier] = [self.waiters().next(), self.supplier()]
            .map(|unit| Some(&self.kustomization(unit?)?.object));
        let mut candidates = Vec::new();
        for load in units.iter().flat_map(|unit| self.loads(unit)) {
            let is_other = |it: &&Object| *it != load.from;
            let later = self.unit(&twin_id(load.from, &format!("-{LATER}")));
            let targets = units.iter().copied().chain(later).map(|it| &it.object).filter(is_other);
            candidates.extend(targets.filter_map(|to| self.moving_to(&load, to)));

            let first = waiter.filter(|_| supplier == Some(load.from)).unwrap_or(load.from);
            let places = [Place::Before(first), Place::After(load.from)];
            for place in places.into_iter().chain(supplier.filter(is_other).map(Place::After)) {
                candidates.extend(self.splits(&load, place));
            }
        }
        candidates
    }

    /// In each cluster, the load goes to the namesake of `to`.
    fn moving_to(&self, load: &Load, to: &Object) -> Option<Candidate> {
        let (mut draft, mut homes, mut danger) = (self.draft.clone(), Vec::new(), None);
        let mut edited: Vec<&Spot> = Vec::new();
        for holder in &load.holders {
            let taker = &holder.scene.unit(&to.id())?.object;
            homes.push(holder.scene.folder(taker)?);
            danger = danger.or(change_of_rights(&holder.unit.object, taker));
            let Some(model) = &holder.model else { continue };
            let checks = holder.health_checks(&model.written)?;
            if !edited.contains(&&model.source) {
                edited.push(&model.source);
                draft.remove_items(&model.source.at("spec.healthChecks"), &checks)?;
            }
            // `wait` checks everything.
            for (_, check) in checks.iter().filter(|_| !taker.at("spec.wait").is_true()) {
                draft.include(&self.draft.source(taker)?.at("spec.healthChecks"), check)?;
            }
        }
        let folder = layout::common_base(&self.fleet.tree, &homes)?;
        let summary = format!("move {} from {} to {}", load.what, short(load.from), short(to));
        let moved = self.carry(load, |_| Some(folder.clone()), Candidate::new(summary, draft))?;
        let mut earlier = load.from.at("spec.dependsOn").items().iter();
        let is_earlier = earlier.any(|it| dependency(load.from, it) == to.id());
        let moved = if is_earlier { moved } else { load.postponed(moved) };
        Some(danger.into_iter().fold(moved, Candidate::endangering))
    }
}

fn change_of_rights(giver: &Object, taker: &Object) -> Option<String> {
    let [old, new] = [giver, taker].map(|unit| match unit.at("spec.serviceAccountName").text() {
        "" => "Flux's default account".into(),
        name => format!("ServiceAccount {}/{name}", unit.namespace()),
    });
    (old != new).then(|| format!("it is then applied as {new}, and not as {old}"))
}
