//! Which kinds Argo CD judges the health of.

use std::sync::Arc;

use groundup_manifest::GroupKind;
use groundup_needs::Catalogue;

use super::{Script, glob};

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
    pub(super) scripts: Vec<Script>,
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
    pub(crate) fn script(&self, kind: &GroupKind) -> Option<&Script> {
        let name = format!("{}/{}", kind.group, kind.kind);
        let by_wildcard = |it: &&Script| {
            it.kinds.contains('*') && glob(&it.kinds, false).is_some_and(|it| it.is_match(&name))
        };
        self.scripts
            .iter()
            .find(|it| it.kinds == name)
            .or_else(|| self.scripts.iter().find(by_wildcard))
    }
}

impl Script {
    fn always_passes(&self) -> bool {
        let may_wait = ["Progressing", "Degraded", "Suspended", ".health"];
        self.text.contains("Healthy") && !may_wait.iter().any(|it| self.text.contains(it))
    }

    /// Whether a check of Applications asks that the sync has ended, hooks and all.
    pub(crate) fn awaits_the_hooks(&self) -> bool {
        self.text.contains("operationState")
    }

    /// Whether it asks that all is applied, and not for health alone.
    pub(crate) fn awaits_the_sync(&self) -> bool {
        self.awaits_the_hooks() || self.text.contains("Synced")
    }
}
