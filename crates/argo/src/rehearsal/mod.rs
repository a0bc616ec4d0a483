//! What Argo CD does for an Application or an ApplicationSet.

mod status;
mod writing;

use std::collections::BTreeMap;

use groundup_engine::rehearsal::{Payloads, placeholders, stand_ins};
use groundup_manifest::{GroupKind, Object, ObjectId, Origin};
use groundup_model::{Absent, Api, Basis, Fact, Graph, Need, UnitId};
use groundup_plan::rehearsal::{
    Form, Hold, Move, Payload, Routine, Rule, Scenario, StandIn, Test, Work,
};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use groundup_report::wording;
use rustc_hash::FxHashMap;

use self::writing::{form, manner};
use crate::kinds::{CREATE_NAMESPACE, GROUP, SKIP_DRY_RUN};
use crate::load::{Loaded, LoadedUnit, Phase, Task, defined_kind, inventory};
use crate::lower;

pub(crate) fn scenario(
    repository: &Repository,
    loaded: &Loaded,
    baseline: &Baseline,
    graph: &Graph,
) -> Scenario {
    let inventory = inventory(repository, baseline, &loaded.units);
    let roots =
        loaded.units.iter().filter(|it| it.parent.is_none() && !it.assumed).map(|it| &it.object);
    let by_hand: Vec<Object> = roots.chain(&loaded.by_hand).cloned().collect();
    let payloads = Payloads::new(&inventory, graph, by_hand.clone());

    let mut writer = Writer {
        loaded,
        graph,
        payloads: &payloads,
        pods: FxHashMap::default(),
        stand_ins: Vec::new(),
    };
    let routines =
        graph.unit_ids().zip(&loaded.units).map(|(id, unit)| writer.routine(id, unit)).collect();
    let mut scenario = stand_ins::scenario(Work::Engine(routines), graph, &payloads, &writer.pods);
    let projects = by_hand
        .iter()
        .filter(|it| it.group() == GROUP)
        .filter_map(|it| payloads.of(it, Form::Sketch));
    scenario.rules.push(Rule { makes: projects.collect(), ..Rule::default() });
    scenario.stand_ins.extend(writer.stand_ins);
    scenario.stand_ins.extend(baseline.sources.iter().map(|it| StandIn::new("baseline", it)));
    scenario
}

/// Writes the routines of one cluster.
struct Writer<'a> {
    loaded: &'a Loaded,
    graph: &'a Graph,
    payloads: &'a Payloads<'a>,
    /// The stand-in Deployment of each release that has one.
    pods: FxHashMap<ObjectId, ObjectId>,
    stand_ins: Vec<StandIn>,
}

