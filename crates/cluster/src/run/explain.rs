//! Why an object is not ready: its pods, its events, and the needs that the cluster does not meet.

use std::collections::VecDeque;

use groundup_manifest::{Node, Object, ObjectId, Origin};
use groundup_model::{Addendum, Fact, Link, Need};
use groundup_needs::{default_class, is_default_class, runs_pods};
use groundup_plan::{Fault, Target};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::context::{HOUSEKEEPING_LIMIT, Run};
use super::preflight;
use crate::api::{Refusal, items, text};
use crate::ready::{Health, Test, condition, is_true};

const MAX_EVENTS: usize = 5;

/// Adds to `fault` the pod statuses, unmet needs and events that can be read within a few seconds.
pub(super) async fn explain(
    run: &Run<'_>,
    mut fault: Fault,
    target: &Target,
    object: Option<&Value>,
) -> Fault {
    let id = &target.id;
    let gather = async {
        let mut subjects = vec![id.clone()];
        if let Some((pod, trouble)) = troubled_pod(run, id, object).await {
            let status = fault.status.take().into_iter();
            fault.status =
                Some(status.chain([format!("{pod}: {trouble}")]).collect::<Vec<_>>().join("; "));
            subjects.extend((pod != *id).then_some(pod));
        }
        fault.unmet = unmet_needs(run, id).await;
        fault.events = recent_events(run, target, &subjects).await;
    };
    _ = tokio::time::timeout(HOUSEKEEPING_LIMIT, gather).await;
    fault
}

/// The first pod of a workload that says what is wrong with it.
async fn troubled_pod(
    run: &Run<'_>,
    id: &ObjectId,
    object: Option<&Value>,
) -> Option<(ObjectId, String)> {
    let object = object.filter(|_| runs_pods(id))?;
    let pod_id = |name: &str| ObjectId::new("", "Pod", &id.namespace, name);
    let pods = match object["spec"]["selector"]["matchLabels"].as_object() {
        Some(labels) => {
            let pairs: Vec<String> =
                labels.iter().map(|(key, value)| format!("{key}={}", text(value))).collect();
            run.api.list(&pod_id("").into(), ("labelSelector", &pairs.join(","))).await.ok()?
        }
        None => vec![object.clone()],
    };
    pods.iter().find_map(|pod| Some((pod_id(text(&pod["metadata"]["name"])), trouble(pod)?)))
}

async fn recent_events(run: &Run<'_>, target: &Target, subjects: &[ObjectId]) -> Vec<String> {
    let mut events = Vec::new();
    for ObjectId { kind, namespace, name, .. } in subjects {
        let about = format!("involvedObject.kind={kind},involvedObject.name={name}");
        let like = target.beside(ObjectId::new("", "Event", namespace, ""));
        events.extend(run.api.list(&like, ("fieldSelector", &about)).await.unwrap_or_default());
    }
    let time = |event: &Value| {
        ["lastTimestamp", "eventTime"].iter().find_map(|key| event[key].as_str()).map(String::from)
    };
    events.sort_by_key(|event| (event["type"] == "Warning", time(event)));
    let line = |event: &Value| {
        format!("{} {}: {}", text(&event["type"]), text(&event["reason"]), text(&event["message"]))
    };
    let mut lines: Vec<String> = events.iter().map(line).collect();
    lines.dedup();
    lines.split_off(lines.len().saturating_sub(MAX_EVENTS))
}

/// The needs of `id` that are open, and in turn those of the objects that they are about.
async fn unmet_needs(run: &Run<'_>, id: &ObjectId) -> Vec<Link> {
    let (mut unmet, mut seen) = (Vec::new(), FxHashSet::default());
    let mut queue = VecDeque::from([id]);
    while let Some(id) = queue.pop_front() {
        for need in
            run.plan.needs.get(id).into_iter().flatten().filter(|need| seen.insert(&need.fact))
        {
            if let (Ok(Some(state)), Some(link)) = (unmet_state(run, need).await, &need.link) {
                unmet.push(link.restated(link.adding(state)));
                queue.extend(need.fact.object());
            }
        }
    }
    unmet
}

async fn unmet_state(run: &Run<'_>, need: &Need) -> Result<Option<Addendum>, Refusal> {
    if need.fact == default_class() {
        let like = ObjectId::new("storage.k8s.io", "StorageClass", "", "").into();
        let is_default = |class: &Value| {
            let mut typed =
                Object::new("storage.k8s.io/v1", "StorageClass", "", "", &Origin::default());
            typed.set(&["metadata"], Node::from_json(&class["metadata"], &Origin::default()));
            is_default_class(&typed)
        };
        let classes = run.api.list(&like, ("labelSelector", "")).await?;
        return Ok((!classes.iter().any(is_default)).then_some(Addendum::NoneExists));
    }
    let Some(id) = need.fact.object() else {
        return Ok((!preflight::holds(run, &need.fact).await?).then_some(Addendum::NotServed));
    };
    let test = if matches!(need.fact, Fact::Exists(_)) { Test::Exists } else { Test::Current };
    let object = run.api.get(&id.clone().into()).await?;
    Ok(match test.judge(id, object.as_ref()) {
        Health::Ready => None,
        _ if object.is_none() => Some(Addendum::NotFound),
        Health::InProgress(state) | Health::Failed(state) => Some(Addendum::NotReady(state)),
    })
}

fn trouble(pod: &Value) -> Option<String> {
    let statuses =
        ["initContainerStatuses", "containerStatuses"].map(|key| items(&pod["status"][key]));
    let mut waiting = statuses.into_iter().flatten().map(|status| &status["state"]["waiting"]);
    let unscheduled = condition(pod, "PodScheduled").filter(|scheduled| !is_true(scheduled));
    let cause = unscheduled.or_else(|| waiting.find(|state| !state.is_null()))?;
    let parts = [text(&cause["reason"]), text(&cause["message"])].into_iter();
    Some(parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "))
}
