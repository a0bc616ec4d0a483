//! The `flux` commands to suggest.

use groundup_engine::live::kubectl;
use groundup_manifest::ObjectId;
use groundup_model::Command;

use crate::kinds::{HELM, KUSTOMIZE, SOURCE};

/// `flux reconcile` or `flux resume`, for the kinds that have those.
pub(super) fn flux(verb: &str, id: &ObjectId) -> Command {
    let kind: &[&str] = match (id.group.as_str(), id.kind.as_str()) {
        (KUSTOMIZE, _) => &["kustomization"],
        (HELM, _) => &["helmrelease"],
        (SOURCE, "GitRepository") => &["source", "git"],
        (SOURCE, "OCIRepository") => &["source", "oci"],
        (SOURCE, "HelmRepository") => &["source", "helm"],
        (SOURCE, "HelmChart") => &["source", "chart"],
        (SOURCE, "Bucket") => &["source", "bucket"],
        _ => return kubectl::describe(id),
    };
    Command::using_kubeconfig(&[&["flux", verb], kind, &[&id.name]].concat())
        .in_namespace(&id.namespace)
}

/// `flux check`.
pub(super) fn check() -> Command {
    Command::using_kubeconfig(&["flux", "check"])
}
