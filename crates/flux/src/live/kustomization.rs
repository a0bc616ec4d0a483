//! A Kustomization or ResourceSet that is not ready: it has not applied its objects, or waits for them.

use groundup_engine::live::messages::{self, sentence};
use groundup_engine::live::status::{condition, is_false};
use groundup_engine::live::{Answer, End, Examiner, Live, Outlook};
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Fact, Need, Symptom};

use super::{commands, units};
use crate::kinds::{HELM, source_id};
use crate::lower::inputs;
use crate::rules::is_suspended;

const HEALTH_CHECK_FAILED: &str = "HealthCheckFailed";

pub(super) fn examine<'a>(examiner: &Examiner<'a>, seen: &'a Object, unit: &Object) -> Answer {
    if has_applied(examiner.live, seen) {
        return health_checks(examiner, seen, unit);
    }
    let failure = units::last_failure(examiner.live, seen);
    let said = failure.map_or("", |it| it["message"].text());
    let all = [gates(examiner, unit, said), messages::needs(examiner.live, unit, said)].concat();
    let outdated = examiner.is_outdated(&all, said);
    let unread = failure.filter(|it| is_turned_back(it));
    let unread =
        unread.and_then(|it| units::behind_the_unread(examiner, unit, &all, it["reason"].text()));
    let mut needs = examiner.open(all, said);
    needs.extend(
        left_behind(examiner, unit, said)
            .filter(|it| needs.iter().all(|open| open.fact != it.fact)),
    );
    match (needs, failure) {
        (needs, Some(failure)) => Answer::waiting(needs, || {
            unread.map_or_else(|| failed(unit, failure, outdated), |it| it.saying(said))
        }),
        (needs, None) if needs.is_empty() => units::unreported(examiner, unit, "is being applied"),
        (needs, None) => Answer { needs, ..Answer::default() },
    }
}

/// Whether it is ready, or has come as far as its health checks.
pub(super) fn has_applied<'a>(live: &Live<'a>, unit: &'a Object) -> bool {
    let (ready, healthy) = (condition(unit, "Ready"), condition(unit, "Healthy"));
    let checking = !is_false(ready) && healthy["status"].text() == "Unknown";
    let checked = units::last_failure(live, unit).is_some_and(|it| {
        it["reason"].text() == HEALTH_CHECK_FAILED
            || it["message"].text().contains("health check failed")
    });
    live.is_ready(unit) || checking || checked
}

/// All that it needs before it builds.
fn gates(examiner: &Examiner, unit: &Object, said: &str) -> Vec<Need> {
    let source = units::source_need(examiner, unit, unit.at("spec.sourceRef"));
    source
        .into_iter()
        .chain(units::dependencies(examiner, unit, said))
        .chain(inputs(unit))
        .collect()
}

/// The dependency that is ready at an earlier revision, and stays there since it is suspended.
fn left_behind(examiner: &Examiner, unit: &Object, said: &str) -> Option<Need> {
    let source = examiner.live.get(&source_id(unit, unit.at("spec.sourceRef")));
    let latest = source.and_then(|it| it.at("status.artifact.revision").non_empty());
    let is_behind = |other: &Object| {
        let (namespace, name) = (other.namespace(), other.name());
        said.contains(&format!("'{namespace}/{name}' revision is not up to date"))
            && is_suspended(other)
            && latest != Some(other.at("status.lastAppliedRevision").text())
    };
    let mut dependencies = units::dependencies(examiner, unit, said).into_iter();
    let need = dependencies
        .find(|it| it.fact.object().and_then(|id| examiner.live.get(id)).is_some_and(is_behind))?;
    Some(Need { symptom: Some(Symptom::Reported(said.into())), ..need })
}

