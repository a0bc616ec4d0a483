//! The waves of a sync. A refused object holds back the later waves, but not the rest of its own.

use std::collections::BTreeMap;

use groundup_manifest::Object;
use groundup_model::{
    Absent, Api, Fact, Need, NeedKind, Relation, Supply, Symptom, Term, Unmet, Wave, Yield,
};
use groundup_needs::{Owner, is_built_in};

use super::Syncing;
use crate::kinds::GROUP;
use crate::load::{Phase, Task};

pub(super) type Order = (Phase, i64);

/// What some objects need in order to be accepted, and what then holds.
#[derive(Default)]
pub(super) struct Write {
    pub needs: Vec<Need>,
    pub yields: Vec<Yield>,
    /// It is not among the first of its wave, though it may need nothing.
    pub late: bool,
}

impl Syncing<'_, '_> {
    pub(super) fn waves(&mut self) {
        let unit = self.unit;
        let mut waves: BTreeMap<Order, Vec<&Task>> =
            unit.releases.iter().map(|it| (it.order, Vec::new())).collect();
        unit.tasks.iter().for_each(|it| waves.entry(it.order()).or_default().push(it));
        let after_the_sync = waves.keys().copied().find(|(phase, _)| *phase == Phase::PostSync);
        let (begun, count) = (self.sequence.last.clone(), waves.len());
        for (index, (order, tasks)) in waves.into_iter().enumerate() {
            if after_the_sync == Some(order) {
                self.turn_healthy();
            }
            let writes = self.write(order, &tasks);
            self.start_pods(order, &tasks, &begun);
            self.awaited.extend(writes.into_iter().map(Need::structural));
            // The last wave gates nothing but the Application's own health.
            self.await_health(order, &tasks, index + 1 < count);
        }
    }

    /// Writes the objects of one wave. Returns what holds once those that may be refused are in.
    fn write(&mut self, order: Order, tasks: &[&Task]) -> Vec<Fact> {
        let inventory = self.lowering.inventory;
        let own: Vec<Fact> =
            tasks.iter().map(|it| Fact::Exists(inventory.id(&it.object))).collect();
        let mut writes: Vec<Write> = tasks.iter().map(|task| self.write_of(task)).collect();
        writes.extend(self.unlisted_writes(order));
        let namespaces: Vec<&Fact> =
            own.iter().filter(|it| it.object().is_some_and(|id| id.is("", "Namespace"))).collect();
        let given = &self.lowering.graph.steps[0].yields;
        let mut groups = vec![Write::default()];
        for (index, mut write) in writes.into_iter().enumerate() {
            // Within a wave, Kubernetes' own kinds go in before webhooks, and namespaces first of all.
            let is_early = tasks.get(index).is_none_or(|it| is_built_in(it.object.group()));
            write.needs.retain(|need| match &need.trigger {
                Some(webhook) => !is_early || !own.contains(webhook),
                None if need.kind != NeedKind::Namespace => true,
                None => {
                    !self.created.contains(&need.fact)
                        && !namespaces.contains(&&need.fact)
                        && !given.iter().any(|it| it.fact == need.fact)
                }
            });
            match groups.iter_mut().find(|it| it.is_like(&write)) {
                Some(group) => group.yields.append(&mut write.yields),
                None => groups.push(write),
            }
        }
        let refusable = groups.split_off(1);
        let is_at_risk =
            |it: &Write| it.needs.iter().any(|it| it.unmet.blocks() && it.trigger.is_none());
        let (may_stall, first) = (refusable.iter().any(is_at_risk), groups.remove(0).yields);
        let present: Vec<&Task> = tasks
            .iter()
            .zip(&own)
            .filter(|(_, own)| first.iter().any(|it| it.fact == **own))
            .map(|(it, _)| *it)
            .collect();
        self.then([], first);
        if may_stall {
            self.allow_for_half_a_sync(order, &present);
        }
        let branch = |write: Write| {
            let (step, done) = self.sequence.branch();
            self.lowering.push(step.needing(write.needs).yielding(write.yields).promptly());
            done
        };
        refusable.into_iter().map(branch).collect()
    }

