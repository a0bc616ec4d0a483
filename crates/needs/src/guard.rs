//! The marks by which tools claim an object, and by which users protect one from deletion.

use std::fmt;

use groundup_manifest::Object;

const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HELM_KEEP: (&str, &str) = ("helm.sh/resource-policy", "keep");
const OF_KUSTOMIZATIONS: [(&str, &str); 3] = [
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ("kustomize.toolkit.fluxcd.io/reconcile", "disabled"),
    ("kustomize.toolkit.fluxcd.io/ssa", "Ignore"),
];
const OF_FLUX_OPERATOR: (&str, &str) = ("fluxcd.controlplane.io/prune", "disabled");
const ARGO_KEEP: (&str, &str) = (SYNC_OPTIONS, "Delete=false");

/// Each key, and the value that protects.
const GUARDS: [(&str, &str); 12] = [
    HELM_KEEP,
    OF_KUSTOMIZATIONS[0],
    OF_KUSTOMIZATIONS[1],
    OF_KUSTOMIZATIONS[2],
    OF_FLUX_OPERATOR,
    ARGO_KEEP,
    (SYNC_OPTIONS, "Delete=confirm"),
    (SYNC_OPTIONS, "Prune=false"),
    (SYNC_OPTIONS, "Prune=confirm"),
    ("cli-utils.sigs.k8s.io/on-remove", "keep"),
    ("client.lifecycle.config.k8s.io/deletion", "detach"),
    ("kapp.k14s.io/delete-strategy", "orphan"),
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
        let (key, value) = GUARDS.into_iter().find(|(key, value)| has(object, key, value))?;
        Some(Self { key, value })
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}: {}`", self.key, self.value)
    }
}

/// Whether deleting the engine's `unit` leaves `object` behind. Each engine reads only its own
/// guards, and more strictly than groundup does.
pub(crate) fn is_spared_by(unit: &Object, object: &Object) -> bool {
    let is_marked = |(key, value): (&str, &str)| {
        let mut marks = [object.annotation(key), object.label(key)].into_iter().flatten();
        marks.any(|mark| mark.eq_ignore_ascii_case(value))
    };
    let is_kept = object.annotation(HELM_KEEP.0) == Some(HELM_KEEP.1);
    match unit.kind() {
        "Kustomization" => OF_KUSTOMIZATIONS.into_iter().any(is_marked),
        "ResourceSet" | "FluxInstance" => is_marked(OF_FLUX_OPERATOR),
        "HelmRelease" => is_kept,
        _ => {
            let options = object.annotation(SYNC_OPTIONS).unwrap_or_default();
            is_kept || options.split(',').any(|option| option.trim() == ARGO_KEEP.1)
        }
    }
}

fn has(object: &Object, key: &str, value: &str) -> bool {
    let mut marks = [object.annotation(key), object.label(key)].into_iter().flatten();
    marks.any(|mark| mark.split(',').any(|option| option.trim().eq_ignore_ascii_case(value)))
}
