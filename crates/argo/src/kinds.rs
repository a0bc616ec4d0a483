//! Argo CD's API group, and how its objects are recognized.

use groundup_manifest::{Object, ObjectId};

pub(crate) const GROUP: &str = "argoproj.io";

/// The namespace that Argo CD is usually in.
pub(crate) const HOME: &str = "argocd";

pub(crate) fn is_unit(object: &Object) -> bool {
    object.is(GROUP, "Application") || object.is(GROUP, "ApplicationSet")
}

pub(crate) fn is_cluster_secret(object: &Object) -> bool {
    object.is("", "Secret") && object.label("argocd.argoproj.io/secret-type") == Some("cluster")
}

pub(crate) fn is_application(id: &ObjectId) -> bool {
    id.is(GROUP, "Application")
}
