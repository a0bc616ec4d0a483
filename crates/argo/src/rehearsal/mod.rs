//! The scenario in which a rehearsal plays Argo CD's part.

mod routine;
mod status;
mod writing;

use groundup_engine::rehearsal::{Payloads, stand_ins};
use groundup_manifest::Object;
use groundup_model::Graph;
use groundup_plan::rehearsal::{Form, Rule, Scenario, StandIn, Work};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use rustc_hash::FxHashMap;

use self::routine::Writer;
use crate::kinds::GROUP;
use crate::load::{Loaded, inventory};

pub(crate) fn scenario(
    repository: &Repository,
    loaded: &Loaded,
    baseline: &Baseline,
    graph: &Graph,
) -> Scenario {
    let inventory = inventory(repository, baseline, &loaded.units);
    let roots = loaded
        .units
        .iter()
        .filter(|unit| unit.parent.is_none() && !unit.assumed)
        .map(|unit| &unit.object);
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
    scenario.feature_gates.clone_from(&baseline.feature_gates);
    let projects = by_hand
        .iter()
        .filter(|object| object.group() == GROUP)
        .filter_map(|object| payloads.of(object, Form::Sketch));
    scenario.rules.push(Rule { makes: projects.collect(), ..Rule::default() });
    scenario.stand_ins.extend(writer.stand_ins);
    scenario
        .stand_ins
        .extend(baseline.sources.iter().map(|source| StandIn::new("baseline", source)));
    scenario
}
