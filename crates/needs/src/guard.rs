//! The marks by which tools claim an object, and by which users protect one from deletion.

use std::fmt;

use groundup_manifest::Object;

const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// Each key, the value that protects, and the engine that honours it when it uninstalls.
const GUARDS: [(&str, &str, Option<Engine>); 12] = [
    ("helm.sh/resource-policy", "keep", Some(Engine::Helm)),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled", Some(Engine::Flux)),
    ("kustomize.toolkit.fluxcd.io/reconcile", "disabled", Some(Engine::Flux)),
    ("kustomize.toolkit.fluxcd.io/ssa", "Ignore", None),
    ("fluxcd.controlplane.io/prune", "disabled", None),
    (SYNC_OPTIONS, "Delete=false", Some(Engine::ArgoCd)),
    (SYNC_OPTIONS, "Delete=confirm", None),
    (SYNC_OPTIONS, "Prune=false", None),
    (SYNC_OPTIONS, "Prune=confirm", None),
    ("cli-utils.sigs.k8s.io/on-remove", "keep", None),
    ("client.lifecycle.config.k8s.io/deletion", "detach", None),
    ("kapp.k14s.io/delete-strategy", "orphan", None),
];

/// A tool that reconciles the objects which it has installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Flux, or its operator.
    Flux,
    /// Argo CD.
    ArgoCd,
    /// Helm.
    Helm,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flux => "Flux",
            Self::ArgoCd => "Argo CD",
            Self::Helm => "Helm",
        })
    }
}

/// An annotation or label that forbids deletion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    key: &'static str,
    value: &'static str,
}

impl Guard {
    /// The first guard on `object`.
    pub fn of(object: &Object) -> Option<Self> {
        let (key, value, _) = GUARDS.into_iter().find(|(key, value, _)| has(object, key, value))?;
        Some(Self { key, value })
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}: {}`", self.key, self.value)
    }
}

/// Whether `engine` leaves `object` behind when it uninstalls.
pub(crate) fn is_spared_by(engine: Engine, object: &Object) -> bool {
    GUARDS.iter().any(|(key, value, own)| *own == Some(engine) && has(object, key, value))
}

fn has(object: &Object, key: &str, value: &str) -> bool {
    let mut marks = [object.annotation(key), object.label(key)].into_iter().flatten();
    marks.any(|mark| mark.split(',').any(|option| option.trim().eq_ignore_ascii_case(value)))
}
