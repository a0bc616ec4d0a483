//! Why an awaited object never became ready, from its rule, its status and its events.

use groundup_cluster::api::{items, text};
use groundup_cluster::ready::Health;
use groundup_manifest::{GroupKind, ObjectId};
use groundup_model::Fact;
use groundup_report::wording;
use serde_json::Value;

use crate::rules::describe_need;
use crate::throwaway::pods;
use crate::world::World;

/// `events` is the list of all the cluster's events.
pub(crate) fn explain(world: &World<'_>, id: &ObjectId, events: &Value) -> Vec<String> {
    let rule = world.open.iter().find(|rule| rule.yields.contains(&Fact::Ready(id.clone())));
    let idle = rule.and_then(|rule| rule.cues.iter().find(|fact| !world.holds(fact)));
    let own = match (rule.and_then(|rule| world.unmet(&rule.needs)), idle, world.kstatus(id)) {
        _ if !world.exists(id) => return Vec::new(),
        (_, Some(trigger), _) => Some(format!("{id} waits for {}", wording::fact(trigger))),
        (Some(need), ..) => Some(describe_need(need)),
        (.., Health::InProgress(reason) | Health::Failed(reason)) => {
            Some(format!("{id}: {reason}"))
        }
        _ => None,
    };
    let last_event = |id: ObjectId| {
        let is_about_it = |event: &&Value| {
            let about = &event["involvedObject"];
            let is_trouble = event["type"] == "Warning" || id.kind == "PersistentVolumeClaim";
            is_trouble
                && ObjectId::new(
                    &id.group,
                    text(&about["kind"]),
                    text(&about["namespace"]),
                    text(&about["name"]),
                ) == id
        };
        let order =
            |event: &&Value| text(&event["metadata"]["resourceVersion"]).parse::<u64>().ok();
        let event = items(&events["items"]).iter().filter(is_about_it).max_by_key(order)?;
        Some(format!("{id}: {}", text(&event["message"])))
    };
    own.into_iter().chain(suspects(world, id).into_iter().filter_map(last_event)).collect()
}

/// A pod of `id` that is pending, and its unbound claims; or, with none, `id` itself.
fn suspects(world: &World<'_>, id: &ObjectId) -> Vec<ObjectId> {
    let view = &world.mirror.view;
    let mut pending = view
        .of_kind(GroupKind::new("", "Pod"))
        .filter(|(_, pod)| pod["status"]["phase"] == "Pending");
    let Some((pod_id, pod)) =
        pending.find(|(pod, _)| world.owner_chain((*pod).clone()).any(|owner| owner == *id))
    else {
        return vec![id.clone()];
    };
    let claims = pods::claims(pod)
        .map(|name| ObjectId::new("", "PersistentVolumeClaim", &id.namespace, &name));
    [pod_id.clone()]
        .into_iter()
        .chain(claims.filter(|claim| world.kstatus(claim) != Health::Ready))
        .collect()
}
