//! Which kinds Argo CD judges the health of.

use std::sync::Arc;

use groundup_catalogue::Catalogue;
use groundup_manifest::GroupKind;

use super::glob::glob;
use crate::settings::HealthScript;

/// The kinds of Kubernetes that have a check.
const BUILT_IN: [(&str, &str); 11] = [
    ("", "PersistentVolumeClaim"),
    ("", "Pod"),
    ("", "Service"),
    ("apiregistration.k8s.io", "APIService"),
    ("apps", "DaemonSet"),
    ("apps", "Deployment"),
    ("apps", "ReplicaSet"),
    ("apps", "StatefulSet"),
    ("autoscaling", "HorizontalPodAutoscaler"),
    ("batch", "Job"),
    ("networking.k8s.io", "Ingress"),
];

#[derive(Clone)]
pub(crate) struct Health {
    pub(super) catalogue: Arc<Catalogue>,
    pub(super) scripts: Vec<HealthScript>,
}

impl Health {
    /// Whether a wave waits for objects of this kind to be healthy.
    pub(crate) fn checks(&self, kind: &GroupKind) -> bool {
        match self.script(kind) {
            Some(script) => !script.always_passes(),
            None => {
                BUILT_IN.contains(&(&kind.group, &kind.kind))
                    || self.catalogue.has_argo_health(kind)
            }
        }
    }

    /// The user's check, which replaces Argo CD's own.
    pub(crate) fn script(&self, kind: &GroupKind) -> Option<&HealthScript> {
        let name = format!("{}/{}", kind.group, kind.kind);
        let by_wildcard = |script: &&HealthScript| {
            script.kinds.contains('*')
                && glob(&script.kinds, false).is_some_and(|pattern| pattern.is_match(&name))
        };
        self.scripts
            .iter()
            .find(|script| script.kinds == name)
            .or_else(|| self.scripts.iter().find(by_wildcard))
    }
}
