//! Argo CD's API group, and how its objects are recognized.

use groundup_manifest::{Object, ObjectId};

pub(crate) const GROUP: &str = "argoproj.io";

/// The namespace that Argo CD is usually in.
pub(crate) const HOME: &str = "argocd";

/// The label that tells Argo CD what a Secret is for.
pub(crate) const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

pub(crate) fn is_unit(object: &Object) -> bool {
    object.is(GROUP, "Application") || object.is(GROUP, "ApplicationSet")
}

pub(crate) fn is_cluster_secret(object: &Object) -> bool {
    object.is("", "Secret") && object.label(SECRET_TYPE) == Some("cluster")
}

pub(crate) fn is_application(id: &ObjectId) -> bool {
    id.is(GROUP, "Application")
}

/// Whether Argo CD evaluates the file of this name. A `.libsonnet` is only imported.
pub(crate) fn is_jsonnet(file: &str) -> bool {
    file.ends_with(".jsonnet")
}
