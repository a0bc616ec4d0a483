//! Argo CD's API group, its kinds and its sync options.

use groundup_manifest::{Node, Object};

pub(crate) const GROUP: &str = "argoproj.io";

/// The namespace that Argo CD is usually in.
pub(crate) const HOME: &str = "argocd";

pub(crate) const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";

pub(crate) const CREATE_NAMESPACE: &str = "CreateNamespace=true";

pub(crate) fn is_unit(object: &Object) -> bool {
    object.is(GROUP, "Application") || object.is(GROUP, "ApplicationSet")
}

/// The sources in the `spec` of an Application. `sources` wins over `source`.
pub(crate) fn sources(spec: &Node) -> &[Node] {
    match spec["sources"].items() {
        [] => spec.get("source").map(std::slice::from_ref).unwrap_or_default(),
        several => several,
    }
}
