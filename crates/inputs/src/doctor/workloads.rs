//! Workloads that are not ready: their pods are refused, do not start, or fail.

use groundup_manifest::{Node, Object};
use groundup_model::{Fact, Need, NeedKind, Symptom};
use groundup_needs::selects;

use super::declared::graft;
use super::end::{Answer, End, Outlook};
use super::examiner::Examiner;
use super::live::{Live, is_warning};
use super::status::{condition, is_false, is_true, told};
use super::words::sentence;
use super::{next, words};

/// Whether an unready object is history, or is spoken for by the workload that owns it.
pub(super) fn is_no_patient<'a>(live: &Live<'a>, object: &'a Object) -> bool {
    let owner = object.at("metadata.ownerReferences").items().first().map(|it| it["kind"].text());
    match (object.group(), object.kind()) {
        ("apps", "ReplicaSet") => owner.is_some(),
        ("batch", "Job") => owner == Some("CronJob") && is_true(condition(object, "Failed")),
        ("", "Pod") => {
            let kinds = [
                ("apps", "Deployment"),
                ("apps", "StatefulSet"),
                ("apps", "DaemonSet"),
                ("batch", "Job"),
            ];
            let mut workloads =
                kinds.iter().flat_map(|(group, kind)| live.all(group, kind, object.namespace()));
            has_ended(object) || workloads.any(|it| !live.is_ready(it) && is_pod_of(it, object))
        }
        _ => false,
    }
}

fn has_ended(pod: &Object) -> bool {
    matches!(pod.at("status.phase").text(), "Failed" | "Succeeded")
}

fn is_pod_of(workload: &Object, pod: &Object) -> bool {
    match workload["spec"].get("selector") {
        Some(selector) => selects(selector, pod.at("metadata.labels")),
        None => workload.id() == pod.id(),
    }
}

