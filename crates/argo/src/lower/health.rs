//! What a wave waits for before the next may start.

use groundup_manifest::GroupKind;
use groundup_model::{Absent, Doubt, Fact, Need, NeedKind, Relation, Step, Supply, Term, Unmet};
use groundup_needs::{Judge, release_pods};

use super::Syncing;
use super::wave::Order;
use crate::kinds::{GROUP, is_unit};
use crate::load::{Script, Task};

/// Leaves an object out of its Application's health, though not out of its wave's.
const IGNORE: &str = "argocd.argoproj.io/ignore-healthcheck";

impl Syncing<'_, '_> {
    /// Has the next step wait for this wave. One that `gates` is followed by another.
    pub(super) fn await_health(&mut self, order: Order, tasks: &[&Task], gates: bool) {
        let counts =
            |task: &&&Task| gates || task.hook || task.object.annotation(IGNORE) != Some("true");
        let mut needs: Vec<Need> =
            tasks.iter().filter(counts).filter_map(|task| self.health(task)).collect();
        for release in self.unrendered(order) {
            let (chart, outline) = (&release.install.chart, &release.install.outline);
            let statement = Relation::WaveWaitsForPods(self.when(order))
                .between(self.name.clone(), Term::Chart(chart.into()));
            let need = Need::declared(release_pods(&release.id), statement, &chart.origin);
            needs.push(need.doubted(outline.doubt.clone().or(self.unit.doubt.clone())));
        }
        if !gates && !self.is_awaited() {
            // Its health then holds nothing back, and an unused claim is no fault.
            needs
                .retain(|it| it.fact.object().is_none_or(|id| !id.is("", "PersistentVolumeClaim")));
            needs.iter_mut().for_each(|it| it.absent = Absent::Assumed);
        }
        if gates && self.owner(Supply::Declared.into(), None).on_failure == Unmet::GivesUp {
            let (catalogue, health) =
                (&self.lowering.repository.catalogue, &self.lowering.loaded.health);
            let degrades = |kind: GroupKind| {
                catalogue.degrades_in_argo(&kind) && health.script(&kind).is_none()
            };
            let fragile = needs
                .iter()
                .filter(|it| it.fact.object().is_some_and(|id| degrades(id.group_kind())));
            self.lowering.fragile.extend(fragile.map(|it| it.fact.clone()));
        }
        self.awaited.extend(needs);
    }

    /// From Argo CD 3.4 on, an Application is healthy if what it has applied so far is. So a parent
    /// that asks for no more than health may go on while `present` is all there is of this wave.
    pub(super) fn allow_for_half_a_sync(&mut self, order: Order, present: &[&Task]) {
        let is_lenient = self.application_check().is_some_and(|it| !it.awaits_the_sync());
        let is_live = |it: &Task| !it.hook && it.order() < order;
        if !is_lenient
            || !(present.iter().any(|it| !it.hook) || self.unit.tasks.iter().any(is_live))
        {
            return;
        }
        let application = &self.unit.object;
        let statement = Relation::HealthyOnceApplied.about(self.name.clone());
        let whole = Need::declared(self.finished(), statement, application.place())
            .doubted(Some(Doubt::HealthyHalfApplied));
        let step = Step::of(Some(self.id)).after(self.sequence.last.clone()).needing([whole]);
        let step = step.needing(present.iter().filter_map(|task| self.health(task)));
        self.lowering.push(step.yielding([Fact::Ready(application.id())]));
    }

    /// Hooks are no part of an Application's health, so a parent need not wait for PostSync.
    pub(super) fn turn_healthy(&mut self) {
        let by_health = self.application_check().is_some_and(|it| !it.awaits_the_hooks());
        if by_health && self.unit.policy.step.is_none() {
            self.then([], [Fact::Ready(self.unit.object.id()).into()]);
        }
    }

    fn application_check(&self) -> Option<&Script> {
        let (health, kind) = (&self.lowering.loaded.health, GroupKind::new(GROUP, "Application"));
        health.script(&kind).filter(|_| health.checks(&kind))
    }

    fn is_awaited(&self) -> bool {
        let parent = self.unit.parent.map(|it| &self.lowering.loaded.units[it]);
        self.unit.policy.step.is_some()
            || (self.application_check().is_some() && parent.is_some_and(|it| !it.is_a_set()))
    }

    fn health(&self, task: &Task) -> Option<Need> {
        let (lowering, at) = (&*self.lowering, &task.placement().origin);
        let (id, health) = (lowering.inventory.id(&task.object), &lowering.loaded.health);
        if task.optional || !health.checks(&id.group_kind()) {
            return None;
        }
        let script = health.script(&id.group_kind());
        let statement = || {
            let wave = self.when(task.order());
            let relation = if task.hook {
                Relation::WaveWaitsForHook(wave)
            } else {
                Relation::WaveWaitsFor(wave)
            };
            relation.between(self.name.clone(), &id)
        };
        let need = if is_unit(&task.object) {
            // A root that applies itself is common, and the checks in use mostly leave it out.
            let counts = lowering.units.contains(&id)
                && !self.lies_within(&id)
                && script.is_none_or(|it| !self.brings_later(it, task));
            counts.then(|| Need::declared(Fact::Ready(id.clone()), statement(), at))?
        } else {
            let need = lowering.inventory.health_need(&id, Judge::ArgoCd, statement, at)?;
            need.doubted(script.map(|_| Doubt::HealthScript))
        };
        let kind = if task.hook { NeedKind::Other } else { need.kind };
        Some(Need { kind, ..need }.doubted(self.owner_of(task).doubt))
    }

    /// Whether `script` comes through this Application, and too late for the wave of `task`. What
    /// installs Argo CD itself is taken to have been applied by hand first.
    fn brings_later(&self, script: &Script, task: &Task) -> bool {
        let holds_it = |it: &&Task| {
            it.object.is("", "ConfigMap") && it.object.origin.file() == script.origin.file()
        };
        if let Some(own) = self.unit.tasks.iter().find(holds_it) {
            return own.order() > task.order();
        }
        let units = &self.lowering.loaded.units;
        let holder = units.iter().find(|unit| unit.tasks.iter().any(|it| holds_it(&it)));
        let mut lineage = std::iter::successors(holder.filter(|it| !it.installs_argo()), |it| {
            Some(&units[it.parent?])
        });
        let child = lineage.find(|it| it.parent == Some(self.id.index()));
        let carrier = child.and_then(|child| {
            self.unit.tasks.iter().find(|it| it.object.id() == child.object.id())
        });
        carrier.is_some_and(|it| it.order() >= task.order())
    }
}
