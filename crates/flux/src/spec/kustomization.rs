//! The spec of a Kustomization.

use std::time::Duration;

use groundup_manifest::{Node, Object, ObjectId};

use super::references::{ConfigRef, SourceRef};

pub(crate) struct Kustomization {
    pub source: SourceRef,
    pub path: Node,
    pub components: Node,
    pub patches: Node,
    pub target_namespace: Node,
    pub prune: Node,
    pub interval: Option<Duration>,
    pub retry_interval: Option<Duration>,
    /// The whole of `decryption`, which is null if nothing is decrypted.
    pub decryption: Node,
    /// The name of the Secret that holds the decryption key.
    pub key_name: Node,
    pub has_post_build: bool,
    pub substitute: Node,
    pub substitute_from: Vec<ConfigRef>,
    /// Whether it substitutes even when there is no variable.
    pub always_substitutes: bool,
}

impl Kustomization {
    pub(crate) fn parse(object: &Object) -> Self {
        let spec = &object["spec"];
        let (decryption, post_build) = (&spec["decryption"], &spec["postBuild"]);
        let duration = |key: &str| humantime::parse_duration(spec[key].as_str()?).ok();
        Self {
            source: SourceRef::of(object),
            path: path_of(object).clone(),
            components: spec["components"].clone(),
            patches: spec["patches"].clone(),
            target_namespace: spec["targetNamespace"].clone(),
            prune: spec["prune"].clone(),
            interval: duration("interval"),
            retry_interval: duration("retryInterval"),
            decryption: decryption.clone(),
            key_name: decryption["secretRef"]["name"].clone(),
            has_post_build: !post_build.is_null(),
            substitute: post_build["substitute"].clone(),
            substitute_from: ConfigRef::list(object, &post_build["substituteFrom"]),
            always_substitutes: post_build["substituteStrategy"].exposed_text() == "Always",
        }
    }

    /// The Secret with the decryption key, for a Kustomization in `namespace`.
    pub(crate) fn decryption_key(&self, namespace: &str) -> Option<ObjectId> {
        Some(ObjectId::new("", "Secret", namespace, self.key_name.non_empty()?))
    }
}

/// The `path` of a Kustomization, for callers that need nothing else of it.
pub(crate) fn path_of(kustomization: &Object) -> &Node {
    &kustomization["spec"]["path"]
}
