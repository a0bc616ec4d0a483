//! Building the Kubernetes objects that entries describe.

use groundup_manifest::{Node, Object, Origin};

/// The API group of a CRD.
pub const CRD_GROUP: &str = "apiextensions.k8s.io";
/// The kind of a CRD.
pub const CRD_KIND: &str = "CustomResourceDefinition";

/// `object`, in `namespace` unless it names another.
pub fn defaulted(mut object: Object, namespace: &str) -> Object {
    if object.namespace().is_empty() && !namespace.is_empty() {
        let name = Node::string(namespace, object.place());
        object.set(&["metadata", "namespace"], name);
    }
    object
}

/// The resource name that the usual generators give a kind.
pub fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if kind == "endpoints" => kind,
        _ if ["s", "x", "ch", "sh"].iter().any(|end| kind.ends_with(end)) => kind + "es",
        _ => kind + "s",
    }
}

/// A CRD of which only the kind is known. It lists no versions, and so serves any.
pub(crate) fn crd(group: &str, kind: &str, cluster_scoped: bool, origin: &Origin) -> Object {
    let text = |text: &str| Node::string(text, origin);
    let plural = plural(kind);
    let spec = [
        ("group", text(group)),
        ("scope", text(if cluster_scoped { "Cluster" } else { "Namespaced" })),
        ("names", Node::mapping([("kind", text(kind)), ("plural", text(&plural))], origin)),
    ];
    let mut crd =
        Object::new(&format!("{CRD_GROUP}/v1"), CRD_KIND, "", &format!("{plural}.{group}"), origin);
    crd.set(&["spec"], Node::mapping(spec, origin));
    crd
}
