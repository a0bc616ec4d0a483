//! What helm-controller does for a release: by the real helm, or else object by object.

use groundup_engine::rehearsal::placeholders;
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Api, Fact};
use groundup_needs::Judge;
use groundup_plan::rehearsal::{Form, Hold, Move, Payload, Release, StandIn, Test};
use groundup_repo::charts::{HOOK, Install, Package};

use super::Writer;
use super::preconditions::{dependencies, settings};
use crate::charts::{chart_source, skips_crds, waits};
use crate::kinds::source_id;
use crate::load::LoadedUnit;
use crate::references::VALUES_FROM;

impl Writer<'_> {
    pub(super) fn release(&mut self, unit: &LoadedUnit) -> Vec<Move> {
        let release = &unit.object;
        let source = placeholders::id(&source_id(release, chart_source(release)));
        let no_artifact = Hold::new("SourceNotReady", format!("{source} is not ready"))
            .awaiting([source.clone()]);
        let mut moves = dependencies(release);
        moves.push(Move::Require(Fact::Ready(source), no_artifact));
        moves.extend(settings(
            release,
            VALUES_FROM,
            "ValuesError",
            "could not resolve chart values reference",
        ));
        moves.push(Move::Reach(placeholders::begun(&release.id())));
        let Some(install) = &unit.install else { return moves };

        // helm cannot be given a post-renderer without a plugin, nor a value that is not known.
        let is_plain = release.at("spec.postRenderers").items().is_empty()
            && !placeholders::has_unknowns(release.at("metadata.name"));
        let package = install
            .package
            .as_ref()
            .filter(|it| is_plain && !placeholders::has_unknowns(&it.values));
        match package {
            Some(package) => moves.extend(self.by_helm(release, install, package)),
            None => moves.extend(self.by_hand(release, install)),
        }
        moves
    }

    fn by_helm(&self, release: &Object, install: &Install, package: &Package) -> [Move; 2] {
        let (options, judge) =
            (release.at("spec.install"), self.loaded.installation.judge(release));
        let switches = [
            (if judge == Judge::Helm3 { "--wait=legacy" } else { "--wait" }, waits(release)),
            ("--wait-for-jobs", waits(release) && !options["disableWaitForJobs"].is_true()),
            ("--create-namespace", creates_its_namespace(release)),
            ("--no-hooks", options["disableHooks"].is_true()),
            ("--skip-crds", skips_crds(release)),
            ("--skip-schema-validation", options["disableSchemaValidation"].is_true()),
        ];
        let installation = Release {
            chart: package.files.clone(),
            name: placeholders::text(&package.name),
            namespace: placeholders::text(&install.namespace),
            values: package.values.clone(),
            flags: switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag).collect(),
            awaited: self.tests(release, install.outline.objects.iter().map(Object::id), judge),
            stored: placeholders::created(&release.id()),
        };
        // helm may look at a resource before its operator has, and find nothing wrong.
        let lasting = install
            .outline
            .objects
            .iter()
            .filter(|it| it.annotation(HOOK).is_none() && !install.may_leave_out(it));
        [Move::Install(Box::new(installation)), self.health(release, lasting.map(Object::id))]
    }

    fn by_hand(&mut self, release: &Object, install: &Install) -> Vec<Move> {
        let (id, outline) = (release.id(), &install.outline);
        let sort = if install.is_wholly_rendered() { "render" } else { "chart" };
        self.stand_ins.push(StandIn::new(sort, format!("{} of {id}", install.chart)));
        let form = |object: &Object| match () {
            () if outline.doubt.is_some() || install.may_leave_out(object) => Form::Optional,
            () if install.is_wholly_rendered() => Form::Exact,
            () => Form::Sketch,
        };
        let send = |object: &Object| match install.is_wholly_rendered() {
            true => self.owned(release, object, form(object)),
            false => {
                self.owned(release, &placeholders::joined_to_the_pods(object, &id), form(object))
            }
        };
        let ids = |payloads: &[Payload]| -> Vec<ObjectId> {
            payloads
                .iter()
                .filter(|it| it.form != Form::Optional)
                .map(|it| it.target.id.clone())
                .collect()
        };

        let crds: Vec<Payload> = outline
            .crds
            .iter()
            .filter(|_| !skips_crds(release))
            .filter_map(|it| self.owned(release, it, form(it).min(Form::Sketch)))
            .collect();
        let established = Move::Await(self.tests(release, ids(&crds), Judge::Kstatus));
        let mut moves = vec![Move::ApplyEach(crds), established];
        moves.extend(
            install
                .failure
                .as_ref()
                .map(|it| Move::Fail(Hold::new("InstallFailed", it.to_string()))),
        );

        let ordinary = || outline.objects.iter().filter(|it| it.annotation(HOOK).is_none());
        let rendered = ordinary().filter(|it| form(it) != Form::Optional).map(Api::of);
        let required =
            outline.requires.iter().filter(|_| outline.doubt.is_none()).map(|(api, _)| api.clone());
        moves.push(Move::Know(required.chain(rendered).collect()));
        let home = creates_its_namespace(release)
            .then(|| Object::new("v1", "Namespace", "", &install.namespace, &Origin::default()));
        moves.extend([
            Move::ApplyEach(
                home.iter().filter_map(|it| self.payloads.of(it, Form::Exact)).collect(),
            ),
            Move::Commit,
        ]);

        let hooks = |event| {
            let hooks = install
                .hooks(event)
                .into_iter()
                .filter(|_| !release.at("spec.install.disableHooks").is_true());
            hooks.flat_map(|hook| {
                let ends = matches!(hook.kind(), "Job" | "Pod")
                    .then(|| (self.payloads.id(hook.id()), Test::Kstatus));
                [Move::ApplyEach(Vec::from_iter(send(hook))), Move::Await(Vec::from_iter(ends))]
            })
        };
        moves.extend(hooks("pre-install"));
        let (namespaces, mut rest): (Vec<_>, Vec<_>) =
            ordinary().filter_map(send).partition(|it| it.object.is("", "Namespace"));
        let mut awaited = ids(&rest);
        rest.extend(
            outline.if_served.iter().filter_map(|it| self.owned(release, it, Form::Optional)),
        );
        let pods =
            (!install.is_wholly_rendered()).then(|| placeholders::pods_of(&id, &install.namespace));
        let pods = pods.and_then(|it| self.owned(release, &it, Form::Exact));
        let pods_id = pods.as_ref().map(|it| it.target.id.clone());
        awaited.extend(pods_id.clone().filter(|_| !outline.unawaited));
        rest.extend(pods);
        moves.extend([
            Move::ApplyEach(namespaces),
            Move::ApplyEach(rest),
            Move::Reach(placeholders::created(&id)),
        ]);
        moves.push(self.health(release, awaited));
        moves.extend(hooks("post-install"));
        self.pods.extend(pods_id.map(|it| (id, it)));
        moves
    }

    fn health(&self, release: &Object, ids: impl IntoIterator<Item = ObjectId>) -> Move {
        let skips_jobs = release.at("spec.install.disableWaitForJobs").is_true();
        let awaited =
            ids.into_iter().filter(|id| waits(release) && !(skips_jobs && id.kind == "Job"));
        Move::Await(self.tests(release, awaited, self.loaded.installation.judge(release)))
    }
}

fn creates_its_namespace(release: &Object) -> bool {
    release.at("spec.install.createNamespace").is_true()
        && release.at("spec.targetNamespace").non_empty().is_some()
}
