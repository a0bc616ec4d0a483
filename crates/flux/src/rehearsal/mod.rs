//! What kustomize-controller and flux-operator do for a unit, in their own words where it fails.

mod helm;
mod preconditions;
mod status;

use std::collections::BTreeMap;

use groundup_engine::rehearsal::{OwnKinds, Payloads, placeholders, stand_ins};
use groundup_manifest::{Node, Object, ObjectId, split_api_version};
use groundup_model::{Fact, Graph};
use groundup_needs::{Judge, is_built_in, symbol};
use groundup_plan::rehearsal::{
    Form, Hold, Move, Payload, Routine, Rule, Scenario, StandIn, Test, Work,
};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::preconditions::{dependencies, reading, settings};
use crate::kinds::{EXTENSIONS, HELM, KUSTOMIZE, OPERATOR, SOURCE, is_unit, source_id};
use crate::load::{Loaded, LoadedUnit};
use crate::references::{self, SUBSTITUTE_FROM, VALUES_FROM};
use crate::rules::{Stage, is_suspended};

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
    let roots = loaded.units.iter().filter(|it| it.parent.is_none()).map(|it| &it.object);
    let by_hand: Vec<Object> = roots.chain(sources).cloned().collect();
    let payloads = Payloads::new(&inventory, graph, by_hand.clone()).serving(OwnKinds {
        usual: &USUAL_KINDS,
        source_groups: &[SOURCE, EXTENSIONS],
        required: required_fields,
    });

    let mut writer =
        Writer { loaded, payloads: &payloads, pods: FxHashMap::default(), stand_ins: Vec::new() };
    let routines = loaded.units.iter().map(|unit| writer.routine(unit)).collect();
    let mut scenario = stand_ins::scenario(Work::Engine(routines), graph, &payloads, &writer.pods);
    scenario.rules.push(Rule {
        makes: by_hand.iter().filter_map(|it| payloads.of(it, Form::Sketch)).collect(),
        ..Rule::default()
    });
    scenario.stand_ins.extend(writer.stand_ins);
    scenario.stand_ins.extend(baseline.sources.iter().map(|it| StandIn::new("baseline", it)));
    scenario.scrubber = loaded.scrubber();

    scenario
}

/// Writes the routines of one cluster.
pub(super) struct Writer<'a> {
    pub loaded: &'a Loaded,
    pub payloads: &'a Payloads<'a>,
    /// The stand-in Deployment of each release that has one.
    pub pods: FxHashMap<ObjectId, ObjectId>,
    pub stand_ins: Vec<StandIn>,
}

