//! Facts that a step takes away. A later need of one is a need of a new one.

use std::collections::BTreeMap;

use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Absent, Fact, Link, Need, Provision, Relation, Step, Unmet, Yield};
use groundup_needs::Owner;
use groundup_plan::{Action, Deletion, Until, Wait};
use rustc_hash::FxHashMap;

use super::{Move, Replay};

#[derive(Default)]
pub(super) struct Removals {
    /// What is on the cluster at this point of the replay, with what holds because of it.
    present: BTreeMap<ObjectId, (Object, Vec<Fact>)>,
    /// For each fact that was taken away, what stands for its return.
    renewals: FxHashMap<Fact, Fact>,
    /// What the move at each position deleted.
    pub deleted: Vec<(usize, Object)>,
}

impl Removals {
    pub(super) fn write(&mut self, id: ObjectId, object: &Object, yields: &[Yield]) {
        self.present
            .insert(id, (object.clone(), yields.iter().map(|it| it.fact.clone()).collect()));
    }

    pub(super) fn is_about(&self, fact: &Fact) -> bool {
        self.renewals.values().any(|it| it == fact)
    }

    /// Takes away `id` and what goes with it, and returns the facts that stand for their return.
    fn delete(&mut self, id: &ObjectId, position: usize) -> Vec<Fact> {
        let goes = |it: &ObjectId| {
            let is_of_the_kind = || {
                self.present.get(id).is_some_and(|(crd, _)| {
                    crd.at("spec.group").text() == it.group
                        && crd.at("spec.names.kind").text() == it.kind
                })
            };
            it == id
                || (id.is("", "Namespace") && it.namespace == id.name)
                || (id.kind == "CustomResourceDefinition" && is_of_the_kind())
        };
        let gone: Vec<ObjectId> = self.present.keys().filter(|it| goes(it)).cloned().collect();
        let mut renewals = Vec::new();
        for (object, facts) in
            gone.iter().filter_map(|it| self.present.remove(it)).collect::<Vec<_>>()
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

    fn renewed(&self, need: &Need) -> Option<Need> {
        let fact = self.renewals.get(&need.fact)?.clone();
        Some(Need { fact, absent: Absent::Error, ..need.clone() })
    }
}

impl Replay<'_> {
    /// Makes the steps of a move mind what has been deleted, and notes what the move itself changes.
    pub(super) fn follow_removals(
        &mut self,
        part: &ObjectId,
        it: &Move,
        owner: &Owner,
        step: &mut Step,
        aftermath: &mut [Step],
    ) {
        if it.action.target().is_some_and(|target| !target.workspace.is_empty()) {
            return;
        }
        let (inventory, removals) = (&self.scopes.inventories[""], &mut self.removals);
        // The pods that are awaited here need it all anew, even if others started long ago.
        if let Action::Await(Wait { target, until: Until::Current, .. }) = &it.action
            && let Some((workload, _)) = removals.present.get(&target.id)
        {
            let needs =
                inventory.aftermath(workload, owner, &[]).into_iter().flat_map(|step| step.needs);
            let taken = needs
                .filter(|need| need.link.is_some() && removals.renewals.contains_key(&need.fact));
            step.needs.extend(taken.map(|need| need.if_unmet(Unmet::Waits)));
        }
        for need in aftermath.iter_mut().chain([&mut *step]).flat_map(|step| &mut step.needs) {
            removals.renewed(need).into_iter().for_each(|renewed| *need = renewed);
        }
        let written = match &it.action {
            Action::Apply(manifest) => std::slice::from_ref(&manifest.object),
            Action::Run(script) => &script.provides,
            _ => &[],
        };
        written.iter().for_each(|it| {
            removals.write(inventory.id(it), it, &inventory.write_yields(it, owner))
        });
        let renewal = |it: &Yield| {
            Some(Yield { fact: removals.renewals.get(&it.fact)?.clone(), ..it.clone() })
        };
        step.yields.extend(step.yields.iter().filter_map(renewal).collect::<Vec<_>>());

        if let Action::Delete(Deletion { target, .. }) = &it.action {
            let hint = deletion(part, &target.id, &it.origin);
            let renewals = removals.delete(&target.id, self.moves.len());
            self.graph.hints.extend(renewals.into_iter().map(|fact| (fact, hint.clone())));
        }
    }
}

pub(super) fn deletion(part: &ObjectId, id: &ObjectId, at: &Origin) -> Link {
    Link::new(Relation::Deletes.between(part, id), at)
}
