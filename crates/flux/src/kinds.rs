//! Flux's API groups, and the names of its objects.

use groundup_manifest::ObjectId;

pub(crate) const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";

pub(crate) const HELM: &str = "helm.toolkit.fluxcd.io";

pub(crate) const SOURCE: &str = "source.toolkit.fluxcd.io";

pub(crate) const EXTENSIONS: &str = "source.extensions.fluxcd.io";

pub(crate) const OPERATOR: &str = "fluxcd.controlplane.io";

pub(crate) fn is_unit(id: &ObjectId) -> bool {
    id.is(KUSTOMIZE, "Kustomization")
        || id.is(HELM, "HelmRelease")
        || id.is(OPERATOR, "ResourceSet")
}