impl Writer<'_> {
    fn routine(&mut self, unit: &LoadedUnit) -> Routine {
        let (object, name) = (&unit.object, unit.object.id());
        self.stand_ins.extend(unit.unseen.iter().map(|it| StandIn::new("unseen", &it.what)));
        let lineage =
            || std::iter::successors(Some(unit), |it| Some(&self.loaded.units[it.parent?]));
        let suspended = lineage().any(|it| is_suspended(&it.object));
        let reads_secrets = lineage().any(|it| reads_a_secret(&it.object, self.loaded));
        let (moves, attempts) = match object.group() {
            KUSTOMIZE => (self.kustomization(unit), None),
            HELM => (self.release(unit), self.loaded.installation.attempts(object)),
            _ => (self.resource_set(unit), None),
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

    fn kustomization(&self, unit: &LoadedUnit) -> Vec<Move> {
        let (object, spec) = (&unit.object, &unit.object["spec"]);
        let source = placeholders::id(&source_id(object, &spec["sourceRef"]));
        let no_artifact =
            Hold::new("ArtifactFailed", "Source artifact not found").awaiting([source.clone()]);
        let mut moves = vec![Move::Require(Fact::Ready(source), no_artifact)];
        moves.extend(dependencies(object));
        let key = spec.at("decryption.secretRef.name").non_empty();
        moves.extend(key.map(|name| {
            reading(
                "BuildFailed",
                "decryption",
                &ObjectId::new("", "Secret", object.namespace(), name),
            )
        }));
        moves.extend(settings(object, SUBSTITUTE_FROM, "BuildFailed", "post build failed"));
        let is_strict = self.loaded.installation.substitutes_strictly() == Some(true);
        moves.extend(unit.indispensable.iter().filter(|_| is_strict).map(|(source, variable)| {
            let id =
                ObjectId::new("", source["kind"].text(), object.namespace(), source["name"].text());
            reading("BuildFailed", &format!("variable not set (strict mode): \"{variable}\""), &id)
        }));
        moves.extend(self.build(unit));

        let objects: Vec<Object> = unit.objects().cloned().collect();
        moves.extend(self.stages(object, &objects));
        let checked = |check: &Node| reference(check, "apps/v1");
        let awaited: Vec<ObjectId> = match spec["wait"].is_true() {
            true => objects
                .iter()
                .filter(|it| self.loaded.installation.awaits(object, it))
                .map(Object::id)
                .collect(),
            false => spec["healthChecks"]
                .items()
                .iter()
                .filter(|_| spec["kubeConfig"].is_null())
                .map(checked)
                .collect(),
        };
        moves.push(Move::Await(self.tests(object, awaited, Judge::Kstatus)));
        moves
    }

    fn resource_set(&self, unit: &LoadedUnit) -> Vec<Move> {
        let (object, spec) = (&unit.object, &unit.object["spec"]);
        let mut moves = Vec::new();
        for entry in spec["dependsOn"].items() {
            let id = reference(entry, "v1");
            match entry["ready"].is_true() {
                // The engine's own CRDs are in no manifest.
                _ if id.kind == "CustomResourceDefinition" && id.name.ends_with("fluxcd.io") => {}
                true => moves.push(Move::Await(self.tests(object, [id], Judge::Kstatus))),
                false => {
                    moves.push(reading("DependencyNotReady", "dependency", &self.payloads.id(id)))
                }
            }
        }
        moves.extend(self.build(unit));
        for (index, objects) in unit.sets.iter().enumerate() {
            moves.extend(self.stages(object, objects));
            if index + 1 < unit.sets.len() || spec["wait"].is_true() {
                moves.push(Move::Await(self.tests(
                    object,
                    objects.iter().map(Object::id),
                    Judge::Kstatus,
                )));
            }
        }
        moves
    }

    fn build(&self, unit: &LoadedUnit) -> impl Iterator<Item = Move> {
        let undefined = unit
            .undefined
            .iter()
            .filter(|_| self.loaded.installation.substitutes_strictly() == Some(true));
        let fault = unit.faults.iter().chain(undefined).next();
        let failure = fault.map(|it| Move::Fail(Hold::new("BuildFailed", it.to_string())));
        failure.into_iter().chain([Move::Reach(placeholders::begun(&unit.object.id()))])
    }

    fn stages(&self, unit: &Object, objects: &[Object]) -> Vec<Move> {
        let mut stages: BTreeMap<Stage, Vec<&Object>> = BTreeMap::new();
        objects.iter().for_each(|it| {
            stages.entry(self.loaded.installation.stage(unit, it)).or_default().push(it)
        });
        let mut moves = Vec::new();
        for (stage, members) in stages {
            moves.push(Move::ApplyAllOrNone(
                members.iter().filter_map(|it| self.owned(unit, it, Form::Exact)).collect(),
            ));
            if stage <= Stage::Classes {
                moves.push(Move::Await(self.tests(
                    unit,
                    members.iter().map(|it| it.id()),
                    Judge::Kstatus,
                )));
            }
        }
        moves
    }

    /// `object`, with the labels by which Flux marks it as `unit`'s.
    pub(super) fn owned(&self, unit: &Object, object: &Object, form: Form) -> Option<Payload> {
        let mut payload = self.payloads.of(object, form)?;
        let (owner, prefix) = (
            placeholders::id(&unit.id()),
            unit.group().replace(OPERATOR, &format!("resourceset.{OPERATOR}")),
        );
        for (key, value) in [("name", owner.name), ("namespace", owner.namespace)] {
            payload.object.set(
                &["metadata", "labels", &format!("{prefix}/{key}")],
                Node::string(value, &unit.origin),
            );
        }
        Some(payload)
    }

    /// How `unit` judges the health of each of `ids`. An expression is taken to ask whether the operator is done.
    pub(super) fn tests(
        &self,
        unit: &Object,
        ids: impl IntoIterator<Item = ObjectId>,
        judge: Judge,
    ) -> Vec<(ObjectId, Test)> {
        let test = |id: &ObjectId| {
            let has_an_expression = unit.at("spec.healthCheckExprs").items().iter().any(|it| {
                let is_for_it = split_api_version(it["apiVersion"].text()).0 == id.group
                    && it["kind"].non_empty().is_none_or(|kind| kind == id.kind);
                is_for_it && it["current"].text().contains("status")
            });
            let is_never_reconciled = self.loaded.get(id).is_some_and(|it| {
                it.at("spec.type").text() == "oci"
                    || ([HELM, OPERATOR].contains(&it.group()) && is_suspended(it))
            });
            match judge {
                Judge::Helm3 if id.is("", "Service") => Test::Handled,
                Judge::Helm3 if !is_built_in(&id.group) => Test::Exists,
                _ if is_unit(id) || [SOURCE, EXTENSIONS].contains(&id.group.as_str()) => {
                    if is_never_reconciled {
                        Test::Exists
                    } else {
                        Test::Ready
                    }
                }
                _ if has_an_expression => Test::Handled,
                _ => Test::Kstatus,
            }
        };
        ids.into_iter()
            .filter(|id| *id != unit.id())
            .map(|id| (self.payloads.id(id.clone()), test(&id)))
            .collect()
    }
}

fn reference(entry: &Node, default_api_version: &str) -> ObjectId {
    let (group, _) =
        split_api_version(entry["apiVersion"].non_empty().unwrap_or(default_api_version));
    ObjectId::new(group, entry["kind"].text(), entry["namespace"].text(), entry["name"].text())
}

/// Whether `unit` takes variables or values from a Secret of which some value can be read.
fn reads_a_secret(unit: &Object, loaded: &Loaded) -> bool {
    let listed = [SUBSTITUTE_FROM, VALUES_FROM].map(|list| references::listed(unit, list));
    let secrets = listed.into_iter().flatten().filter(|(id, _)| id.kind == "Secret");
    let mut values = secrets
        .filter_map(|(id, _)| loaded.get(&id))
        .flat_map(|it| it["data"].leaves().chain(it["stringData"].leaves()));
    values.any(|it| !it.is_null() && !symbol::is_whole(it.text()))
}

fn required_fields(object: &Object) -> Option<Value> {
    match object.group() {
        KUSTOMIZE => Some(json!({"spec": {"interval": "10m", "prune": true}})),
        SOURCE => Some(json!({"spec": {"interval": "10m"}})),
        _ => None,
    }
}