impl Writer<'_> {
    fn routine(&mut self, id: UnitId, unit: &LoadedUnit) -> Routine {
        let (name, policy) = (unit.object.id(), &unit.policy);
        self.stand_ins.extend(unit.unseen.iter().map(|it| StandIn::new("unseen", &it.what)));
        let mut moves = Vec::from_iter(
            unit.faults.first().map(|it| Move::Fail(Hold::new("ComparisonError", it.to_string()))),
        );
        moves.extend(if unit.is_a_set() { self.set(id, unit) } else { self.application(id, unit) });
        let attempts =
            policy.retry_limit.filter(|_| policy.automated).map(|it| it.saturating_add(1));
        Routine {
            id: placeholders::id(&name),
            name,
            origin: unit.object.place().clone(),
            parent: unit.parent,
            suspended: false,
            reads_secrets: false,
            moves,
            attempts,
            status: status::of_unit,
        }
    }

    fn set(&self, id: UnitId, unit: &LoadedUnit) -> Vec<Move> {
        let generated = unit.objects().filter_map(|it| self.payloads.of(it, Form::Sketch));
        let rolled_out = self
            .loaded
            .units
            .iter()
            .filter(|it| it.parent == Some(id.index()) && it.policy.step.is_some());
        let awaited = rolled_out.map(|it| (placeholders::id(&it.object.id()), Test::Ready));
        vec![
            Move::Reach(placeholders::begun(&unit.object.id())),
            Move::ApplyEach(generated.collect()),
            Move::Await(awaited.collect()),
        ]
    }

    fn application(&mut self, id: UnitId, unit: &LoadedUnit) -> Vec<Move> {
        let name = unit.object.id();
        // Its project, its source's host, and its turn: by hand, or in a rollout.
        let mut steps = self.graph.steps.iter().filter(|step| step.unit == Some(id));
        let generation = steps
            .next()
            .into_iter()
            .flat_map(|step| &step.needs)
            .filter(|it| it.absent != Absent::Invalid);
        let mut moves: Vec<Move> =
            generation.filter_map(|it| requiring(it, "ComparisonError")).collect();
        moves.push(Move::Reach(placeholders::begun(&name)));
        let turn = steps
            .next()
            .into_iter()
            .flat_map(|step| &step.needs)
            .filter(|it| it.basis == Basis::Declared);
        moves.extend(turn.filter_map(|it| requiring(it, "OutOfSync")));

        let defined: Vec<GroupKind> = unit.objects().filter_map(defined_kind).collect();
        let is_checked = |it: &&Task| {
            let is_exempt = it.has(SKIP_DRY_RUN)
                || unit.policy.has(SKIP_DRY_RUN)
                || defined.contains(&it.object.group_kind());
            !is_exempt && form(unit, it) != Form::Optional
        };
        moves.extend([
            Move::Commit,
            Move::Know(
                unit.tasks.iter().filter(is_checked).map(|it| Api::of(&it.object)).collect(),
            ),
        ]);
        let creates = unit.policy.has(CREATE_NAMESPACE) && !unit.elsewhere;
        let home = creates
            .then(|| Object::new("v1", "Namespace", "", unit.namespace(), &Origin::default()));
        moves.push(Move::ApplyEach(
            home.iter().filter_map(|it| self.payloads.of(it, Form::Exact)).collect(),
        ));
        moves.push(Move::Reach(placeholders::created(&name)));

        let mut waves: BTreeMap<(Phase, i64), Vec<&Task>> =
            unit.releases.iter().map(|it| (it.order, Vec::new())).collect();
        unit.tasks.iter().for_each(|it| waves.entry(it.order()).or_default().push(it));
        let last = waves.keys().next_back().copied();
        let ignores_hooks =
            self.loaded.health.script(&name.group_kind()).is_some_and(|it| !it.awaits_the_hooks())
                && unit.policy.step.is_none();
        for (order, tasks) in waves {
            moves.extend(
                (order.0 == Phase::PostSync && ignores_hooks)
                    .then(|| Move::Reach(Fact::Ready(placeholders::id(&name)))),
            );
            moves.extend(self.wave(unit, order, &tasks, Some(order) == last));
        }
        moves
    }

    fn wave(
        &mut self,
        unit: &LoadedUnit,
        order: (Phase, i64),
        tasks: &[&Task],
        is_last: bool,
    ) -> Vec<Move> {
        let payload = |task: &&Task| {
            let release = task.release.filter(|_| task.outlined).map(|it| &unit.releases[it]);
            let object = release.map_or_else(
                || task.object.clone(),
                |it| placeholders::joined_to_the_pods(&task.object, &it.id),
            );
            let payload = self.payloads.of(&object, form(unit, task))?;
            Some(Payload { manner: manner(unit, task), ..payload })
        };
        let defines =
            |it: &Payload| it.object.is("", "Namespace") || defined_kind(&it.object).is_some();
        let (definitions, mut rest): (Vec<_>, Vec<_>) =
            tasks.iter().filter_map(payload).partition(defines);
        let established =
            definitions.iter().map(|it| (it.target.id.clone(), Test::Kstatus)).collect();
        let mut created = Vec::new();
        for release in
            unit.releases.iter().filter(|it| it.order == order && !it.install.is_wholly_rendered())
        {
            let pods = self
                .payloads
                .of(&placeholders::pods_of(&release.id, &release.install.namespace), Form::Sketch);
            self.pods.extend(pods.iter().map(|it| (release.id.clone(), it.target.id.clone())));
            self.stand_ins.push(StandIn::new(
                "chart",
                format!("{} of {}", release.install.chart, unit.object.id()),
            ));
            created.push(Move::Reach(placeholders::fact(&lower::created(release))));
            rest.extend(pods);
        }
        let awaited = rest
            .iter()
            .filter(|it| it.form != Form::Optional)
            .filter_map(|it| self.test(unit, &it.target.id, is_last))
            .collect();
        let writes =
            [Move::ApplyEach(definitions), Move::Await(established), Move::ApplyEach(rest)];
        writes.into_iter().chain(created).chain([Move::Await(awaited)]).collect()
    }

    fn test(&self, unit: &LoadedUnit, id: &ObjectId, is_last: bool) -> Option<(ObjectId, Test)> {
        let Loaded { units, health, .. } = self.loaded;
        let mut lineage = std::iter::successors(Some(unit), |it| Some(&units[it.parent?]));
        let is_a_unit = id.group == GROUP && units.iter().any(|it| it.object.id() == *id);
        // A claim that nothing mounts leaves an Application Progressing, which matters only if that is awaited.
        let is_awaited = unit.policy.step.is_some()
            || (unit.parent.is_some() && health.checks(&unit.object.group_kind()));
        let is_idle = is_last && !is_awaited && id.is("", "PersistentVolumeClaim");
        let counts =
            health.checks(&id.group_kind()) && !is_idle && lineage.all(|it| it.object.id() != *id);
        counts.then(|| (id.clone(), if is_a_unit { Test::Ready } else { Test::Handled }))
    }
}

fn requiring(need: &Need, reason: &'static str) -> Option<Move> {
    let (fact, message) = (
        placeholders::fact(&need.fact),
        need.symptom.as_ref().map_or(wording::link(need.link.as_ref()?), wording::symptom),
    );
    let hold = Hold::new(reason, message).awaiting(fact.object().cloned());
    Some(Move::Require(fact, hold))
}