fn health_checks<'a>(examiner: &Examiner<'a>, seen: &'a Object, unit: &Object) -> Answer {
    let said = units::last_failure(examiner.live, seen).map_or("", |it| it["message"].text());
    let (name, wait) = (examiner.live.short(&unit.id()), unit.at("spec.wait"));
    let awaited: Vec<(ObjectId, &str, &Node)> = match wait.is_true() {
        _ if examiner.live.applies_elsewhere(unit) => Vec::new(),
        // What is listed and absent may have been skipped, or be a Job that has been cleared away.
        true => units::inventory(unit)
            .filter(|id| examiner.live.get(id).is_some() || names(said, id))
            .map(|id| (id, "waits for", wait))
            .collect(),
        false => {
            let checks = unit.at("spec.healthChecks").items().iter();
            checks
                .map(|it| (examiner.inventory.canonical(units::reference(it)), "health-checks", it))
                .collect()
        }
    };
    // A release that is created suspended has a status that passes.
    let passes = |id: &ObjectId| {
        *id == unit.id()
            || examiner.live.get(id).is_some_and(|it| id.group == HELM && is_suspended(it))
    };
    let needs: Vec<Need> = awaited
        .iter()
        .filter(|(id, ..)| !passes(id))
        .map(|(id, verb, at)| {
            Need::declared(
                Fact::Ready(id.clone()),
                sentence(format!("{name} {verb} {id}")),
                &at.origin,
            )
        })
        .collect();
    let unread = awaited.iter().any(|(id, ..)| examiner.live.get(id).is_none() && names(said, id));
    let needs = examiner.open(needs, said);
    let misplaced = awaited.iter().any(|(id, _, check)| {
        id.namespace.is_empty()
            && check["namespace"].non_empty().is_some()
            && said.contains(&format!("/{} status: 'Unknown'", id.name))
    });
    if misplaced || said.contains("but namespace is not set") {
        let end =
            End::of(unit, "has a health check with the wrong namespace", Outlook::only_an_edit());
        return end.invalid().saying(said).into();
    }
    if needs.is_empty() && !is_false(condition(unit, "Ready")) && !unread {
        return units::unreported(examiner, unit, "is checking the health of its objects");
    }
    Answer::waiting(needs, || {
        let end = match unread || !awaited.iter().any(|(id, ..)| names(said, id)) {
            true => examiner.under_way(unit, "fails its health checks"),
            false => End::awaiting_a_retry(unit).then(commands::flux("reconcile", &unit.id())),
        };
        end.saying(said)
    })
}

/// Whether the message of a failed wait lists `id`.
pub(super) fn names(said: &str, id: &ObjectId) -> bool {
    let parts = [&id.kind, &id.namespace, &id.name].into_iter().filter(|it| !it.is_empty());
    messages::mentions(said, &parts.map(|it| it.as_str()).collect::<Vec<_>>().join("/"))
}

/// Whether it failed only because a dependency or its source was not ready.
fn is_turned_back(failure: &Node) -> bool {
    let says = |phrase| failure["message"].text().contains(phrase);
    match failure["reason"].text() {
        "ArtifactFailed" => says("artifact not found") || says("not ready"),
        reason => reason == "DependencyNotReady",
    }
}

/// A failure that no open need explains.
fn failed(unit: &Object, failure: &Node, outdated: bool) -> End {
    let said = failure["message"].text();
    let says = |phrases: &[&str]| phrases.iter().any(|it| said.contains(it));
    let retry = || End::awaiting_a_retry(unit).then(commands::flux("reconcile", &unit.id()));
    let end = match failure["reason"].text() {
        _ if outdated => retry(),
        "DependencyNotReady" => End {
            outlook: Outlook::Moving("no dependency was seen that is not ready".into()),
            ..retry()
        },
        "ArtifactFailed" if says(&["path not found"]) => {
            End::of(unit, "has a path that its source lacks", Outlook::only_an_edit()).invalid()
        }
        _ if is_turned_back(failure) => retry(),
        // A remote base or a variable may still come.
        "BuildFailed" if says(&["://", "variable not set", "substitute from", "decrypt"]) => {
            End::of(unit, "does not build", Outlook::retrying()).invalid()
        }
        "BuildFailed" => End::of(unit, "does not build", Outlook::only_an_edit()).invalid(),
        _ if says(&["(Invalid)", "typed patch object", "namespace not specified"]) => {
            End::of(unit, "has an object that the server refuses", Outlook::only_an_edit())
                .invalid()
        }
        _ => End::of(unit, "cannot be applied", Outlook::retrying()),
    };
    end.saying(said)
}
