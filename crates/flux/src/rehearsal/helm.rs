//! What helm-controller does for a release: by the real helm, or else object by object.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Api, Fact};
use groundup_needs::Judge;
use groundup_plan::rehearsal::{Form, Hold, Move, Payload, Release, StandIn, Test};
use groundup_repo::charts::{HOOK, Install, Package};

use super::preconditions::{require_config, require_dependencies};
use super::writer::Writer;
use crate::load::LoadedUnit;
use crate::spec::HelmRelease;

pub(super) fn release_moves(
    writer: &mut Writer,
    unit: &LoadedUnit,
    spec: &HelmRelease,
) -> Vec<Move> {
    let release = &unit.object;
    let source = placeholders::id(&spec.source.id);
    let no_artifact =
        Hold::new("SourceNotReady", format!("{source} is not ready")).awaiting([source.clone()]);
    let mut moves = require_dependencies(&unit.spec);
    if unit.is_local() {
        moves.push(Move::Require(Fact::Ready(source), no_artifact));
        moves.extend(require_config(
            &spec.values_from,
            "ValuesError",
            "could not resolve chart values reference",
        ));
    }
    moves.push(Move::Reach(placeholders::begun(&release.id())));
    let Some(install) = &unit.install else { return moves };

    // helm cannot be given a post-renderer without a plugin, nor a value that is not known.
    let is_plain = spec.post_renderers.items().is_empty()
        && !placeholders::has_unknowns(release.at("metadata.name"));
    let package = install
        .package
        .as_ref()
        .filter(|package| is_plain && !placeholders::has_unknowns(&package.values));
    match package {
        Some(package) => moves.extend(install_with_helm(writer, unit, spec, install, package)),
        None => moves.extend(install_object_by_object(writer, unit, spec, install)),
    }
    moves
}

fn install_with_helm(
    writer: &Writer,
    unit: &LoadedUnit,
    spec: &HelmRelease,
    install: &Install,
    package: &Package,
) -> [Move; 2] {
    let (release, options) = (&unit.object, &spec.install);
    let judge = writer.loaded.installation.judge(release, spec);
    let switches = [
        (if judge == Judge::Helm3 { "--wait=legacy" } else { "--wait" }, options.waits()),
        ("--wait-for-jobs", options.waits() && !options.disable_wait_for_jobs),
        ("--create-namespace", spec.created_namespace().is_some()),
        ("--no-hooks", options.disable_hooks),
        ("--skip-crds", options.skips_crds),
        ("--skip-schema-validation", options.disable_schema_validation),
    ];
    let installation = Release {
        chart: package.files.clone(),
        name: placeholders::text(&package.name),
        namespace: placeholders::text(&install.namespace),
        values: package.values.clone(),
        flags: switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag).collect(),
        awaited: writer.tests(unit, install.outline.objects.iter().map(Object::id), judge),
        stored: placeholders::created(&release.id()),
    };
    // helm may look at a resource before its operator has, and find nothing wrong.
    let lasting = install
        .outline
        .objects
        .iter()
        .filter(|object| object.annotation(HOOK).is_none() && !install.may_leave_out(object));
    [Move::Install(Box::new(installation)), health(writer, unit, spec, lasting.map(Object::id))]
}

fn install_object_by_object(
    writer: &mut Writer,
    unit: &LoadedUnit,
    spec: &HelmRelease,
    install: &Install,
) -> Vec<Move> {
    let (release, options) = (&unit.object, &spec.install);
    let (id, outline) = (release.id(), &install.outline);
    let sort = if install.is_wholly_rendered() { "render" } else { "chart" };
    writer.stand_ins.push(StandIn::new(sort, format!("{} of {id}", install.chart)));
    let form = |object: &Object| match () {
        () if outline.doubt.is_some() || install.may_leave_out(object) => Form::Optional,
        () if install.is_wholly_rendered() => Form::Exact,
        () => Form::Sketch,
    };
    let send = |object: &Object| match install.is_wholly_rendered() {
        true => writer.owned(release, object, form(object)),
        false => {
            writer.owned(release, &placeholders::joined_to_the_pods(object, &id), form(object))
        }
    };
    let ids = |payloads: &[Payload]| -> Vec<ObjectId> {
        payloads
            .iter()
            .filter(|payload| payload.form != Form::Optional)
            .map(|payload| payload.target.id.clone())
            .collect()
    };

    let crds: Vec<Payload> = outline
        .crds
        .iter()
        .filter(|_| !options.skips_crds)
        .filter_map(|crd| writer.owned(release, crd, form(crd).min(Form::Sketch)))
        .collect();
    let established = Move::Await(writer.tests(unit, ids(&crds), Judge::Kstatus));
    let mut moves = vec![Move::ApplyEach(crds), established];
    moves.extend(
        install
            .failure
            .as_ref()
            .map(|error| Move::Fail(Hold::new("InstallFailed", error.to_string()))),
    );

    let ordinary = || outline.objects.iter().filter(|object| object.annotation(HOOK).is_none());
    let rendered = ordinary().filter(|object| form(object) != Form::Optional).map(Api::of);
    let required =
        outline.requires.iter().filter(|_| outline.doubt.is_none()).map(|(api, _)| api.clone());
    moves.push(Move::Know(required.chain(rendered).collect()));
    let home = spec
        .created_namespace()
        .is_some()
        .then(|| Object::new("v1", "Namespace", "", &install.namespace, &Origin::default()));
    moves.extend([
        Move::ApplyEach(
            home.iter()
                .filter_map(|namespace| writer.payloads.of(namespace, Form::Exact))
                .collect(),
        ),
        Move::Commit,
    ]);

    let hooks = |event| {
        let hooks = install.hooks(event).into_iter().filter(|_| !options.disable_hooks);
        hooks.flat_map(|hook| {
            let ends = matches!(hook.kind(), "Job" | "Pod")
                .then(|| (writer.payloads.id(hook.id()), Test::Kstatus));
            [Move::ApplyEach(Vec::from_iter(send(hook))), Move::Await(Vec::from_iter(ends))]
        })
    };
    moves.extend(hooks("pre-install"));
    let (namespaces, mut rest): (Vec<_>, Vec<_>) =
        ordinary().filter_map(send).partition(|payload| payload.object.is("", "Namespace"));
    let mut awaited = ids(&rest);
    rest.extend(
        outline.if_served.iter().filter_map(|object| writer.owned(release, object, Form::Optional)),
    );
    let pods =
        (!install.is_wholly_rendered()).then(|| placeholders::pods_of(&id, &install.namespace));
    let pods = pods.and_then(|pods| writer.owned(release, &pods, Form::Exact));
    let pods_id = pods.as_ref().map(|payload| payload.target.id.clone());
    awaited.extend(pods_id.clone().filter(|_| !outline.unawaited));
    rest.extend(pods);
    moves.extend([
        Move::ApplyEach(namespaces),
        Move::ApplyEach(rest),
        Move::Reach(placeholders::created(&id)),
    ]);
    moves.push(health(writer, unit, spec, awaited));
    moves.extend(hooks("post-install"));
    writer.pods.extend(pods_id.map(|pods| (id, pods)));
    moves
}

fn health(
    writer: &Writer,
    unit: &LoadedUnit,
    spec: &HelmRelease,
    ids: impl IntoIterator<Item = ObjectId>,
) -> Move {
    let options = &spec.install;
    let awaited = ids.into_iter().filter(|id| options.waits() && !options.skips_wait_for(&id.kind));
    Move::Await(writer.tests(unit, awaited, writer.loaded.installation.judge(&unit.object, spec)))
}
