//! `secret` and `configmap`: what pods, operators and engines read.

use groundup_manifest::secret::{expose, same};
use groundup_manifest::{Node, ObjectId};
use groundup_model::{Absent, Doubt, Fact, Need, NeedKind, Relation, Symptom};

use crate::inventory::Inventory;
use crate::owner::Subject;
use crate::pods::containers;

/// Published in every namespace by the controller manager.
const ROOT_CA: &str = "kube-root-ca.crt";

/// That `reader` finds the Secret or ConfigMap named by `name` in `namespace`.
pub fn config_need(
    reader: &ObjectId,
    relation: Relation,
    kind: &str,
    namespace: &str,
    name: &Node,
) -> Option<Need> {
    let id =
        ObjectId::new("", kind, namespace, name.non_empty().filter(|name| !same(name, ROOT_CA))?);
    let symptom = Symptom::NotFound(kind.into(), id.name.clone());
    let need_kind = if kind == "Secret" { NeedKind::Secret } else { NeedKind::ConfigMap };
    let need = Subject::of(reader).needs(need_kind, relation, Fact::Exists(id), &name.origin);
    Some(need.if_absent(Absent::Brought).showing(symptom))
}

pub(crate) fn of_container(subject: Subject, container: &Node) -> Vec<Need> {
    let whole = container["envFrom"].items().iter().flat_map(|source| {
        [("Secret", &source["secretRef"]), ("ConfigMap", &source["configMapRef"])]
    });
    let keys =
        container["env"].items().iter().map(|variable| &variable["valueFrom"]).flat_map(|source| {
            [("Secret", &source["secretKeyRef"]), ("ConfigMap", &source["configMapKeyRef"])]
        });
    let references = whole.chain(keys);
    references
        .filter_map(|(kind, reference)| required(subject, Relation::Reads, kind, reference, "name"))
        .collect()
}

pub(crate) fn of_volume(subject: Subject, volume: &Node) -> Vec<Need> {
    let direct = [
        ("Secret", &volume["secret"], "secretName"),
        ("ConfigMap", &volume["configMap"], "name"),
        ("Secret", volume.at("csi.nodePublishSecretRef"), "name"),
    ];
    let projected = volume.at("projected.sources").items().iter().flat_map(|source| {
        [("Secret", &source["secret"], "name"), ("ConfigMap", &source["configMap"], "name")]
    });
    let references = direct.into_iter().chain(projected);
    references
        .filter_map(|(kind, reference, key)| {
            required(subject, Relation::Mounts, kind, reference, key)
        })
        .collect()
}

/// A pod that names no pull Secret gets those of its ServiceAccount. The kubelet skips one that is
/// absent, so the need is sure only if there is no other, and the image is not from the default
/// registry.
pub(crate) fn pull_secrets(inventory: &Inventory, subject: Subject, pod: &Node) -> Vec<Need> {
    let account = ObjectId::new(
        "",
        "ServiceAccount",
        subject.namespace,
        pod["serviceAccountName"].non_empty().unwrap_or("default"),
    );
    let inherited = || inventory.get(&account)?.get("imagePullSecrets");
    let references = pod.get("imagePullSecrets").or_else(inherited).map_or(&[][..], Node::items);
    let is_official = |image: &str| !image.contains('/') || image.contains("/library/");
    let images: Vec<&str> =
        containers(pod).filter_map(|container| container["image"].as_str()).collect();
    let dispensable = references.len() > 1
        || (!images.is_empty() && images.into_iter().all(|image| is_official(&expose(image))));
    let needs = references.iter().filter_map(|reference| {
        required(subject, Relation::PullsImageWith, "Secret", reference, "name")
    });
    needs
        .map(|need| {
            need.showing(Symptom::ImagePullBackOff)
                .doubted(dispensable.then_some(Doubt::PublicImage))
        })
        .collect()
}

fn required(
    subject: Subject,
    relation: Relation,
    kind: &str,
    reference: &Node,
    key: &str,
) -> Option<Need> {
    let optional = reference["optional"].as_str().is_some_and(|flag| flag != "false");
    (!optional)
        .then(|| config_need(subject.id, relation, kind, subject.namespace, &reference[key]))?
}
