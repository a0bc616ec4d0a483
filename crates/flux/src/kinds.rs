//! Flux's API groups, and the names of its objects.

use groundup_manifest::{Node, Object, ObjectId};

pub(crate) const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";

pub(crate) const HELM: &str = "helm.toolkit.fluxcd.io";

pub(crate) const SOURCE: &str = "source.toolkit.fluxcd.io";

pub(crate) const EXTENSIONS: &str = "source.extensions.fluxcd.io";

pub(crate) const OPERATOR: &str = "fluxcd.controlplane.io";

/// The source that `reference` names, as seen from `from`.
pub(crate) fn source_id(from: &Object, reference: &Node) -> ObjectId {
    let namespace = reference["namespace"].non_empty().unwrap_or(from.namespace());
    let kind = reference["kind"].non_empty().unwrap_or("HelmRepository");
    ObjectId::new(SOURCE, kind, namespace, reference["name"].text())
}

pub(crate) fn is_unit(id: &ObjectId) -> bool {
    id.is(KUSTOMIZE, "Kustomization")
        || id.is(HELM, "HelmRelease")
        || id.is(OPERATOR, "ResourceSet")
}
