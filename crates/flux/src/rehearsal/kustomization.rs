//! What kustomize-controller and flux-operator do for a unit, in their own words where it fails.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::{Object, ObjectId};
use groundup_model::Fact;
use groundup_needs::Judge;
use groundup_plan::rehearsal::{Form, Hold, Move};

use super::preconditions::{require_config, require_dependencies, require_object};
use super::writer::Writer;
use crate::load::LoadedUnit;
use crate::rules::Stage;
use crate::spec::{Health, HealthCheck, Kustomization};

pub(super) fn kustomization_moves(
    writer: &Writer,
    unit: &LoadedUnit,
    spec: &Kustomization,
) -> Vec<Move> {
    let object = &unit.object;
    let mut moves = match unit.is_local() {
        true => require_inputs(writer, unit, spec),
        false => require_dependencies(&unit.spec),
    };
    moves.extend(build(writer, unit));

    let objects: Vec<Object> = unit.objects().cloned().collect();
    moves.extend(stages(writer, unit, &objects));

    let awaited: Vec<ObjectId> = match unit.spec.health() {
        Health::All(_) => objects
            .iter()
            .filter(|applied| writer.loaded.installation.awaits(object, applied))
            .map(Object::id)
            .collect(),
        Health::Listed(checks) => checks.iter().map(HealthCheck::id).collect(),
    };
    moves.push(Move::Await(writer.tests(unit, awaited, Judge::Kstatus)));
    moves
}

fn require_inputs(writer: &Writer, unit: &LoadedUnit, spec: &Kustomization) -> Vec<Move> {
    let source = placeholders::id(&spec.source.id);
    let no_artifact =
        Hold::new("ArtifactFailed", "Source artifact not found").awaiting([source.clone()]);
    let mut moves = vec![Move::Require(Fact::Ready(source), no_artifact)];
    moves.extend(require_dependencies(&unit.spec));
    let key = spec.decryption_key(unit.object.namespace());
    moves.extend(key.map(|key| require_object("BuildFailed", "decryption", &key)));
    moves.extend(require_config(&spec.substitute_from, "BuildFailed", "post build failed"));
    let is_strict = writer.loaded.installation.substitutes_strictly() == Some(true);
    moves.extend(unit.indispensable.iter().filter(|_| is_strict).map(|(source, variable)| {
        require_object(
            "BuildFailed",
            &format!("variable not set (strict mode): \"{variable}\""),
            &source.id,
        )
    }));
    moves
}

pub(super) fn resource_set_moves(writer: &Writer, unit: &LoadedUnit) -> Vec<Move> {
    let mut moves = Vec::new();
    for dependency in unit.spec.depends_on.iter().filter(|entry| !entry.is_on_a_flux_crd()) {
        let id = dependency.any_object();
        match dependency.ready {
            true => moves.push(Move::Await(writer.tests(unit, [id], Judge::Kstatus))),
            false => moves.push(require_object(
                "DependencyNotReady",
                "dependency",
                &writer.payloads.id(id),
            )),
        }
    }
    moves.extend(build(writer, unit));
    for (index, objects) in unit.sets.iter().enumerate() {
        moves.extend(stages(writer, unit, objects));
        if index + 1 < unit.sets.len() || unit.spec.wait.is_true() {
            moves.push(Move::Await(writer.tests(
                unit,
                objects.iter().map(Object::id),
                Judge::Kstatus,
            )));
        }
    }
    moves
}

fn build(writer: &Writer, unit: &LoadedUnit) -> impl Iterator<Item = Move> {
    let undefined = unit
        .undefined
        .iter()
        .filter(|_| writer.loaded.installation.substitutes_strictly() == Some(true));
    let fault = unit.faults.iter().chain(undefined).next();
    let failure = fault.map(|error| Move::Fail(Hold::new("BuildFailed", error.to_string())));
    failure.into_iter().chain([Move::Reach(placeholders::begun(&unit.object.id()))])
}

fn stages(writer: &Writer, unit: &LoadedUnit, objects: &[Object]) -> Vec<Move> {
    let mut moves = Vec::new();
    for (stage, members) in writer.loaded.installation.stages(&unit.object, objects) {
        moves.push(Move::ApplyAllOrNone(
            members
                .iter()
                .filter_map(|member| writer.owned(&unit.object, member, Form::Exact))
                .collect(),
        ));
        if stage <= Stage::Classes {
            moves.push(Move::Await(writer.tests(
                unit,
                members.iter().map(|member| member.id()),
                Judge::Kstatus,
            )));
        }
    }
    moves
}