/// What a pod says is wrong with it.
enum Trouble<'a> {
    Unscheduled(&'a Node),
    /// A container that waits, and not just for its turn.
    Container(&'a Node),
    Warned(&'a Node),
}

impl Trouble<'_> {
    fn told(&self) -> String {
        match self {
            Self::Unscheduled(report) | Self::Warned(report) => told(report),
            Self::Container(status) => told(status.at("state.waiting")),
        }
    }
}

impl<'a> Examiner<'a> {
    pub(super) fn workload(&self, seen: &'a Object, mut workload: Object) -> Answer {
        let live = self.live;
        let pods = live.all("", "Pod", seen.namespace());
        let unready = pods.filter(|it| is_pod_of(seen, it) && !live.is_ready(it));
        let pod = unready.min_by_key(|it| (has_ended(it), self.trouble(it).is_none()));
        let failed = condition(seen, "Failed");
        if is_true(failed) {
            let outlook = Outlook::Final("a Job that has failed is not run again".into());
            let end = End::of(&workload, "has failed", outlook).saying(&told(failed));
            let container =
                |pod: &'a Object| Some((pod.id(), containers(pod).last()?["name"].text()));
            return match pod.and_then(container) {
                Some((pod, name)) => end.then(next::logs(&pod, name, false)).into(),
                None => end.into(),
            };
        }

        if seen.at("spec.paused").is_true() && pod.is_none() {
            let outlook = Outlook::Final("it gets no pods until it is resumed".into());
            return End::of(&workload, "is paused", outlook)
                .then(next::rollout_resume(&seen.id()))
                .into();
        }

        let pod = pod.filter(|it| !has_ended(it) || it.id() == seen.id());
        let trouble = pod.and_then(|it| self.trouble(it));
        let failure = Some(condition(seen, "ReplicaFailure")).filter(|it| is_true(it));
        let warning =
            live.standing_warning(seen).filter(|it| it["reason"].text() == "FailedCreate");
        let refusal = failure.or(warning.map(|it| &it.0)).filter(|_| trouble.is_none());
        let said = trouble.as_ref().map(Trouble::told).or(refusal.map(told)).unwrap_or_default();
        if let Some(pod) = pod.filter(|it| it.id() != seen.id()) {
            take_spec_of(pod, &mut workload);
        }

        let mut all = self.inferred(&workload);
        all.extend(words::needs(self.live, &workload, &said));
        let outdated = self.is_outdated(&all, &said);
        let runs = pod.is_some_and(|it| it.at("status.phase").text() != "Pending");
        all.retain(|need| holds_back(need, &said, pod.is_some() && refusal.is_none(), runs));
        if matches!(trouble, Some(Trouble::Unscheduled(_))) {
            all.extend(self.node_need(&workload));
        }
        Answer::waiting(self.open(all, &said), || {
            let end = match (pod, &trouble) {
                _ if outdated => End::awaiting_a_retry(&workload),
                _ if refusal.is_some() => {
                    End::of(&workload, "has its pods refused", Outlook::retrying())
                }
                (Some(pod), Some(trouble)) => failing(&workload, pod, trouble),
                _ => return self.starting(&workload, pod),
            };
            end.saying(&said)
        })
    }

    fn trouble(&self, pod: &'a Object) -> Option<Trouble<'a>> {
        let scheduled = condition(pod, "PodScheduled");
        let waits = |status: &&Node| {
            let reason = status.at("state.waiting.reason").text();
            !matches!(reason, "" | "ContainerCreating" | "PodInitializing")
        };
        // Between two back-offs, a container that keeps crashing runs for a moment.
        let crashes = |status: &&Node| {
            !status["ready"].is_true() && status["restartCount"].as_int().is_some_and(|it| it > 2)
        };
        let pending = pod.at("status.phase").text() == "Pending";
        let warning = self
            .live
            .standing_warning(pod)
            .filter(|it| pending && it["reason"].text() != "FailedScheduling");
        is_false(scheduled)
            .then_some(Trouble::Unscheduled(scheduled))
            .or_else(|| {
                containers(pod)
                    .find(waits)
                    .or_else(|| containers(pod).find(crashes))
                    .map(Trouble::Container)
            })
            .or(warning.map(|it| Trouble::Warned(it)))
    }

    /// With no node ready, that is why nothing is scheduled.
    fn node_need(&self, workload: &Object) -> Option<Need> {
        let nodes = || self.live.all("", "Node", "");
        let node = nodes().next().filter(|_| nodes().all(|it| !self.live.is_ready(it)))?;
        let text = format!("{} needs a node, and none is ready", workload.id());
        Some(Need::inferred(
            NeedKind::Other,
            Fact::Ready(node.id()),
            sentence(text),
            workload.place(),
        ))
    }

    fn starting(&self, workload: &Object, pod: Option<&'a Object>) -> End {
        let health = self.live.snapshot.unready.get(&workload.id()).cloned().unwrap_or_default();
        let Some(pod) = pod else {
            return self.under_way(workload, "waits for its pods").saying(&health);
        };
        let warning =
            self.live.events(pod).find(|it| is_warning(it) && it["reason"].text() == "Unhealthy");
        let end = match (workload.kind(), pod.at("status.phase").text()) {
            ("Job", "Running") => End::of(workload, "is running", Outlook::under_way()),
            (_, "Failed") => {
                End::of(workload, "has failed", Outlook::Final("its pod has ended".into()))
            }
            _ => End::of(workload, "is starting", self.patience(pod)),
        };
        end.saying(&warning.map_or(health, |it| told(it))).then(next::describe(&pod.id()))
    }
}

fn containers(pod: &Node) -> impl Iterator<Item = &Node> {
    let lists = ["status.initContainerStatuses", "status.containerStatuses"];
    lists.into_iter().flat_map(|key| pod.at(key).items())
}

/// A pod tells more than its template: the names of its own claims, and what webhooks added.
fn take_spec_of(pod: &Object, workload: &mut Object) {
    let mut spec = pod["spec"].clone();
    graft(&mut spec, workload.at("spec.template.spec"), workload.place());
    workload.set(&["spec", "template", "spec"], spec);
    workload.set(&["spec", "volumeClaimTemplates"], Node::null(&Default::default()));
}

/// Whether a need can be what holds back pods that are `admitted`, and perhaps `running`.
fn holds_back(need: &Need, said: &str, admitted: bool, running: bool) -> bool {
    let pulls = need.symptom == Some(Symptom::ImagePullBackOff);
    match need.kind {
        _ if pulls => said.contains("ImagePull"),
        NeedKind::Webhook => {
            need.symptom.as_ref().is_none_or(|symptom| words::shows(said, symptom))
        }
        NeedKind::Admission => !admitted,
        NeedKind::Service => need.doubt().is_none(),
        _ => need.doubt().is_none() && (!running || words::denies(said, &need.fact)),
    }
}

fn failing(workload: &Object, pod: &Object, trouble: &Trouble) -> End {
    let end =
        |state: &str, outlook| End::of(workload, state, outlook).then(next::describe(&pod.id()));
    let status = match trouble {
        Trouble::Unscheduled(_) => return end("has a pod that fits no node", Outlook::retrying()),
        Trouble::Warned(_) => return end("has a pod that does not start", Outlook::retrying()),
        Trouble::Container(status) => status,
    };
    let (name, image) = (status["name"].text(), status["image"].text());
    match status.at("state.waiting.reason").text() {
        "InvalidImageName" | "ErrImageNeverPull" => {
            end(&format!("cannot pull {image}"), Outlook::only_an_edit())
        }
        "ErrImagePull" | "ImagePullBackOff" => {
            end(&format!("cannot pull {image}"), Outlook::retrying())
        }
        "CrashLoopBackOff" | "ContainerCreating" | "PodInitializing" | "" => {
            end(&format!("keeps crashing in container {name}"), Outlook::retrying())
                .then(next::logs(&pod.id(), name, true))
        }
        _ => end(&format!("cannot start container {name}"), Outlook::retrying()),
    }
}
