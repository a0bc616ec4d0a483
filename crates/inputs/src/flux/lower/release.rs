//! One install of a HelmRelease. Until the release record is stored, failures are retried for ever;
//! after that they count.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Absent, Api, Fact, Need, NeedKind, UnitId, Unmet, Yield};
use groundup_needs::{
    BlindSpot, Contents, Judge, Outline, Owner, config_need, namespace_id, release_pods,
};

use super::{Lowering, Sequence, invalid, short};
use crate::charts::{Install, Knowledge, chart_source, value_references};
use crate::flux::LoadedUnit;
use crate::flux::engine::Engine;

const HOOK: &str = "helm.sh/hook";

impl Lowering<'_> {
    pub(super) fn release(&mut self, id: UnitId, unit: &LoadedUnit) {
        let release = &unit.object;
        let mut sequence = Sequence::new(id, release.id());
        let required = value_references(release).filter(|(_, entry)| !entry["optional"].is_true());
        let values = required.filter_map(|(from, entry)| {
            config_need(
                &release.id(),
                "takes values from",
                &from.kind,
                &from.namespace,
                &entry["name"],
            )
        });
        let mut prepare = sequence
            .next()
            .needing(self.dependencies(release))
            .needing(self.source_needs(release, chart_source(release)))
            .needing(values.chain(self.access(release)));
        let Some(install) = &unit.install else {
            self.push(prepare);
            return self.push(sequence.end());
        };
        self.note_chart(Some(id), &release.id(), install);
        let owner = Owner {
            unit: Some(id),
            provenance: format!("comes with {}", short(release)),
            on_failure: if retries_for_ever(release, &self.loaded.engine) {
                Unmet::Retries
            } else {
                Unmet::GivesUp
            },
            doubt: install.outline.doubt.clone(),
        };
        if release.at("spec.install.crds").text() != "Skip"
            && !release.at("spec.install.skipCRDs").is_true()
        {
            prepare.yields.extend(
                install
                    .outline
                    .crds
                    .iter()
                    .flat_map(|crd| self.inventory.write_yields(crd, &owner)),
            );
        }
        self.push(prepare.needing(other_version(release, install)));

        self.render(&mut sequence, release, install, &owner);
        self.hooks(&mut sequence, release, install, "pre-install", &owner);
        self.create_and_wait(&mut sequence, release, install, &owner);
        self.hooks(&mut sequence, release, install, "post-install", &owner);
        self.push(sequence.end());
    }

    pub(super) fn note_chart(
        &mut self,
        unit: Option<UnitId>,
        release: &ObjectId,
        install: &Install,
    ) {
        self.unseen.extend_from_slice(&install.unseen);
        let knowledge = install.knowledge.max(install.partly);
        if knowledge != Knowledge::Rendered {
            let (chart, namespace) = (&install.chart, install.namespace.clone());
            let outlined = knowledge == Knowledge::Listed && install.outline.doubt.is_none();
            let contents = Contents::Chart { release: release.clone(), namespace, outlined };
            let spot = BlindSpot::new(
                &format!("chart {} of {release}", chart.name),
                &chart.name,
                &chart.origin,
                contents,
            );
            let installer = unit.map(|unit| (unit, Sequence::begun(release.clone())));
            self.blind_spots.push(BlindSpot { installer, ..spot });
        }
    }

    /// Rendering, resolving each kind, and storing the record.
    fn render(
        &mut self,
        sequence: &mut Sequence,
        release: &Object,
        install: &Install,
        owner: &Owner,
    ) {
        let (inventory, outline, name) = (self.inventory, &install.outline, short(release));
        let required = outline.requires.iter().filter_map(|(api, origin)| {
            inventory.api_need(
                api.clone(),
                format!("the chart of {name} does not render without {api}"),
                origin,
            )
        });

        let resolved = outline
            .objects
            .iter()
            .filter(|it| it.annotation(HOOK).is_none() && !install.may_leave_out(it))
            .filter_map(|object| {
                let text = format!(
                    "{name} renders {}, which needs the CRD of {} in {}",
                    object.name(),
                    object.kind(),
                    object.api_version()
                );
                inventory.api_need(Api::of(object), text, &object["kind"].origin)
            });
        let outlined = outline
            .if_served
            .iter()
            .map(|it| (Api::of(it), it["kind"].origin.clone(), vec![it.id()]));
        let optional =
            outlined.chain(install.optional.iter().cloned()).filter_map(|(api, origin, lost)| {
                let lost = lost
                    .iter()
                    .map(|it| format!("{} {}", it.kind, it.name))
                    .collect::<Vec<_>>()
                    .join(", ");
                let need = inventory.api_need(
                    api.clone(),
                    format!("{name} renders {lost} only if {api} is served"),
                    &origin,
                )?;
                Some(
                    need.if_unmet(Unmet::CarriesOn)
                        .if_absent(Absent::Assumed)
                        .showing(format!("it leaves out {lost}, and is not rendered again")),
                )
            });
        let mut step = sequence
            .next()
            .needing(
                required
                    .chain(resolved)
                    .chain(optional)
                    .map(|need| need.doubted(owner.doubt.as_deref())),
            )
            .needing(
                install.failure.iter().map(|error| invalid(release, "does not render", error)),
            );

        let (target, storage) =
            (release.at("spec.targetNamespace"), release.at("spec.storageNamespace"));
        let creates = release.at("spec.install.createNamespace");
        if creates.is_true() && target.non_empty().is_some() {
            let namespace = namespace_id(target.text());
            let link = owner.supplies(&namespace, &creates.origin);
            step.yields.push(Yield::shown(Fact::Exists(namespace), link));
        }
        if !creates.is_true() || storage != target {
            step.needs
                .extend(inventory.namespace_need(format_args!("the record of {name}"), storage));
        }
        self.push(step);
    }

    /// Hooks run one at a time, by weight and name. Only Jobs and Pods are awaited, but always.
    fn hooks(
        &mut self,
        sequence: &mut Sequence,
        release: &Object,
        install: &Install,
        event: &str,
        owner: &Owner,
    ) {
        let runs = |it: &&Object| {
            it.annotation(HOOK).is_some_and(|events| events.split(',').any(|it| it.trim() == event))
        };
        let enabled = !release.at("spec.install.disableHooks").is_true();
        let mut hooks: Vec<&Object> =
            install.outline.objects.iter().filter(runs).filter(|_| enabled).collect();
        hooks.sort_by_key(|it| {
            (
                it.annotation("helm.sh/hook-weight")
                    .and_then(|it| it.parse::<i64>().ok())
                    .unwrap_or(0),
                it.name(),
            )
        });
        let owner = Owner {
            provenance: format!("is a {event} hook of {}", short(release)),
            ..owner.clone()
        };
        for hook in hooks {
            self.create(sequence, [hook], &owner);
            self.graph.steps.extend(self.inventory.aftermath(
                hook,
                &owner,
                &install.outline.objects,
            ));
            if matches!(hook.kind(), "Job" | "Pod") {
                let text = format!("{} waits for its {event} hook {}", short(release), hook.id());
                let finished = Need::declared(
                    Fact::Ready(hook.id()),
                    text,
                    &hook.at("metadata.annotations")[HOOK].origin,
                );
                self.push(sequence.next().needing([Need { kind: NeedKind::Other, ..finished }]));
            }
        }
    }

    fn create_and_wait(
        &mut self,
        sequence: &mut Sequence,
        release: &Object,
        install: &Install,
        owner: &Owner,
    ) {
        let (id, at) = (release.id(), &install.chart.origin);
        let mut outline: Outline = install.outline.clone();
        outline.objects.retain(|object| object.annotation(HOOK).is_none());
        let (namespaces, rest): (Vec<_>, Vec<_>) =
            outline.objects.iter().partition(|it| it.is("", "Namespace"));
        self.create(sequence, namespaces, owner);
        let opaque = install.knowledge.max(install.partly) != Knowledge::Rendered;
        if opaque {
            let home =
                self.inventory.namespace_need(short(release), release.at("spec.targetNamespace"));
            let proven = Owner { doubt: None, ..owner.clone() };
            self.push(sequence.next().needing(home.map(|need| proven.owns(need))));
        }
        let (optional, certain): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|it| install.may_leave_out(it));
        self.create(sequence, certain, owner);
        self.push(
            sequence
                .next()
                .yielding(optional.iter().flat_map(|it| self.inventory.write_yields(it, owner))),
        );

        let options = release.at("spec.install");
        let waits = options["disableWait"].as_str().is_none_or(|flag| flag == "false");
        let workloads = Owner {
            on_failure: if waits && !outline.unawaited { owner.on_failure } else { Unmet::Retries },
            ..owner.clone()
        };
        self.graph.steps.extend(self.inventory.release_steps(
            &id,
            &install.namespace,
            &outline,
            &sequence.last,
            &workloads,
            at,
        ));
        outline.objects.iter().for_each(|object| self.source(object, owner));
        if !waits {
            return;
        }
        let engine = &self.loaded.engine;
        let strategy = release.at("spec.waitStrategy.name").text();
        // No Flux that waits like Helm 4 still serves the beta versions.
        let old = engine.waits_like_helm_3()
            || (engine.version.is_none() && release.version().contains("beta"));
        let legacy = strategy == "legacy" || (strategy.is_empty() && old);
        let awaited = outline
            .objects
            .iter()
            .filter(|it| it.kind() != "Job" || !options["disableWaitForJobs"].is_true());
        let health = awaited.filter_map(|object| {
            let (id, judge) =
                (self.inventory.id(object), if legacy { Judge::Helm3 } else { Judge::Kstatus });
            let need = self.health(release, &id, judge, "waits for", object.place())?;
            let only_newer = engine.version.is_none()
                && self.health(release, &id, Judge::Helm3, "", at).is_none();
            let doubt = only_newer
                .then_some("Helm waits for that from Flux 2.8 on, and the version is not known");
            Some(need.doubted(doubt).doubted(owner.doubt.as_deref()))
        });
        let pods = (opaque && !outline.unawaited).then(|| {
            Need::declared(release_pods(&id), format!("{} waits for its pods", short(release)), at)
        });
        let wait = sequence.next().needing(health.chain(pods));
        self.push(wait);
    }

    fn create<'o>(
        &mut self,
        sequence: &mut Sequence,
        objects: impl IntoIterator<Item = &'o Object>,
        owner: &Owner,
    ) {
        let mut step = sequence.next();
        for object in objects {
            step.needs.extend(self.inventory.write_needs(object, owner));
            step.yields.extend(self.inventory.write_yields(object, owner));
        }
        self.push(step);
    }
}

