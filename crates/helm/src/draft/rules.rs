//! The catalogue's rules that a render, or a chart's values, call for.

use groundup_manifest::{Dialect, Node, Object, Origin, Scalar, Value};

use super::string;
use super::switches::leaves;
use crate::{Rendered, api};

/// A release name and a namespace that can be recognised in a render.
pub(super) const RELEASE: &str = "zqr";
pub(super) const NAMESPACE: &str = "zqn";

pub(super) const SECTIONS: [&str; 4] = ["crds", "requires", "objects", "needs"];

/// What an outline keeps of any object, beside the keys of `spec` that refer to other objects.
const KEPT: &[&[&str]] = &[
    &["apiVersion"],
    &["kind"],
    &["metadata", "name"],
    &["metadata", "namespace"],
    &["metadata", "annotations", "helm.sh/hook"],
    &["metadata", "annotations", "ingressclass.kubernetes.io/is-default-class"],
    &["metadata", "annotations", "storageclass.kubernetes.io/is-default-class"],
    &["provisioner"],
    &["volumeBindingMode"],
    &["spec", "controller"],
];

const KEPT_OF_A_WEBHOOK: &[&[&str]] = &[
    &["name"],
    &["failurePolicy"],
    &["clientConfig", "service", "name"],
    &["clientConfig", "service", "namespace"],
    &["rules"],
    &["namespaceSelector"],
    &["objectSelector"],
    &["matchConditions"],
];

#[derive(Clone, PartialEq)]
pub(super) struct Rule {
    pub(super) section: &'static str,
    pub(super) body: Node,
}

impl Rule {
    fn new<const N: usize>(section: &'static str, fields: [(&str, Node); N]) -> Self {
        Self { section, body: Node::mapping(fields, &Origin::default()) }
    }
}

/// One rule for each CRD, required API and object of note.
pub(super) fn of_render(rendered: &Rendered, chart_name: &str) -> Vec<Rule> {
    let mut rules: Vec<_> = rendered.crds.iter().filter_map(|crd| of_crd(crd, "crds")).collect();
    rules.extend(rendered.objects.iter().filter_map(|crd| of_crd(crd, "templates")));
    rules
        .extend(rendered.requires.iter().map(|t| Rule::new("requires", [("api", string(&t.api))])));
    for object in rendered.objects.iter().filter(|object| is_of_note(object)) {
        let mut rule = Rule::new("objects", [("object", generalize(&outline(object), chart_name))]);
        if rendered.optional.iter().any(|(_, lost)| lost.contains(&object.id())) {
            let yes = Node::scalar(Scalar::plain("true", Dialect::Kubectl), &Origin::default());
            rule.body.set(&["ifServed"], yes);
        }
        rules.push(rule);
    }
    rules
}

/// The needs that values with conventional names stand for, each with the path that it reads.
pub(super) fn of_values(defaults: &Node) -> Vec<(Rule, Vec<String>)> {
    let need = |(path, value): (Vec<String>, &Node)| {
        let need = match path.last()?.as_str() {
            _ if value.as_bool().is_some() => return None,
            "existingSecret" | "existingSecretName" => "secret",
            "existingConfigMap" | "existingConfigmap" => "configMap",
            "existingClaim" => "claim",
            "storageClass" | "storageClassName" if path[0] != "global" => "storageClass",
            _ => return None,
        };
        Some((Rule::new("needs", [(need, string(&format!("$({})", path.join("."))))]), path))
    };
    leaves(defaults).into_iter().filter_map(need).collect()
}

/// Joins the rules for CRDs that differ only in their kinds.
pub(super) fn merge_kinds(bodies: impl Iterator<Item = Node>) -> Vec<Node> {
    let mut merged: Vec<Node> = Vec::new();
    for body in bodies {
        let is_alike = |other: &&mut Node| {
            body.get("group").is_some()
                && ["group", "stage", "when"].iter().all(|&key| other[key] == body[key])
        };
        let Some(alike) = merged.iter_mut().find(is_alike) else {
            merged.push(body);
            continue;
        };
        for key in ["kinds", "clusterKinds"].into_iter().filter(|key| body.get(key).is_some()) {
            let kinds = [alike[key].items(), body[key].items()].concat();
            alike.set(&[key], Node::sequence(kinds, &body.origin));
        }
    }
    merged
}

fn of_crd(crd: &Object, stage: &str) -> Option<Rule> {
    let key = if crd.at("spec.scope").text() == "Cluster" { "clusterKinds" } else { "kinds" };
    let kinds = Node::sequence([crd.at("spec.names.kind").clone()], &crd.origin);
    let fields = [("group", crd.at("spec.group").clone()), ("stage", string(stage)), (key, kinds)];
    crd.is("apiextensions.k8s.io", "CustomResourceDefinition").then(|| Rule::new("crds", fields))
}

/// Whether others can wait for it, or it can be refused.
fn is_of_note(object: &Object) -> bool {
    let kind = object.kind();
    !api::is_built_in(object.api_version())
        || matches!(kind, "Service" | "Ingress" | "APIService")
        || kind.ends_with("Class")
        || kind.ends_with("WebhookConfiguration")
}

fn outline(object: &Object) -> Node {
    let mut outline = select(object, KEPT);
    if let Some(metadata) = outline.as_mapping_mut().and_then(|map| map.get_mut("metadata"))
        && let Some(metadata) =
            metadata.as_mapping_mut().filter(|_| object.namespace() == NAMESPACE)
    {
        metadata.remove("namespace");
    }
    for (key, value) in object["spec"].entries().filter(|(_, value)| !value.is_null()) {
        let refers = key == "service" || ["Ref", "Refs", "Name"].iter().any(|s| key.ends_with(s));
        if refers || (key, value.text()) == ("type", "LoadBalancer") {
            outline.set(&["spec", key], value.clone());
        }
    }
    if let Some(webhooks) = object.get("webhooks") {
        let kept = webhooks.items().iter().map(|webhook| select(webhook, KEPT_OF_A_WEBHOOK));
        outline.set(&["webhooks"], Node::sequence(kept, &webhooks.origin));
    }
    outline
}

fn select(node: &Node, paths: &[&[&str]]) -> Node {
    let mut selected = Node::empty_mapping(&node.origin);
    for path in paths {
        if let Some(value) = path.iter().try_fold(node, |node, key| node.get(key)) {
            selected.set(path, value.clone());
        }
    }
    selected
}

/// Puts expressions where the render has the release's name or namespace.
fn generalize(node: &Node, chart_name: &str) -> Node {
    let below = |node| generalize(node, chart_name);
    match &node.value {
        Value::Sequence(items) => Node::sequence(items.iter().map(below), &node.origin),
        Value::Mapping(map) => Node::mapping(map.iter().map(|(k, v)| (k, below(v))), &node.origin),
        Value::Scalar(Scalar { text, .. })
            if text.contains(RELEASE) || text.contains(NAMESPACE) =>
        {
            let text = text.replace(&format!("{RELEASE}-{chart_name}"), "$(Fullname)");
            string(
                &text
                    .replace(RELEASE, "$(Release.Name)")
                    .replace(NAMESPACE, "$(Release.Namespace)"),
            )
        }
        Value::Scalar(_) => node.clone(),
    }
}
