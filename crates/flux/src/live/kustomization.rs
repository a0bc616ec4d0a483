//! A Kustomization or ResourceSet that is not ready: it has not applied its objects, or waits for them.

use groundup_engine::live::status::{condition, is_false};
use groundup_engine::live::{Blockers, Examiner, Issue, Live, messages};
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Condition, Fact, Need, Reason, Relation, Symptom};

use super::{commands, units};
use crate::kinds::{HELM, source_id};
use crate::lower::inputs;
use crate::rules::is_suspended;

const HEALTH_CHECK_FAILED: &str = "HealthCheckFailed";

pub(super) fn examine<'a>(examiner: &Examiner<'a>, seen: &'a Object, unit: &Object) -> Blockers {
    if has_applied(examiner.live, seen) {
        return health_checks(examiner, seen, unit);
    }
    let failure = units::last_failure(examiner.live, seen);
    let message = failure.map_or("", |failure| failure["message"].text());
    let all =
        [prerequisites(examiner, unit, message), messages::needs(examiner.live, unit, message)]
            .concat();
    let outdated = examiner.is_outdated(&all, message);
    let unread = failure.filter(|failure| failed_on_prerequisite(failure));
    let unread = unread.and_then(|failure| {
        units::waits_for_unread(examiner, unit, &all, failure["reason"].text())
    });
    let mut needs = examiner.unmet(all, message);
    needs.extend(
        outdated_dependency(examiner, unit, message)
            .filter(|need| needs.iter().all(|unmet| unmet.fact != need.fact)),
    );
    match (needs, failure) {
        (needs, Some(failure)) => Blockers::waiting(needs, || {
            unread.map_or_else(
                || failed(unit, failure, outdated),
                |issue| issue.with_message(message),
            )
        }),
        (needs, None) if needs.is_empty() => {
            units::without_failure(examiner, unit, Condition::Applying)
        }
        (needs, None) => Blockers { needs, ..Blockers::default() },
    }
}

/// Whether it is ready, or has come as far as its health checks.
pub(super) fn has_applied<'a>(live: &Live<'a>, unit: &'a Object) -> bool {
    let (ready, healthy) = (condition(unit, "Ready"), condition(unit, "Healthy"));
    let checking = !is_false(ready) && healthy["status"].text() == "Unknown";
    let checked = units::last_failure(live, unit).is_some_and(|failure| {
        failure["reason"].text() == HEALTH_CHECK_FAILED
            || failure["message"].text().contains("health check failed")
    });
    live.is_ready(unit) || checking || checked
}

/// All that it needs before it builds.
fn prerequisites(examiner: &Examiner, unit: &Object, message: &str) -> Vec<Need> {
    let source = units::source_need(examiner, unit, unit.at("spec.sourceRef"));
    source
        .into_iter()
        .chain(units::dependencies(examiner, unit, message))
        .chain(inputs(unit))
        .collect()
}

/// The dependency that is ready at an earlier revision, and stays there since it is suspended.
fn outdated_dependency(examiner: &Examiner, unit: &Object, message: &str) -> Option<Need> {
    let source = examiner.live.get(&source_id(unit, unit.at("spec.sourceRef")));
    let latest = source.and_then(|source| source.at("status.artifact.revision").non_empty());
    let is_behind = |other: &Object| {
        let (namespace, name) = (other.namespace(), other.name());
        message.contains(&format!("'{namespace}/{name}' revision is not up to date"))
            && is_suspended(other)
            && latest != Some(other.at("status.lastAppliedRevision").text())
    };
    let mut dependencies = units::dependencies(examiner, unit, message).into_iter();
    let need = dependencies.find(|need| {
        need.fact.object().and_then(|id| examiner.live.get(id)).is_some_and(is_behind)
    })?;
    Some(Need { symptom: Some(Symptom::Reported(message.into())), ..need })
}

