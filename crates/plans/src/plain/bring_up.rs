//! The plan of `apply`: a write for each object, and the waits between them.

use groundup_engine::Intent;
use groundup_manifest::ObjectId;
use groundup_model::{Basis, Fact, Gate, Graph, Need, NeedKind};
use groundup_needs::{Inventory, is_built_in, runs_pods};
use groundup_plan::{Action, Builder, Manifest, Plan, Target, Task, TaskId, Until, Wait};
use groundup_repo::Repository;
use rustc_hash::FxHashMap;

const CRD: &str = "CustomResourceDefinition";

/// `writes` are in the order of the graph's units, and so a unit's number is that of its task.
pub(super) fn plan(
    repository: &Repository,
    inventory: &Inventory,
    graph: &Graph,
    writes: Vec<Manifest>,
    gates: &[Gate],
    intent: &Intent,
) -> Plan {
    let targets: Vec<Target> = writes.iter().map(|write| write.target.clone()).collect();
    let mut planner = Planner {
        repository,
        inventory,
        graph,
        targets: &targets,
        builder: Builder::default(),
        waits: FxHashMap::default(),
    };
    for manifest in writes {
        let origin = manifest.object.place().clone();
        planner.builder.add(Task::new(Action::Apply(manifest), &origin));
    }
    let mut prerequisites = Vec::new();
    for gate in gates {
        if let Some(earlier) = planner.gate(gate) {
            planner.builder.order(earlier, gate.unit.index(), gate.why.as_ref());
        }
        // A webhook whose backend is elsewhere shows itself only when it is called.
        if gate.writer.is_none() && !matches!(gate.need, NeedKind::Webhook | NeedKind::Other) {
            let need = Need {
                kind: gate.need,
                link: gate.why.clone(),
                ..Need::structural(gate.fact.clone())
            };
            prerequisites.push(need);
        }
    }
    for (write, target) in targets.iter().enumerate().filter(|_| !intent.no_wait) {
        let until = match planner.readiness(&target.id) {
            Some(Until::Current) if target.id.is("", "PersistentVolumeClaim") => {
                Some(Until::Usable)
            }
            until => until,
        };
        until.map(|until| planner.wait(&target.id, until, Some(write)));
    }
    Plan { prerequisites, needs: needs(graph), ..planner.builder.into() }
}

struct Planner<'a> {
    repository: &'a Repository,
    inventory: &'a Inventory<'a>,
    graph: &'a Graph,
    targets: &'a [Target],
    builder: Builder,
    waits: FxHashMap<(ObjectId, Until), TaskId>,
}

impl Planner<'_> {
    /// The task whose end opens `gate`, if any does.
    fn gate(&mut self, gate: &Gate) -> Option<TaskId> {
        let write = gate.writer.map(|unit| unit.index());
        let written = write.map(|write| &self.targets[write].id);
        let (id, until) = match (&gate.fact, written) {
            (Fact::Served(_), Some(id)) if id.kind == CRD => (id, Some(Until::Current)),
            (Fact::Served(_), Some(id)) if id.kind == "APIService" => {
                (id, Some(Until::Condition("Available".into())))
            }
            (Fact::Ready(id), _) => (id, self.readiness(id)),
            (Fact::Exists(id), _) if gate.need == NeedKind::Dependency => (id, self.readiness(id)),
            (Fact::Exists(id), Some(_)) => (id, None),
            _ => return write,
        };
        match until.or((written != Some(id)).then_some(Until::Exists)) {
            Some(until) => Some(self.wait(id, until, write)),
            None => write,
        }
    }

    fn wait(&mut self, id: &ObjectId, until: Until, write: Option<TaskId>) -> TaskId {
        *self.waits.entry((id.clone(), until.clone())).or_insert_with(|| {
            let own = write.filter(|&write| self.targets[write].id == *id);
            let target = own.map_or_else(|| id.clone().into(), |index| self.targets[index].clone());
            let origin =
                write.map(|index| self.graph.units[index].origin.clone()).unwrap_or_default();
            let wait =
                self.builder.add(Task::new(Action::Await(Wait::new(target, until)), &origin));
            write.map(|write| self.builder.order(write, wait, None));
            wait
        })
    }

    /// The test of `id`, unless it is ready as soon as it exists.
    fn readiness(&self, id: &ObjectId) -> Option<Until> {
        let own_rule = self.repository.config.ready.iter().find_map(|rule| rule.test_of(id));
        // Before its operator has looked at it, kstatus finds nothing wrong with a resource.
        let reported =
            || self.inventory.reports_ready(id).then(|| Until::Condition("Ready".into()));
        let has_a_status = runs_pods(id)
            || !is_built_in(&id.group)
            || id.kind == CRD
            || id.is("", "PersistentVolumeClaim");
        own_rule.or_else(reported).or(has_a_status.then_some(Until::Current))
    }
}

/// What the steps after each object's write need.
fn needs(graph: &Graph) -> FxHashMap<ObjectId, Vec<Need>> {
    let mut needs: FxHashMap<ObjectId, Vec<Need>> = FxHashMap::default();
    for (unit, step) in graph.steps.iter().filter_map(|step| Some((step.unit?, step))) {
        let inferred =
            step.needs.iter().filter(|need| need.basis == Basis::Inferred && need.unmet.blocks());
        needs.entry(graph.unit(unit).id.clone()).or_default().extend(inferred.cloned());
    }
    needs
}
