//! Workloads that are not ready: their pods are refused, do not start, or fail.

use groundup_engine::live::messages::{self, sentence};
use groundup_engine::live::status::{condition, is_false, is_true, told};
use groundup_engine::live::workloads::{has_ended, is_pod_of};
use groundup_engine::live::{Answer, End, Examiner, Outlook, is_warning, next};
use groundup_manifest::{Node, Object};
use groundup_model::{Fact, Need, NeedKind, Symptom};

use crate::declared::graft;

/// What a pod says is wrong with it.
enum PodProblem<'a> {
    Unscheduled(&'a Node),
    /// A container that waits, and not just for its turn.
    Container(&'a Node),
    Warned(&'a Node),
}

impl PodProblem<'_> {
    fn told(&self) -> String {
        match self {
            Self::Unscheduled(report) | Self::Warned(report) => told(report),
            Self::Container(status) => told(status.at("state.waiting")),
        }
    }
}

pub(super) fn workload<'a>(
    examiner: &Examiner<'a>,
    seen: &'a Object,
    mut workload: Object,
) -> Answer {
    let live = examiner.live;
    let pods = live.all("", "Pod", seen.namespace());
    let unready = pods.filter(|it| is_pod_of(seen, it) && !live.is_ready(it));
    let pod = unready.min_by_key(|it| (has_ended(it), problem_of(examiner, it).is_none()));
    let failed = condition(seen, "Failed");
    if is_true(failed) {
        let outlook = Outlook::Final("a Job that has failed is not run again".into());
        let end = End::of(&workload, "has failed", outlook).saying(&told(failed));
        let container = |pod: &'a Object| Some((pod.id(), containers(pod).last()?["name"].text()));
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
    let problem = pod.and_then(|it| problem_of(examiner, it));
    let failure = Some(condition(seen, "ReplicaFailure")).filter(|it| is_true(it));
    let warning = live.standing_warning(seen).filter(|it| it["reason"].text() == "FailedCreate");
    let refusal = failure.or(warning.map(|it| &it.0)).filter(|_| problem.is_none());
    let said = problem.as_ref().map(PodProblem::told).or(refusal.map(told)).unwrap_or_default();
    if let Some(pod) = pod.filter(|it| it.id() != seen.id()) {
        take_spec_of(pod, &mut workload);
    }

    let mut all = examiner.inferred(&workload);
    all.extend(messages::needs(examiner.live, &workload, &said));
    let outdated = examiner.is_outdated(&all, &said);
    let runs = pod.is_some_and(|it| it.at("status.phase").text() != "Pending");
    all.retain(|need| holds_back(need, &said, pod.is_some() && refusal.is_none(), runs));
    if matches!(problem, Some(PodProblem::Unscheduled(_))) {
        all.extend(node_need(examiner, &workload));
    }
    Answer::waiting(examiner.open(all, &said), || {
        let end = match (pod, &problem) {
            _ if outdated => End::awaiting_a_retry(&workload),
            _ if refusal.is_some() => {
                End::of(&workload, "has its pods refused", Outlook::retrying())
            }
            (Some(pod), Some(problem)) => failing(&workload, pod, problem),
            _ => return starting(examiner, &workload, pod),
        };
        end.saying(&said)
    })
}

fn problem_of<'a>(examiner: &Examiner<'a>, pod: &'a Object) -> Option<PodProblem<'a>> {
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
    let warning = examiner
        .live
        .standing_warning(pod)
        .filter(|it| pending && it["reason"].text() != "FailedScheduling");
    is_false(scheduled)
        .then_some(PodProblem::Unscheduled(scheduled))
        .or_else(|| {
            containers(pod)
                .find(waits)
                .or_else(|| containers(pod).find(crashes))
                .map(PodProblem::Container)
        })
        .or(warning.map(|it| PodProblem::Warned(it)))
}

/// With no node ready, that is why nothing is scheduled.
fn node_need(examiner: &Examiner, workload: &Object) -> Option<Need> {
    let nodes = || examiner.live.all("", "Node", "");
    let node = nodes().next().filter(|_| nodes().all(|it| !examiner.live.is_ready(it)))?;
    let text = format!("{} needs a node, and none is ready", workload.id());
    Some(Need::inferred(NeedKind::Other, Fact::Ready(node.id()), sentence(text), workload.place()))
}

fn starting<'a>(examiner: &Examiner<'a>, workload: &Object, pod: Option<&'a Object>) -> End {
    let health = examiner.live.snapshot.unready.get(&workload.id()).cloned().unwrap_or_default();
    let Some(pod) = pod else {
        return examiner.under_way(workload, "waits for its pods").saying(&health);
    };
    let warning =
        examiner.live.events(pod).find(|it| is_warning(it) && it["reason"].text() == "Unhealthy");
    let end = match (workload.kind(), pod.at("status.phase").text()) {
        ("Job", "Running") => End::of(workload, "is running", Outlook::under_way()),
        (_, "Failed") => {
            End::of(workload, "has failed", Outlook::Final("its pod has ended".into()))
        }
        _ => End::of(workload, "is starting", examiner.patience(pod)),
    };
    end.saying(&warning.map_or(health, |it| told(it))).then(next::describe(&pod.id()))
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
            need.symptom.as_ref().is_none_or(|symptom| messages::shows(said, symptom))
        }
        NeedKind::Admission => !admitted,
        NeedKind::Service => need.doubt().is_none(),
        _ => need.doubt().is_none() && (!running || messages::denies(said, &need.fact)),
    }
}

fn failing(workload: &Object, pod: &Object, problem: &PodProblem) -> End {
    let end =
        |state: &str, outlook| End::of(workload, state, outlook).then(next::describe(&pod.id()));
    let status = match problem {
        PodProblem::Unscheduled(_) => {
            return end("has a pod that fits no node", Outlook::retrying());
        }
        PodProblem::Warned(_) => return end("has a pod that does not start", Outlook::retrying()),
        PodProblem::Container(status) => status,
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
