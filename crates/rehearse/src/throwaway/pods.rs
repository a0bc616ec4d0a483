//! What a kubelet would look for before it starts a pod. This is written apart from `needs`, so
//! that each is a check on the other.

use groundup_cluster::api::{items, text};
use groundup_plan::rehearsal::KEYS_UNKNOWN;
use serde_json::Value;

use super::view::{View, name, namespace};

pub(super) fn containers(pod: &Value) -> impl Iterator<Item = &Value> {
    items(&pod["spec"]["initContainers"]).iter().chain(items(&pod["spec"]["containers"]))
}

/// The names of the claims that the pod mounts.
pub(crate) fn claims(pod: &Value) -> impl Iterator<Item = String> {
    items(&pod["spec"]["volumes"]).iter().filter_map(move |volume| match &volume["ephemeral"] {
        Value::Null => volume["persistentVolumeClaim"]["claimName"].as_str().map(String::from),
        _ => Some(format!("{}-{}", name(pod), text(&volume["name"]))),
    })
}

/// The reason and the message of a kubelet that lacks a Secret, a ConfigMap or a key of one for the pod.
pub(super) fn missing_config(view: &View, pod: &Value) -> Option<(&'static str, String)> {
    let absent = |(kind, reference): (&'static str, &Value)| {
        let name = reference["name"].as_str().or(reference["secretName"].as_str())?;
        if reference["optional"] == true {
            return None;
        }
        let Some(object) = view.get(kind, namespace(pod), name) else {
            return Some(format!("{} \"{name}\" not found", kind.to_lowercase()));
        };
        let named = items(&reference["items"]).iter().chain([reference]);
        let key = named.filter_map(|item| item["key"].as_str()).find(|key| lacks(object, key))?;
        Some(format!("couldn't find key {key} in {kind} {}/{name}", namespace(pod)))
    };
    let is_mounted = |volume: &&Value| {
        containers(pod)
            .flat_map(|container| items(&container["volumeMounts"]))
            .any(|mount| mount["name"] == volume["name"])
    };
    let volumes = items(&pod["spec"]["volumes"]).iter().filter(is_mounted);
    let sources = volumes
        .flat_map(|volume| [volume].into_iter().chain(items(&volume["projected"]["sources"])));
    let mut mounted = sources
        .flat_map(|source| [("Secret", &source["secret"]), ("ConfigMap", &source["configMap"])]);

    let mut read = containers(pod).flat_map(|container| {
        let whole = items(&container["envFrom"]).iter();
        let keys = items(&container["env"]).iter().map(|variable| &variable["valueFrom"]);
        let whole = whole.flat_map(|source| {
            [("Secret", &source["secretRef"]), ("ConfigMap", &source["configMapRef"])]
        });
        whole.chain(keys.flat_map(|source| {
            [("Secret", &source["secretKeyRef"]), ("ConfigMap", &source["configMapKeyRef"])]
        }))
    });
    let unmounted = mounted.find_map(absent).map(|message| ("FailedMount", message));
    unmounted
        .or_else(|| read.find_map(absent).map(|message| ("CreateContainerConfigError", message)))
}

/// An object with no keys at all is taken to be there for some program to fill.
fn lacks(object: &Value, key: &str) -> bool {
    let fields = [&object["data"], &object["binaryData"]];
    object["metadata"]["annotations"][KEYS_UNKNOWN].is_null()
        && fields.iter().any(|field| field.as_object().is_some_and(|keys| !keys.is_empty()))
        && fields.iter().all(|field| field.get(key).is_none())
}
