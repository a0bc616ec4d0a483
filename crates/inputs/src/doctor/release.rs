//! A HelmRelease that is not ready: Helm has not run, is waiting, or has been given up on.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Fact, Need, NeedKind, Relation};
use groundup_needs::runs_pods;

use super::end::{Answer, End, Outlook};
use super::examiner::Examiner;
use super::kustomization::names;
use super::status::{condition, is_stale, is_true, remediated_failure};
use super::words::sentence;
use super::{next, units, words, workloads};
use crate::charts::{HOOK, chart_source};
use crate::flux::references::{self, VALUES_FROM};
use crate::flux::{HELM, SOURCE};

impl<'a> Examiner<'a> {
    pub(super) fn release(&self, seen: &'a Object, release: &Object) -> Answer {
        let (id, failure) = (release.id(), self.last_failure(seen));
        let said = failure.map_or("", |it| it["message"].text());
        let mut all = self.dependencies(release, said);
        all.extend(self.chart_need(release));
        all.extend(references::needs(release, VALUES_FROM, Relation::TakesValuesFrom));
        // The controller stops at these, so nothing that an earlier attempt left is waited for.
        if self.open(all.clone(), said).is_empty() {
            all.extend(words::needs(self.live, release, said));
            all.extend(self.awaited(release, said));
        }
        // After a rollback it is the earlier objects that are healthy.
        let has_recovered = remediated_failure(release).is_none()
            && all.iter().filter_map(|it| it.fact.object()).any(|it| names(said, it));
        let outdated = self.is_outdated(&all, said) || has_recovered;
        let needs = self.open(all.clone(), said);

        let stalled = condition(release, "Stalled");
        if is_true(stalled) && !is_stale(release) {
            return Answer { needs, any: false, end: Some(gave_up(release, stalled, said)) };
        }
        let Some(failure) = failure.filter(|_| !needs.is_empty() || !is_running(release)) else {
            return match needs.is_empty() {
                true => self.unreported(release, "is being installed"),
                false => Answer { needs, ..Answer::default() },
            };
        };
        Answer::waiting(needs, || {
            let reason = failure["reason"].text();
            let gated = matches!(reason, "DependencyNotReady" | "SourceNotReady");
            if let Some(end) = self.behind_the_unread(release, &all, reason).filter(|_| gated) {
                return end.saying(said);
            }
            let end = match outdated || gated {
                true => End::awaiting_a_retry(release).then(next::flux("reconcile", &id)),
                false => End::of(release, "does not install", Outlook::retrying()),
            };
            end.saying(said)
        })
    }

    /// The HelmChart that the controller makes, if it has, and otherwise the source itself.
    fn chart_need(&self, release: &Object) -> Option<Need> {
        let source = chart_source(release);
        let namespace = source["namespace"].non_empty().unwrap_or(release.namespace());
        let name = format!("{}-{}", release.namespace(), release.name());
        let chart = ObjectId::new(SOURCE, "HelmChart", namespace, &name);
        if self.live.get(&chart).is_none() || release["spec"].get("chartRef").is_some() {
            return self.source_need(release, source);
        }
        let text = format!("{} installs {chart}", words::name(release));
        let at = &release.at("spec.chart.spec.chart").origin;
        Some(Need {
            kind: NeedKind::Source,
            ..Need::declared(Fact::Ready(chart), sentence(text), at)
        })
    }

    /// Its hooks, and unless waiting is off, all else that it has created.
    fn awaited(&self, release: &Object, said: &str) -> Vec<Need> {
        let (id, name) = (release.id(), words::name(release));
        let installed = units::has_been_ready(self.live, self.live.get(&id).unwrap_or(release));
        let action = release.at(if installed { "spec.upgrade" } else { "spec.install" });
        let need = |object: &'a Object| {
            let (member, owner) = (object.id(), units::owner(object));
            let text = match object.annotation(HOOK) {
                Some(event) if runs_pods(&member) => {
                    let own =
                        owner.map_or_else(|| self.is_hook_of(release, object, said), |it| it == id);
                    own.then(|| format!("{name} waits for its {event} hook {member}"))?
                }
                _ if owner.as_ref() != Some(&id) || action["disableWait"].is_true() => return None,
                _ if member.kind == "Job" && action["disableWaitForJobs"].is_true() => return None,
                _ if workloads::is_no_patient(self.live, object) => return None,
                _ => format!("{name} waits for {member}"),
            };
            Some(Need::declared(Fact::Ready(member), sentence(text), release.place()))
        };
        self.live.members(&id).filter_map(need).collect()
    }

    /// Hooks may lack the labels of their release. One is then known by the release's message, or
    /// by lying where no other release is being installed.
    fn is_hook_of(&self, release: &Object, hook: &Object, said: &str) -> bool {
        let goes_there = |it: &Object| {
            it.at("spec.targetNamespace").non_empty().unwrap_or(it.namespace()) == hook.namespace()
        };
        let mut others =
            self.live.objects().filter(|it| it.group() == HELM && it.id() != release.id());
        names(said, &hook.id())
            || (goes_there(release)
                && is_running(release)
                && !others.any(|it| goes_there(it) && is_running(it)))
    }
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
    let mut reset = next::flux("reconcile", &release.id());
    reset.push("--reset".into());
    End::of(release, "is out of retries", outlook).saying(&said).then(reset)
}
