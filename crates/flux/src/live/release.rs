//! A HelmRelease that is not ready: Helm has not run, is waiting, or has been given up on.

use groundup_engine::live::messages::{self, sentence};
use groundup_engine::live::status::{condition, is_stale, is_true};
use groundup_engine::live::workloads::is_over_or_owned;
use groundup_engine::live::{Answer, End, Examiner, Outlook};
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Fact, Need, NeedKind, Relation};
use groundup_needs::runs_pods;
use groundup_repo::charts::HOOK;

use super::commands;
use super::kustomization::names;
use super::units::{self, remediated_failure};
use crate::charts::chart_source;
use crate::kinds::{HELM, SOURCE};
use crate::references::{self, VALUES_FROM};

pub(super) fn examine<'a>(examiner: &Examiner<'a>, seen: &'a Object, release: &Object) -> Answer {
    let (id, failure) = (release.id(), units::last_failure(examiner.live, seen));
    let said = failure.map_or("", |it| it["message"].text());
    let mut all = units::dependencies(examiner, release, said);
    all.extend(chart_need(examiner, release));
    all.extend(references::needs(release, VALUES_FROM, Relation::TakesValuesFrom));
    // The controller stops at these, so nothing that an earlier attempt left is waited for.
    if examiner.open(all.clone(), said).is_empty() {
        all.extend(messages::needs(examiner.live, release, said));
        all.extend(awaited_by(examiner, release, said));
    }
    // After a rollback it is the earlier objects that are healthy.
    let has_recovered = remediated_failure(release).is_none()
        && all.iter().filter_map(|it| it.fact.object()).any(|it| names(said, it));
    let outdated = examiner.is_outdated(&all, said) || has_recovered;
    let needs = examiner.open(all.clone(), said);

    let stalled = condition(release, "Stalled");
    if is_true(stalled) && !is_stale(release) {
        return Answer { needs, any: false, end: Some(gave_up(release, stalled, said)) };
    }
    let Some(failure) = failure.filter(|_| !needs.is_empty() || !is_running(release)) else {
        return match needs.is_empty() {
            true => units::unreported(examiner, release, "is being installed"),
            false => Answer { needs, ..Answer::default() },
        };
    };
    Answer::waiting(needs, || {
        let reason = failure["reason"].text();
        let gated = matches!(reason, "DependencyNotReady" | "SourceNotReady");
        if let Some(end) =
            units::behind_the_unread(examiner, release, &all, reason).filter(|_| gated)
        {
            return end.saying(said);
        }
        let end = match outdated || gated {
            true => End::awaiting_a_retry(release).then(commands::flux("reconcile", &id)),
            false => End::of(release, "does not install", Outlook::retrying()),
        };
        end.saying(said)
    })
}

/// The HelmChart that the controller makes, if it has, and otherwise the source itself.
fn chart_need(examiner: &Examiner, release: &Object) -> Option<Need> {
    let source = chart_source(release);
    let namespace = source["namespace"].non_empty().unwrap_or(release.namespace());
    let name = format!("{}-{}", release.namespace(), release.name());
    let chart = ObjectId::new(SOURCE, "HelmChart", namespace, &name);
    if examiner.live.get(&chart).is_none() || release["spec"].get("chartRef").is_some() {
        return units::source_need(examiner, release, source);
    }
    let text = format!("{} installs {chart}", examiner.live.short(&release.id()));
    let at = &release.at("spec.chart.spec.chart").origin;
    Some(Need { kind: NeedKind::Source, ..Need::declared(Fact::Ready(chart), sentence(text), at) })
}

/// Its hooks, and unless waiting is off, all else that it has created.
fn awaited_by(examiner: &Examiner, release: &Object, said: &str) -> Vec<Need> {
    let (id, name) = (release.id(), examiner.live.short(&release.id()));
    let installed = examiner.live.has_been_ready(examiner.live.get(&id).unwrap_or(release));
    let action = release.at(if installed { "spec.upgrade" } else { "spec.install" });
    let need = |object: &Object| {
        let (member, owner) = (object.id(), units::owner(object));
        let text = match object.annotation(HOOK) {
            Some(event) if runs_pods(&member) => {
                let own = owner
                    .map_or_else(|| is_hook_of(examiner, release, object, said), |it| it == id);
                own.then(|| format!("{name} waits for its {event} hook {member}"))?
            }
            _ if owner.as_ref() != Some(&id) || action["disableWait"].is_true() => return None,
            _ if member.kind == "Job" && action["disableWaitForJobs"].is_true() => return None,
            _ if is_over_or_owned(examiner.live, object) => return None,
            _ => format!("{name} waits for {member}"),
        };
        Some(Need::declared(Fact::Ready(member), sentence(text), release.place()))
    };
    examiner.live.members(&id).filter_map(need).collect()
}

/// Hooks may lack the labels of their release. One is then known by the release's message, or
/// by lying where no other release is being installed.
fn is_hook_of(examiner: &Examiner, release: &Object, hook: &Object, said: &str) -> bool {
    let goes_there = |it: &Object| {
        it.at("spec.targetNamespace").non_empty().unwrap_or(it.namespace()) == hook.namespace()
    };
    let mut others =
        examiner.live.objects().filter(|it| it.group() == HELM && it.id() != release.id());
    names(said, &hook.id())
        || (goes_there(release)
            && is_running(release)
            && !others.any(|it| goes_there(it) && is_running(it)))
}

fn is_running(release: &Object) -> bool {
    condition(release, "Ready")["status"].text() == "Unknown"
}

fn gave_up(release: &Object, stalled: &Node, said: &str) -> End {
    let message = stalled["message"].text();
    let said = if said.is_empty() || said == message {
        message.into()
    } else {
        format!("{message}: {said}")
    };
    if stalled["reason"].text() != "RetriesExceeded" {
        return End::of(release, "has stalled", Outlook::only_an_edit()).invalid().saying(&said);
    }
    let outlook = Outlook::Final("it is not tried again, even once what it lacked is there".into());
    let mut reset = commands::flux("reconcile", &release.id());
    reset.push("--reset".into());
    End::of(release, "is out of retries", outlook).saying(&said).then(reset)
}
