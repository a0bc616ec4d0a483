//! The scenario of a rehearsal: a routine for each unit, which does what its controller would.

mod helm;
mod hub;
mod kustomization;
mod preconditions;
mod status;
mod writer;

use groundup_catalogue::symbol;
use groundup_engine::rehearsal::{OwnKinds, Payloads, placeholders, stand_ins};
use groundup_manifest::Object;
use groundup_model::Graph;
use groundup_plan::rehearsal::{Form, Routine, Rule, Scenario, StandIn, Work};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use groundup_report::wording;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::helm::release_moves;
use self::hub::{first_units, order_moves};
use self::kustomization::{kustomization_moves, resource_set_moves};
use self::writer::Writer;
use crate::kinds::{EXTENSIONS, HELM, KUSTOMIZE, SOURCE};
use crate::load::{Loaded, LoadedUnit, Role};
use crate::spec::{KindSpec, is_suspended};

/// Served even if the repository has none of a kind, so that a kept cluster can be asked for them.
const USUAL_KINDS: [(&str, &str, &str); 6] = [
    (HELM, "v2", "HelmRelease"),
    (SOURCE, "v1", "Bucket"),
    (SOURCE, "v1", "GitRepository"),
    (SOURCE, "v1", "HelmChart"),
    (SOURCE, "v1", "HelmRepository"),
    (SOURCE, "v1", "OCIRepository"),
];

pub(crate) fn scenario(
    repository: &Repository,
    loaded: &Loaded,
    baseline: &Baseline,
    graph: &Graph,
) -> Scenario {
    let inventory = loaded.inventory(repository, baseline);
    let sources = loaded.root_sources.iter().filter_map(|id| loaded.get(id));
    let roots = loaded
        .units
        .iter()
        .filter(|unit| unit.parent.is_none() && unit.is_local())
        .map(|unit| &unit.object);
    let by_hand: Vec<Object> = roots.chain(sources).cloned().collect();
    let payloads = Payloads::new(&inventory, graph, by_hand.clone()).serving(OwnKinds {
        usual: &USUAL_KINDS,
        source_groups: &[SOURCE, EXTENSIONS],
        required: required_fields,
    });

    let mut writer =
        Writer { loaded, payloads: &payloads, pods: FxHashMap::default(), stand_ins: Vec::new() };
    let routines = loaded.units.iter().map(|unit| routine(&mut writer, unit)).collect();
    let mut scenario = stand_ins::scenario(Work::Engine(routines), graph, &payloads, &writer.pods);
    scenario.feature_gates.clone_from(&baseline.feature_gates);
    scenario.rules.push(Rule {
        makes: by_hand.iter().filter_map(|object| payloads.of(object, Form::Sketch)).collect(),
        yields: first_units(loaded),
        ..Rule::default()
    });
    scenario.stand_ins.extend(writer.stand_ins);
    scenario
        .stand_ins
        .extend(baseline.sources.iter().map(|source| StandIn::new("baseline", source)));
    scenario.scrubber = loaded.scrubber();

    scenario
}

fn routine(writer: &mut Writer, unit: &LoadedUnit) -> Routine {
    let (object, name) = (&unit.object, unit.object.id());
    writer.stand_ins.extend(
        unit.unseen.iter().map(|unseen| StandIn::new("unseen", wording::part(&unseen.what))),
    );
    let lineage =
        || std::iter::successors(Some(unit), |unit| Some(&writer.loaded.units[unit.parent?]));
    let suspended = lineage().any(|unit| is_suspended(&unit.object));
    let reads_secrets = lineage().any(|unit| reads_a_secret(unit, writer.loaded));
    let (moves, attempts) = match (&unit.role, &unit.spec.kind) {
        (Role::Ordering(turns), _) => (order_moves(unit, turns), None),
        (_, KindSpec::Kustomization(spec)) => (kustomization_moves(writer, unit, spec), None),
        (_, KindSpec::HelmRelease(spec)) => {
            (release_moves(writer, unit, spec), writer.loaded.installation.attempts(spec))
        }
        (_, KindSpec::ResourceSet(_)) => (resource_set_moves(writer, unit), None),
    };
    Routine {
        id: placeholders::id(&object.id()),
        name,
        origin: object.place().clone(),
        parent: unit.parent,
        suspended,
        reads_secrets,
        moves,
        attempts,
        status: status::of_unit,
    }
}

/// Whether `unit` takes variables or values from a Secret of which some value can be read. One on the
/// hub may be such a Secret.
fn reads_a_secret(unit: &LoadedUnit, loaded: &Loaded) -> bool {
    let mut secrets = unit.spec.config_refs().iter().filter(|from| from.id.kind == "Secret");
    if !unit.is_local() {
        return secrets.next().is_some();
    }
    let mut values = secrets
        .filter_map(|from| loaded.get(&from.id))
        .flat_map(|secret| secret["data"].leaves().chain(secret["stringData"].leaves()));
    values.any(|value| !value.is_null() && !symbol::is_whole(value.text()))
}

fn required_fields(object: &Object) -> Option<Value> {
    match object.group() {
        KUSTOMIZE => Some(json!({"spec": {"interval": "10m", "prune": true}})),
        SOURCE => Some(json!({"spec": {"interval": "10m"}})),
        _ => None,
    }
}