/// `RetryOnFailure` retries as an upgrade, so from the second attempt on the upgrade's settings decide.
fn retries_for_ever(release: &Object, engine: &Engine) -> bool {
    let retries_in_place = |action: &Node| match action.at("strategy.name").non_empty() {
        Some(strategy) => strategy == "RetryOnFailure",
        None => engine.retries_releases_by_default(),
    };
    let unlimited = |action: &Node| {
        action.at("remediation.retries").as_int().is_some_and(|retries| retries < 0)
    };
    let (install, upgrade) = (release.at("spec.install"), release.at("spec.upgrade"));
    if retries_in_place(install) {
        retries_in_place(upgrade) || unlimited(upgrade)
    } else {
        unlimited(install)
    }
}

/// A published chart whose source is in the repository, but at another version than the pinned one.
fn other_version(release: &Object, install: &Install) -> Option<Need> {
    let (chart, held) = (&install.chart, install.chart.held.as_ref()?);
    let exact = semver::Version::parse(chart.version.trim_start_matches('v')).is_ok();
    let differs = exact && held.trim_start_matches('v') != chart.version.trim_start_matches('v');
    let text = format!("{} pins {chart}, and the repository holds {held}", short(release));
    let need = || {
        Need::inferred(
            NeedKind::Source,
            Fact::Provided(chart.to_string().into()),
            text,
            &chart.origin,
        )
    };
    differs.then(|| need().if_absent(Absent::Prerequisite))
}
