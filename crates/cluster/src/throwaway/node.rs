//! The stand-in node: a scheduler and a kubelet that run no container.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};

use super::pods;
use super::provisioner::{NO_PROVISIONER, SELECTED_NODE, class_of, reference};
use super::stand_ins::{Deed, path};
use super::view::{View, name, namespace};
use crate::api::{Write, items, text};
use crate::ready::condition;

pub(super) const NAME: &str = "stand-in";

pub(crate) fn object() -> Value {
    let room = json!({"cpu": "1000", "memory": "1000Gi", "pods": "10000"});
    json!({
        "metadata": {"name": NAME, "labels": {"kubernetes.io/hostname": NAME, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}},
        "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
    })
}

/// Why the containers of a pod would not start, as a reason and a message, where the node cannot tell.
pub(crate) type Hindrance<'a> = &'a dyn Fn(&Value) -> Option<(&'static str, String)>;

pub(crate) fn deeds(view: &View, hindrance: Hindrance) -> impl Iterator<Item = Deed> {
    view.all("Pod").flat_map(|pod| match &pod["metadata"] {
        metadata if metadata["deletionGracePeriodSeconds"] == 0 => Vec::new(),
        metadata if !metadata["deletionTimestamp"].is_null() => {
            let body = json!({"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}});
            vec![Deed { path: path("pods", pod), verb: |it| Write::Delete(it), body }]
        }
        _ if pod["spec"]["nodeName"].is_null() => schedule(view, pod),
        _ if pod["status"]["phase"] == "Pending" => start(view, pod, hindrance),
        _ => Vec::new(),
    })
}

/// Every pod fits, once its claims are bound.
fn schedule(view: &View, pod: &Value) -> Vec<Deed> {
    let mut deeds = Vec::new();
    let mut bound = true;
    for name in pods::claims(pod) {
        let Some(claim) = view.get("PersistentVolumeClaim", namespace(pod), &name) else {
            return unschedulable(pod, &format!("persistentvolumeclaim \"{name}\" not found"));
        };
        if claim["status"]["phase"] != "Bound" {
            match class_of(view, claim)
                .filter(|it| it["volumeBindingMode"] == "WaitForFirstConsumer")
            {
                Some(class) => deeds.extend(consume(view, claim, class)),
                None => {
                    return unschedulable(pod, "pod has unbound immediate PersistentVolumeClaims");
                }
            }
            bound = false;
        }
    }
    let body = json!({"metadata": {"name": name(pod), "uid": pod["metadata"]["uid"]}, "target": {"kind": "Node", "name": NAME}});
    deeds.extend(bound.then(|| Deed {
        path: path("pods", pod) + "/binding",
        verb: |it| Write::Create(it),
        body,
    }));
    deeds
}

/// Gives a claim that waits for its first consumer a declared volume, or else asks for a new one.
pub(crate) fn consume(view: &View, claim: &Value, class: &Value) -> Option<Deed> {
    let mut volumes =
        view.all("PersistentVolume").filter(|it| it["spec"]["storageClassName"] == name(class));
    if view
        .all("PersistentVolume")
        .any(|it| it["spec"]["claimRef"]["uid"] == claim["metadata"]["uid"])
    {
        return None;
    }
    let (path, body) = match volumes.find(|it| it["spec"]["claimRef"].is_null()) {
        Some(free) => {
            let unchanged = json!({"resourceVersion": free["metadata"]["resourceVersion"]});
            let body = json!({"metadata": unchanged, "spec": {"claimRef": reference(claim)}});
            (format!("/api/v1/persistentvolumes/{}", name(free)), body)
        }
        None if class["provisioner"] == NO_PROVISIONER
            || !claim["metadata"]["annotations"][SELECTED_NODE].is_null() =>
        {
            return None;
        }
        None => (
            path("persistentvolumeclaims", claim),
            json!({"metadata": {"annotations": {SELECTED_NODE: NAME}}}),
        ),
    };
    Some(Deed { path, verb: |it| Write::Merge(it), body })
}

fn unschedulable(pod: &Value, message: &str) -> Vec<Deed> {
    if condition(pod, "PodScheduled").is_some_and(|it| it["message"] == message) {
        return Vec::new();
    }
    let refusal = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message});
    vec![report(pod, json!({"conditions": [refusal]})), warn(pod, "FailedScheduling", message)]
}

/// A pod that is not restarted has nothing to do, and so succeeds at once.
fn start(view: &View, pod: &Value, hindrance: Hindrance) -> Vec<Deed> {
    let statuses = |key: &str, ready: bool, state: &Value| -> Value {
        let status = |it: &Value| json!({"name": it["name"], "image": it["image"], "imageID": "", "ready": ready, "restartCount": 0, "state": state});
        items(&pod["spec"][key]).iter().map(status).collect()
    };
    if let Some((reason, message)) = pods::lack(view, pod).or_else(|| hindrance(pod)) {
        let state = json!({"waiting": {"reason": reason, "message": message}});
        if pod["status"]["containerStatuses"][0]["state"] == state {
            return Vec::new();
        }
        let status = json!({"containerStatuses": statuses("containers", false, &state)});
        let warning = (!message.is_empty()).then(|| warn(pod, reason, &message));
        return [report(pod, status)].into_iter().chain(warning).collect();
    }
    // It has been ready for long enough to be available at once.
    let (now, serves) = (
        Time(Timestamp::now() - std::time::Duration::from_hours(1)),
        pod["spec"]["restartPolicy"] == "Always",
    );
    let ended = json!({"terminated": {"exitCode": 0, "reason": "Completed", "startedAt": now, "finishedAt": now}});
    let state = if serves { &json!({"running": {"startedAt": now}}) } else { &ended };
    let holds = |kind, holds: bool| json!({"type": kind, "status": if holds { "True" } else { "False" }, "lastTransitionTime": now});
    let address = address(pod);
    vec![report(
        pod,
        json!({
            "phase": if serves { "Running" } else { "Succeeded" },
            "conditions": [holds("PodScheduled", true), holds("Initialized", true), holds("ContainersReady", serves), holds("Ready", serves)],
            "containerStatuses": statuses("containers", serves, state),
            "startTime": now,
            "podIP": address,
            "podIPs": [{"ip": address}],
        }),
    )]
}

/// Nothing dials it, so it matters little that two pods may get the same one.
fn address(pod: &Value) -> String {
    let bytes =
        hex::decode(text(&pod["metadata"]["uid"]).get(..4).unwrap_or("0001")).unwrap_or_default();
    ["10.244".to_owned()]
        .into_iter()
        .chain(bytes.iter().map(u8::to_string))
        .collect::<Vec<_>>()
        .join(".")
}

fn report(pod: &Value, status: Value) -> Deed {
    let body = json!({"metadata": {"resourceVersion": pod["metadata"]["resourceVersion"]}, "status": status});
    Deed { path: path("pods", pod) + "/status", verb: |it| Write::Merge(it), body }
}

fn warn(pod: &Value, reason: &str, message: &str) -> Deed {
    let metadata = &pod["metadata"];
    let body = json!({
        "metadata": {"name": format!("{}.{}", text(&metadata["uid"]), text(&metadata["resourceVersion"]))},
        "involvedObject": {"kind": "Pod", "namespace": namespace(pod), "name": name(pod), "uid": metadata["uid"]},
        "type": "Warning",
        "reason": reason,
        "message": message,
        "lastTimestamp": Time(Timestamp::now()),
        "source": {"component": NAME},
    });
    Deed {
        path: format!("/api/v1/namespaces/{}/events", namespace(pod)),
        verb: |it| Write::Create(it),
        body,
    }
}
