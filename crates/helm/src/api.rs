//! The names of APIs: `group/version` and `group/version/Kind`.

use std::collections::BTreeSet;

use groundup_manifest::{Object, split_api_version};

/// A set of API names.
pub(crate) type Apis = BTreeSet<String>;

/// The groups of Kubernetes itself that end in `.k8s.io`. Many add-ons use that suffix too.
const BUILT_IN_GROUPS: &[&str] = &[
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "authentication",
    "authorization",
    "certificates",
    "coordination",
    "discovery",
    "events",
    "flowcontrol.apiserver",
    "internal.apiserver",
    "networking",
    "node",
    "rbac.authorization",
    "resource",
    "scheduling",
    "storage",
    "storagemigration",
];

/// Whether `text` has the shape of an API name.
pub(crate) fn is_name(text: &str) -> bool {
    regex!(r"^([a-z0-9][a-z0-9.-]*/)?v[0-9]+((alpha|beta)[0-9]+)?(/[A-Z][A-Za-z0-9]*)?$")
        .is_match(text)
}

/// The name without its kind.
pub(crate) fn group_version(api: &str) -> &str {
    match api.rsplit_once('/') {
        Some((version, kind)) if kind.starts_with(char::is_uppercase) => version,
        _ => api,
    }
}

/// Whether `api` cannot be served without `other`: it is the same, or one of its kinds.
pub(crate) fn implies(api: &str, other: &str) -> bool {
    api == other || group_version(api) == other
}

/// Whether it belongs to Kubernetes itself. The group of a CRD always has a dot.
pub(crate) fn is_built_in(api: &str) -> bool {
    let (group, _) = split_api_version(group_version(api));
    !group.contains('.')
        || group.strip_suffix(".k8s.io").is_some_and(|name| BUILT_IN_GROUPS.contains(&name))
}

/// Whether it is a built-in alpha or beta, which a current cluster has removed or leaves off.
pub(crate) fn is_retired(api: &str) -> bool {
    let (_, version) = split_api_version(group_version(api));
    is_built_in(api) && (version.contains("alpha") || version.contains("beta"))
}

/// The names that a CRD serves. Any other object serves none.
pub(crate) fn served_by(crd: &Object) -> impl Iterator<Item = String> {
    let (group, kind) = (crd.at("spec.group").text(), crd.at("spec.names.kind").text());
    let versions = crd.at("spec.versions").items().iter();
    versions.filter(|version| version["served"].is_true()).flat_map(move |version| {
        let version = version["name"].text();
        [format!("{group}/{version}"), format!("{group}/{version}/{kind}")]
    })
}
