//! The resources that start Flux, as the objects that they make.

use groundup_manifest::{Node, Object, Origin};

use super::blocks;
use crate::infrastructure::hcl::value::{as_bool, boolean};
use crate::infrastructure::unknown;

const SOURCES: &str = "source.toolkit.fluxcd.io/v1";
const KUSTOMIZATIONS: &str = "kustomize.toolkit.fluxcd.io/v1";

/// `flux_bootstrap_git`, whose repository is an argument of the `provider`.
pub(super) fn bootstrap(body: &Node, provider: &Node) -> Vec<Object> {
    let origin = &body.origin;
    let or = |value: &Node, default: &str| match value.is_null() {
        true => Node::string(default, origin),
        false => value.clone(),
    };
    let namespace = body["namespace"].non_empty().unwrap_or("flux-system");
    let (git, secret) = (blocks::first(provider, "git"), or(&body["secret_name"], "flux-system"));

    let mut source = Object::new(SOURCES, "GitRepository", namespace, namespace, origin);
    source.set(&["spec", "interval"], or(&body["interval"], "1m0s"));
    source.set(&["spec", "url"], or(&git["url"], &unknown::text("url")));
    source.set(&["spec", "ref", "branch"], or(&git["branch"], "main"));
    source.set(&["spec", "secretRef", "name"], secret.clone());
    let mut root = kustomization(&source, namespace, &body["path"], origin);
    root.set(&["spec", "prune"], boolean(true, origin));

    let mut objects = vec![Object::new("v1", "Namespace", "", namespace, origin), source, root];
    if as_bool(&body["disable_secret_creation"]) != Some(true) {
        objects.insert(1, Object::new("v1", "Secret", namespace, secret.text(), origin));
    }
    objects
}

/// A configuration of Azure's extension, which puts its own name before that of each Kustomization.
pub(super) fn azure_configuration(body: &Node) -> Vec<Object> {
    let (name, namespace, origin) = (body["name"].text(), body["namespace"].text(), &body.origin);
    let git = blocks::first(body, "git_repository");
    let kind = if git.is_null() { "Bucket" } else { "GitRepository" };
    let mut source = Object::new(SOURCES, kind, namespace, name, origin);
    source.set(&["spec", "interval"], Node::string("10m0s", origin));
    if !git.is_null() {
        source.set(&["spec", "url"], git["url"].clone());
        source.set(&["spec", "ref", git["reference_type"].text()], git["reference_value"].clone());
    }
    let mut objects = vec![Object::new("v1", "Namespace", "", namespace, origin), source.clone()];
    for block in body["kustomizations"].items() {
        let origin = &block.origin;
        let full = |short: &Node| format!("{name}-{}", short.text());
        let mut unit = kustomization(&source, &full(&block["name"]), &block["path"], origin);
        let flag = |name, default| boolean(as_bool(&block[name]).unwrap_or(default), origin);
        unit.set(&["spec", "prune"], flag("garbage_collection_enabled", false));
        unit.set(&["spec", "wait"], flag("wait", true));
        for (field, argument) in
            [("timeout", "timeout_in_seconds"), ("retryInterval", "retry_interval_in_seconds")]
        {
            let seconds = block[argument].as_int().unwrap_or(600);
            unit.set(&["spec", field], Node::string(format!("{seconds}s"), origin));
        }
        if let Some(names) = block["depends_on"].as_sequence() {
            let entry = |it: &Node| {
                Node::mapping([("name", Node::string(full(it), &it.origin))], &it.origin)
            };
            unit.set(&["spec", "dependsOn"], Node::sequence(names.iter().map(entry), origin));
        }
        let post_build = blocks::first(block, "post_build");
        for (field, argument) in
            [("substitute", "substitute"), ("substituteFrom", "substitute_from")]
        {
            if let Some(value) = post_build.get(argument) {
                unit.set(&["spec", "postBuild", field], value.clone());
            }
        }
        objects.push(unit);
    }
    objects
}

fn kustomization(source: &Object, name: &str, path: &Node, origin: &Origin) -> Object {
    let mut unit = Object::new(KUSTOMIZATIONS, "Kustomization", source.namespace(), name, origin);
    let folder = path.text().trim_start_matches("./").trim_start_matches('/');
    unit.set(&["spec", "interval"], Node::string("10m0s", origin));
    unit.set(&["spec", "path"], Node::string(format!("./{folder}"), path.origin.or(origin)));
    unit.set(&["spec", "sourceRef", "kind"], Node::string(source.kind(), origin));
    unit.set(&["spec", "sourceRef", "name"], Node::string(source.name(), origin));
    unit
}