fn health_checks<'a>(examiner: &Examiner<'a>, seen: &'a Object, unit: &Object) -> Blockers {
    let message =
        units::last_failure(examiner.live, seen).map_or("", |failure| failure["message"].text());
    let (name, wait) = (examiner.live.short(&unit.id()), unit.at("spec.wait"));
    let awaited: Vec<(ObjectId, Relation, &Node)> = match wait.is_true() {
        _ if examiner.live.applies_elsewhere(unit) => Vec::new(),
        // What is listed and absent may have been skipped, or be a Job that has been cleared away.
        true => units::inventory(unit)
            .filter(|id| examiner.live.get(id).is_some() || names(message, id))
            .map(|id| (id, Relation::WaitsFor, wait))
            .collect(),
        false => {
            let checks = unit.at("spec.healthChecks").items().iter();
            checks
                .map(|check| {
                    (
                        examiner.inventory.canonical(units::reference(check)),
                        Relation::HealthChecks,
                        check,
                    )
                })
                .collect()
        }
    };
    // A release that is created suspended has a status that passes.
    let passes = |id: &ObjectId| {
        *id == unit.id()
            || examiner
                .live
                .get(id)
                .is_some_and(|release| id.group == HELM && is_suspended(release))
    };
    let needs: Vec<Need> = awaited
        .iter()
        .filter(|(id, ..)| !passes(id))
        .map(|(id, relation, at)| {
            Need::declared(
                Fact::Ready(id.clone()),
                relation.clone().between(name.clone(), id),
                &at.origin,
            )
        })
        .collect();
    let unread =
        awaited.iter().any(|(id, ..)| examiner.live.get(id).is_none() && names(message, id));
    let needs = examiner.unmet(needs, message);
    let misplaced = awaited.iter().any(|(id, _, check)| {
        id.namespace.is_empty()
            && check["namespace"].non_empty().is_some()
            && message.contains(&format!("/{} status: 'Unknown'", id.name))
    });
    if misplaced || message.contains("but namespace is not set") {
        let issue = Issue::of(unit, Condition::MisplacedHealthCheck, Reason::NeedsEdit);
        return issue.invalid().with_message(message).into();
    }
    if needs.is_empty() && !is_false(condition(unit, "Ready")) && !unread {
        return units::without_failure(examiner, unit, Condition::CheckingHealth);
    }
    Blockers::waiting(needs, || {
        let issue = match unread || !awaited.iter().any(|(id, ..)| names(message, id)) {
            true => examiner.in_progress(unit, Condition::HealthChecksFailed),
            false => {
                Issue::awaiting_a_retry(unit).suggesting(commands::flux("reconcile", &unit.id()))
            }
        };
        issue.with_message(message)
    })
}

/// Whether the message of a failed wait lists `id`.
pub(super) fn names(message: &str, id: &ObjectId) -> bool {
    let parts = [&id.kind, &id.namespace, &id.name].into_iter().filter(|part| !part.is_empty());
    messages::mentions(message, &parts.map(|part| part.as_str()).collect::<Vec<_>>().join("/"))
}

/// Whether it failed only because a dependency or its source was not ready.
fn failed_on_prerequisite(failure: &Node) -> bool {
    let says = |phrase| failure["message"].text().contains(phrase);
    match failure["reason"].text() {
        "ArtifactFailed" => says("artifact not found") || says("not ready"),
        reason => reason == "DependencyNotReady",
    }
}

/// A failure that no unmet need explains.
fn failed(unit: &Object, failure: &Node, outdated: bool) -> Issue {
    let message = failure["message"].text();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let retry =
        || Issue::awaiting_a_retry(unit).suggesting(commands::flux("reconcile", &unit.id()));
    let issue = match failure["reason"].text() {
        _ if outdated => retry(),
        "DependencyNotReady" => Issue { reason: Reason::NoUnreadyDependency, ..retry() },
        "ArtifactFailed" if says(&["path not found"]) => {
            Issue::of(unit, Condition::PathNotFound, Reason::NeedsEdit).invalid()
        }
        _ if failed_on_prerequisite(failure) => retry(),
        // A remote base or a variable may still come.
        "BuildFailed" if says(&["://", "variable not set", "substitute from", "decrypt"]) => {
            Issue::of(unit, Condition::BuildFailed, Reason::RetriesFail).invalid()
        }
        "BuildFailed" => Issue::of(unit, Condition::BuildFailed, Reason::NeedsEdit).invalid(),
        _ if says(&["(Invalid)", "typed patch object", "namespace not specified"]) => {
            Issue::of(unit, Condition::ObjectRefused, Reason::NeedsEdit).invalid()
        }
        _ => Issue::of(unit, Condition::ApplyFailed, Reason::RetriesFail),
    };
    issue.with_message(message)
}
