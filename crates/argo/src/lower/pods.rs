//! What follows by itself once the objects of a wave exist.

use groundup_manifest::{Node, Object};
use groundup_model::{Fact, Milestone, Supply, Term, Unmet};
use groundup_needs::{Outline, Owner, ReleasePods, runs_pods};

use super::Syncing;
use super::wave::{Order, Write};
use crate::load::{Release, Task};

impl Syncing<'_, '_> {
    /// Whatever else is unknown of a chart, it puts something into its namespace.
    pub(super) fn unlisted_writes(&self, order: Order) -> Vec<Write> {
        let write = |release: &Release| {
            let namespace = Node::string(&release.install.namespace, &release.install.chart.origin);
            let need = self
                .lowering
                .inventory
                .namespace_need(Term::Chart((&release.install.chart).into()), &namespace);
            let owner = self.owner(Supply::Declared.into(), None);
            Write {
                needs: need.map(|it| owner.owns(it)).into_iter().collect(),
                yields: vec![created(release).into()],
                late: false,
            }
        };
        self.unrendered(order).map(write).collect()
    }

    /// The releases of this wave that have pods which no task shows.
    pub(super) fn unrendered(&self, order: Order) -> impl Iterator<Item = &Release> {
        self.unit
            .releases
            .iter()
            .filter(move |it| it.order == order && !it.install.is_wholly_rendered())
    }

    /// `begun` is that the sync has started.
    pub(super) fn start_pods(&mut self, order: Order, tasks: &[&Task], begun: &Fact) {
        let (inventory, mut steps) = (self.lowering.inventory, Vec::new());
        // A wave waits without limit for what is merely late.
        let patient = |owner| Owner { on_failure: Unmet::Retries, ..owner };
        let beside: Vec<Object> = tasks.iter().map(|it| it.object.clone()).collect();
        let ran_before = |task: &Task| {
            task.hook
                && self
                    .unit
                    .tasks
                    .iter()
                    .any(|it| it.phase < task.phase && it.object == task.object)
        };
        for task in tasks.iter().filter(|it| {
            !self.stands_for_its_release(it) && !self.unit.elsewhere && !ran_before(it)
        }) {
            steps.extend(inventory.aftermath(&task.object, &patient(self.owner_of(task)), &beside));
        }
        for (index, release) in
            self.unit.releases.iter().enumerate().filter(|(_, it)| it.order == order)
        {
            let install = &release.install;
            let own = self
                .unit
                .tasks
                .iter()
                .filter(|it| it.release == Some(index) && self.stands_for_its_release(it));
            let mut outline: Outline = install.outline.clone();
            outline.objects = own.map(|it| it.object.clone()).collect();
            let provenance = Supply::Bundled(self.when(order)).by(self.name.clone());
            let pods = ReleasePods {
                release: &release.id,
                namespace: &install.namespace,
                outline: &outline,
                created: &if install.is_wholly_rendered() {
                    begun.clone()
                } else {
                    created(release)
                },
                owner: &patient(self.owner(provenance, install.outline.doubt.as_ref())),
                origin: &install.chart.origin,
            };
            steps.extend(pods.steps(inventory));
        }
        self.lowering.graph.steps.extend(steps);
    }

    /// Whether `task` is among the objects whose pods do what the catalogue says of the chart: its
    /// outline, or if it is rendered, its first wave of workloads.
    fn stands_for_its_release(&self, task: &Task) -> bool {
        let Some(index) = task.release.filter(|_| !task.hook && !task.optional) else {
            return false;
        };
        if !self.unit.releases[index].install.is_wholly_rendered() {
            return task.outlined;
        }
        let is_a_workload =
            |it: &&Task| it.release == task.release && !it.hook && runs_pods(&it.object.id());
        self.unit
            .tasks
            .iter()
            .find(is_a_workload)
            .is_some_and(|first| first.order() == task.order())
    }
}

/// That the objects of a release exist, those that no task shows among them.
pub(crate) fn created(release: &Release) -> Fact {
    Fact::Reached(Milestone::ObjectsCreated, release.id.clone())
}
