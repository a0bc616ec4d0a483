//! Facts that a deletion undoes. Whatever needs one later needs it to be supplied again.

use std::collections::BTreeMap;

use groundup_manifest::{Object, ObjectId};
use groundup_model::{Absent, Fact, Need, Provision, Yield};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Removals {
    /// What is on the cluster at this point of the sequence, with what holds because of it.
    pub present: BTreeMap<ObjectId, (Object, Vec<Fact>)>,
    /// For each fact that was undone, the fact that it has been supplied again.
    pub renewals: FxHashMap<Fact, Fact>,
    /// What the instruction at each position deleted.
    pub deleted: Vec<(usize, Object)>,
}

impl Removals {
    pub(super) fn write(&mut self, id: ObjectId, object: &Object, yields: &[Yield]) {
        self.present.insert(
            id,
            (object.clone(), yields.iter().map(|yielded| yielded.fact.clone()).collect()),
        );
    }

    pub(super) fn is_about(&self, fact: &Fact) -> bool {
        self.renewals.values().any(|renewal| renewal == fact)
    }

    /// Removes `id` and what is deleted with it, and returns the renewal of each fact that is undone.
    pub(super) fn delete(&mut self, id: &ObjectId, position: usize) -> Vec<Fact> {
        let goes = |other: &ObjectId| {
            let is_of_the_kind = || {
                self.present.get(id).is_some_and(|(crd, _)| {
                    crd.at("spec.group").text() == other.group
                        && crd.at("spec.names.kind").text() == other.kind
                })
            };
            other == id
                || (id.is("", "Namespace") && other.namespace == id.name)
                || (id.kind == "CustomResourceDefinition" && is_of_the_kind())
        };
        let gone: Vec<ObjectId> =
            self.present.keys().filter(|other| goes(other)).cloned().collect();
        let mut renewals = Vec::new();
        for (object, facts) in
            gone.iter().filter_map(|other| self.present.remove(other)).collect::<Vec<_>>()
        {
            self.deleted.push((position, object));
            for fact in facts {
                let latest = self.renewals.get(&fact).unwrap_or(&fact);
                let renewal = Fact::from(Provision::Renewal(Box::new(latest.clone())));
                renewals.push(renewal.clone());
                self.renewals.insert(fact, renewal);
            }
        }
        renewals
    }

    pub(super) fn renewed(&self, need: &Need) -> Option<Need> {
        let fact = self.renewals.get(&need.fact)?.clone();
        Some(Need { fact, absent: Absent::Error, ..need.clone() })
    }
}
