//! A HelmRelease that is not ready: Helm has not run, is waiting, or has been given up on.

use groundup_engine::live::status::{condition, is_stale, is_true};
use groundup_engine::live::workloads::is_finished_or_owned;
use groundup_engine::live::{Blockers, Examiner, Issue, messages};
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Condition, Fact, Need, NeedKind, Reason, Relation};
use groundup_needs::runs_pods;
use groundup_repo::charts::HOOK;

use super::commands;
use super::kustomization::names;
use super::units::{self, remediated_failure};
use crate::charts::chart_source;
use crate::kinds::{HELM, SOURCE};
use crate::references::{self, VALUES_FROM};

pub(super) fn examine<'a>(examiner: &Examiner<'a>, seen: &'a Object, release: &Object) -> Blockers {
    let (id, failure) = (release.id(), units::last_failure(examiner.live, seen));
    let message = failure.map_or("", |failure| failure["message"].text());
    let mut all = units::dependencies(examiner, release, message);
    all.extend(chart_need(examiner, release));
    all.extend(references::needs(release, VALUES_FROM, Relation::TakesValuesFrom));
    // The controller stops at these, so nothing that an earlier attempt left is waited for.
    if examiner.unmet(all.clone(), message).is_empty() {
        all.extend(messages::needs(examiner.live, release, message));
        all.extend(awaited_by(examiner, release, message));
    }
    // After a rollback it is the earlier objects that are healthy.
    let has_recovered = remediated_failure(release).is_none()
        && all.iter().filter_map(|need| need.fact.object()).any(|member| names(message, member));
    let outdated = examiner.is_outdated(&all, message) || has_recovered;
    let needs = examiner.unmet(all.clone(), message);

    let stalled = condition(release, "Stalled");
    if is_true(stalled) && !is_stale(release) {
        return Blockers {
            needs,
            any_suffices: false,
            issue: Some(gave_up(release, stalled, message)),
        };
    }
    let Some(failure) = failure.filter(|_| !needs.is_empty() || !is_running(release)) else {
        return match needs.is_empty() {
            true => units::without_failure(examiner, release, Condition::Installing),
            false => Blockers { needs, ..Blockers::default() },
        };
    };
    Blockers::waiting(needs, || {
        let reason = failure["reason"].text();
        let gated = matches!(reason, "DependencyNotReady" | "SourceNotReady");
        if let Some(issue) =
            units::waits_for_unread(examiner, release, &all, reason).filter(|_| gated)
        {
            return issue.with_message(message);
        }
        let issue = match outdated || gated {
            true => Issue::awaiting_a_retry(release).suggesting(commands::flux("reconcile", &id)),
            false => Issue::of(release, Condition::InstallFailed, Reason::RetriesFail),
        };
        issue.with_message(message)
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
    let statement = Relation::Installs.between(examiner.live.short(&release.id()), &chart);
    let at = &release.at("spec.chart.spec.chart").origin;
    Some(Need { kind: NeedKind::Source, ..Need::declared(Fact::Ready(chart), statement, at) })
}

/// Its hooks, and unless waiting is off, all else that it has created.
fn awaited_by(examiner: &Examiner, release: &Object, message: &str) -> Vec<Need> {
    let (id, name) = (release.id(), examiner.live.short(&release.id()));
    let installed = examiner.live.has_been_ready(examiner.live.get(&id).unwrap_or(release));
    let action = release.at(if installed { "spec.upgrade" } else { "spec.install" });
    let need = |object: &Object| {
        let (member, owner) = (object.id(), units::owner(object));
        let relation = match object.annotation(HOOK) {
            Some(event) if runs_pods(&member) => {
                let own = owner.map_or_else(
                    || is_hook_of(examiner, release, object, message),
                    |owner| owner == id,
                );
                own.then(|| Relation::WaitsForHook(event.into()))?
            }
            _ if owner.as_ref() != Some(&id) || action["disableWait"].is_true() => return None,
            _ if member.kind == "Job" && action["disableWaitForJobs"].is_true() => return None,
            _ if is_finished_or_owned(examiner.live, object) => return None,
            _ => Relation::WaitsFor,
        };
        let statement = relation.between(name.clone(), &member);
        Some(Need::declared(Fact::Ready(member), statement, release.place()))
    };
    examiner.live.members(&id).filter_map(need).collect()
}

/// Hooks may lack the labels of their release. One is then known by the release's message, or
/// by lying where no other release is being installed.
fn is_hook_of(examiner: &Examiner, release: &Object, hook: &Object, message: &str) -> bool {
    let goes_there = |other: &Object| {
        other.at("spec.targetNamespace").non_empty().unwrap_or(other.namespace())
            == hook.namespace()
    };
    let mut others =
        examiner.live.objects().filter(|other| other.group() == HELM && other.id() != release.id());
    names(message, &hook.id())
        || (goes_there(release)
            && is_running(release)
            && !others.any(|other| goes_there(other) && is_running(other)))
}

fn is_running(release: &Object) -> bool {
    condition(release, "Ready")["status"].text() == "Unknown"
}

fn gave_up(release: &Object, stalled: &Node, message: &str) -> Issue {
    let summary = stalled["message"].text();
    let message = if message.is_empty() || message == summary {
        summary.into()
    } else {
        format!("{summary}: {message}")
    };
    if stalled["reason"].text() != "RetriesExceeded" {
        return Issue::of(release, Condition::Stalled, Reason::NeedsEdit)
            .invalid()
            .with_message(&message);
    }
    let mut reset = commands::flux("reconcile", &release.id());
    reset.words.push("--reset".into());
    Issue::of(release, Condition::RetriesExceeded, Reason::RetriesExceeded)
        .with_message(&message)
        .suggesting(reset)
}