    fn write_of(&self, task: &Task) -> Write {
        let (inventory, object, owner) =
            (self.lowering.inventory, &task.object, self.owner_of(task));
        if self.lies_within(&object.id()) {
            return Write::default();
        }
        let yields = inventory.write_yields(object, &owner);
        if task.optional || self.unit.elsewhere {
            return Write {
                needs: self.left_out(task, &owner).into_iter().collect(),
                yields,
                late: false,
            };
        }
        let mut needs = inventory.write_needs(object, &owner);
        let is_engines = object.group() == GROUP && object.kind().starts_with("App");
        let is_known = match self.defined.get(&object.group_kind()) {
            Some(crd) => may_serve(crd, object.version()),
            None => !self.skips_dry_run(task),
        };
        if is_known || is_engines {
            // The kind has been checked, or its CRD has been moved ahead.
            needs.retain(|need| need.kind != NeedKind::Crd);
        } else if self.unit.object.at("spec.syncPolicy").get("retry").is_some() {
            // With both the option and retries of its own, the Application is meant to wait.
            needs
                .iter_mut()
                .filter(|it| it.kind == NeedKind::Crd)
                .for_each(|it| it.unmet = Unmet::Waits);
        }
        Write { needs, yields, late: is_a_webhook(object) }
    }

    /// A chart is rendered again when an API arrives, but only self-healing applies what is new.
    fn left_out(&self, task: &Task, owner: &Owner) -> Option<Need> {
        let install = &self.unit.releases[task.release?].install;
        let (object, lost) = (&task.object, vec![Term::Short(task.object.id())]);
        let tested = install.optional.iter().find(|(.., all)| {
            all.iter().any(|it| it.kind == object.kind() && it.name == object.name())
        });
        let (api, origin) = tested
            .map_or((Api::of(object), &object["kind"].origin), |(api, at, _)| (api.clone(), at));
        let statement = Relation::RendersIfServed(lost.clone()).between(self.name.clone(), &api);
        let need = self
            .lowering
            .inventory
            .api_need(api, statement, origin)
            .filter(|_| !self.unit.policy.self_heal)?;
        let loss = Symptom::NotSyncedAgain(lost);
        Some(owner.owns(need.if_unmet(Unmet::CarriesOn).if_absent(Absent::Assumed).showing(loss)))
    }

    pub(super) fn owner_of(&self, task: &Task) -> Owner {
        let release = task.release.filter(|_| task.outlined).map(|it| &self.unit.releases[it]);
        let doubt = release.and_then(|it| it.install.outline.doubt.as_ref());
        self.owner(Supply::Applied(self.when(task.order())).by(self.name.clone()), doubt)
    }

    /// The wave, where that tells anything.
    pub(super) fn when(&self, (phase, wave): Order) -> Option<Wave> {
        let (first, last) = (self.unit.tasks.first(), self.unit.tasks.last());
        match phase {
            Phase::Sync if wave == 0 && first.map(Task::order) == last.map(Task::order) => None,
            Phase::Sync if first.is_some_and(|it| it.phase == phase) => {
                Some(Wave { phase: None, number: wave })
            }
            _ => Some(Wave { phase: Some(format!("{phase:?}").into()), number: wave }),
        }
    }
}

impl Write {
    fn is_like(&self, other: &Self) -> bool {
        let same = |a: &Need, b: &Need| {
            (&a.fact, &a.trigger, a.unmet, a.doubt()) == (&b.fact, &b.trigger, b.unmet, b.doubt())
        };
        self.late == other.late
            && self.needs.len() == other.needs.len()
            && self.needs.iter().zip(&other.needs).all(|(a, b)| same(a, b))
    }
}

/// The catalogue's outline of a CRD names no version.
fn may_serve(crd: &Object, version: &str) -> bool {
    let versions = crd.at("spec.versions").items();
    versions.is_empty()
        || versions
            .iter()
            .any(|it| it["name"].text() == version && it["served"].as_bool() != Some(false))
}

fn is_a_webhook(object: &Object) -> bool {
    object.group() == "admissionregistration.k8s.io" && object.get("webhooks").is_some()
}
