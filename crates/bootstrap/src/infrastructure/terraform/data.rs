//! The attributes that a provider computes, where they follow from the repository's files.

use groundup_manifest::Node;

use super::folder::Declaration;
use super::{blocks, helm};
use crate::Effect;
use crate::infrastructure::hcl::value::known_text;
use crate::infrastructure::hcl::{matching_files, render};
use crate::infrastructure::run::Run;
use crate::infrastructure::unknown;

/// Where the data sources that build or download manifests put them.
const MANIFEST_ATTRIBUTES: [&str; 8] =
    ["response_body", "body", "documents", "manifest", "manifests", "ids", "ids_prio", "crds"];

/// Adds to `body`, which has the arguments of an instance of `declaration`.
pub(super) fn compute(run: &Run, declaration: &Declaration, body: &mut Node) {
    let kind = (declaration.block.ident.as_str(), declaration.label());
    if let ("data", kind) = kind
        && let Some(effects) = effects_if_applied(run, kind, body)
    {
        let manifests = unknown::named(&run.defer(effects), &body.origin);
        MANIFEST_ATTRIBUTES.iter().for_each(|name| body.set(&[name], manifests.clone()));
    }
    for (name, value) in attributes(run, kind, body).into_iter().flatten() {
        body.set(&[name], value);
    }
}

fn effects_if_applied(run: &Run, kind: &str, body: &Node) -> Option<Vec<Effect>> {
    let apply = |path: &Node| match path.as_str()? {
        url if url.contains("://") || url.starts_with("github.com/") => {
            Some(Effect::ApplyUrl(url.into()))
        }
        path => Some(Effect::Apply {
            path: run.path(path)?,
            namespace: body["namespace"].non_empty().map(String::from),
        }),
    };
    match kind {
        "http" => Some(vec![Effect::ApplyUrl(body["url"].as_str()?.into())]),
        "helm_template" => Some(vec![Effect::Install(helm::release(run, body).into())]),
        "kustomization" | "kustomization_build" => Some(vec![apply(&body["path"])?]),
        "kubectl_kustomize_documents" => Some(vec![apply(&body["target"])?]),
        "kustomization_overlay" => body["resources"].as_sequence()?.iter().map(apply).collect(),
        _ => None,
    }
}

fn attributes(run: &Run, kind: (&str, &str), body: &Node) -> Option<Vec<(&'static str, Node)>> {
    let matches = || matching_files(run, run.folder, known_text(&body["pattern"])?);
    Some(match kind {
        (_, "kubernetes_namespace" | "kubernetes_namespace_v1") => {
            vec![("id", blocks::first(body, "metadata").get("name")?.clone())]
        }
        ("resource", "helm_release") if body.get("namespace").is_none() => {
            vec![("namespace", Node::string("default", &body.origin))]
        }
        ("resource", "terraform_data") => vec![("output", body.get("input")?.clone())],
        ("data", "local_file") => vec![("content", run.file(body["filename"].text())?)],
        (_, "template_file") => vec![("rendered", render(run, &body["template"], &body["vars"])?)],
        ("data", "kubectl_file_documents") => documents(run, body, &[body["content"].clone()])?,
        ("data", "kubectl_path_documents") => {
            let text = |file| {
                let text = run.file(&format!("/{file}"))?;
                let is_plain = body["disable_template"].is_true();
                if is_plain { Some(text) } else { render(run, &text, &body["vars"]) }
            };
            documents(run, body, &matches()?.into_iter().map(text).collect::<Option<Vec<_>>>()?)?
        }
        ("data", "kubectl_filename_list") => {
            let files =
                matches()?.into_iter().map(|it| Node::string(format!("/{it}"), &body.origin));
            vec![("matches", Node::sequence(files, &body.origin))]
        }
        _ => return None,
    })
}

/// Each document of `texts`, in a list and in a map. The provider's keys are API paths, which nothing
/// but a loop reads.
fn documents(run: &Run, body: &Node, texts: &[Node]) -> Option<Vec<(&'static str, Node)>> {
    let mut all = Vec::new();
    for text in texts {
        all.extend(run.documents(text)?.iter().map(|document| run.lines.to_yaml(document)));
    }
    let keyed = all.iter().enumerate().map(|(index, it)| (format!("{index:06}"), it.clone()));
    let manifests = Node::mapping(keyed, &body.origin);
    Some(vec![("documents", Node::sequence(all, &body.origin)), ("manifests", manifests)])
}
