//! A Kustomization or ResourceSet that is not ready: it has not applied its objects, or waits for them.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Fact, Need, Symptom};

use super::end::{Answer, End, Outlook};
use super::examiner::Examiner;
use super::status::{condition, is_false};
use super::words::sentence;
use super::{next, units, words};
use crate::flux::{self, HELM};

const HEALTH_CHECK_FAILED: &str = "HealthCheckFailed";

impl<'a> Examiner<'a> {
    pub(super) fn kustomization(&self, seen: &'a Object, unit: &Object) -> Answer {
        if self.has_applied(seen) {
            return self.health_checks(seen, unit);
        }
        let failure = self.last_failure(seen);
        let said = failure.map_or("", |it| it["message"].text());
        let all = [self.gates(unit, said), words::needs(self.live, unit, said)].concat();
        let outdated = self.is_outdated(&all, said);
        let unread = failure.filter(|it| is_turned_back(it));
        let unread = unread.and_then(|it| self.behind_the_unread(unit, &all, it["reason"].text()));
        let mut needs = self.open(all, said);
        needs.extend(
            self.left_behind(unit, said).filter(|it| needs.iter().all(|open| open.fact != it.fact)),
        );
        match (needs, failure) {
            (needs, Some(failure)) => Answer::waiting(needs, || {
                unread.map_or_else(|| failed(unit, failure, outdated), |it| it.saying(said))
            }),
            (needs, None) if needs.is_empty() => self.unreported(unit, "is being applied"),
            (needs, None) => Answer { needs, ..Answer::default() },
        }
    }

    /// Whether it is ready, or has come as far as its health checks.
    pub(super) fn has_applied(&self, unit: &'a Object) -> bool {
        let (ready, healthy) = (condition(unit, "Ready"), condition(unit, "Healthy"));
        let checking = !is_false(ready) && healthy["status"].text() == "Unknown";
        let checked = self.last_failure(unit).is_some_and(|it| {
            it["reason"].text() == HEALTH_CHECK_FAILED
                || it["message"].text().contains("health check failed")
        });
        self.live.is_ready(unit) || checking || checked
    }

    /// All that it needs before it builds.
    fn gates(&self, unit: &Object, said: &str) -> Vec<Need> {
        let source = self.source_need(unit, unit.at("spec.sourceRef"));
        source.into_iter().chain(self.dependencies(unit, said)).chain(flux::inputs(unit)).collect()
    }

    /// The dependency that is ready at an earlier revision, and stays there since it is suspended.
    fn left_behind(&self, unit: &Object, said: &str) -> Option<Need> {
        let source = self.live.get(&flux::source_id(unit, unit.at("spec.sourceRef")));
        let latest = source.and_then(|it| it.at("status.artifact.revision").non_empty());
        let is_behind = |other: &Object| {
            let (namespace, name) = (other.namespace(), other.name());
            said.contains(&format!("'{namespace}/{name}' revision is not up to date"))
                && units::is_suspended(other)
                && latest != Some(other.at("status.lastAppliedRevision").text())
        };
        let mut dependencies = self.dependencies(unit, said).into_iter();
        let need = dependencies
            .find(|it| it.fact.object().and_then(|id| self.live.get(id)).is_some_and(is_behind))?;
        Some(Need { symptom: Some(Symptom::Reported(said.into())), ..need })
    }

    fn health_checks(&self, seen: &'a Object, unit: &Object) -> Answer {
        let said = self.last_failure(seen).map_or("", |it| it["message"].text());
        let (name, wait) = (words::name(unit), unit.at("spec.wait"));
        let awaited: Vec<(ObjectId, &str, &Node)> = match wait.is_true() {
            _ if units::applies_elsewhere(unit) => Vec::new(),
            // What is listed and absent may have been skipped, or be a Job that has been cleared away.
            true => units::inventory(unit)
                .filter(|id| self.live.get(id).is_some() || names(said, id))
                .map(|id| (id, "waits for", wait))
                .collect(),
            false => {
                let checks = unit.at("spec.healthChecks").items().iter();
                checks
                    .map(|it| (self.inventory.canonical(units::reference(it)), "health-checks", it))
                    .collect()
            }
        };
        // A release that is created suspended has a status that passes.
        let passes = |id: &ObjectId| {
            *id == unit.id()
                || self.live.get(id).is_some_and(|it| id.group == HELM && units::is_suspended(it))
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
        let unread = awaited.iter().any(|(id, ..)| self.live.get(id).is_none() && names(said, id));
        let needs = self.open(needs, said);
        let misplaced = awaited.iter().any(|(id, _, check)| {
            id.namespace.is_empty()
                && check["namespace"].non_empty().is_some()
                && said.contains(&format!("/{} status: 'Unknown'", id.name))
        });
        if misplaced || said.contains("but namespace is not set") {
            let end = End::of(
                unit,
                "has a health check with the wrong namespace",
                Outlook::only_an_edit(),
            );
            return end.invalid().saying(said).into();
        }
        if needs.is_empty() && !is_false(condition(unit, "Ready")) && !unread {
            return self.unreported(unit, "is checking the health of its objects");
        }
        Answer::waiting(needs, || {
            let end = match unread || !awaited.iter().any(|(id, ..)| names(said, id)) {
                true => self.under_way(unit, "fails its health checks"),
                false => End::awaiting_a_retry(unit).then(next::flux("reconcile", &unit.id())),
            };
            end.saying(said)
        })
    }
}

/// Whether the message of a failed wait lists `id`.
pub(super) fn names(said: &str, id: &ObjectId) -> bool {
    let parts = [&id.kind, &id.namespace, &id.name].into_iter().filter(|it| !it.is_empty());
    words::mentions(said, &parts.map(|it| it.as_str()).collect::<Vec<_>>().join("/"))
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
    let retry = || End::awaiting_a_retry(unit).then(next::flux("reconcile", &unit.id()));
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
