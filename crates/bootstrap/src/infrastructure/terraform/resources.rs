//! What each resource of a module does to a cluster.

use groundup_manifest::Node;

use super::blocks::Instance;
use super::folder::Declaration;
use super::module::Module;
use super::{flux, helm, kubernetes, machines};
use crate::Effect;
use crate::infrastructure::nodes::talos;
use crate::infrastructure::recorder::{Recorder, Written};
use crate::infrastructure::run::Run;

/// The resources that make a managed cluster, and the registry's modules that do.
const MANAGED_CLUSTERS: [(&str, &str); 7] = [
    ("aws_eks_cluster", "eks"),
    ("terraform-aws-modules/eks/aws", "eks"),
    ("azurerm_kubernetes_cluster", "aks"),
    ("azure/aks/azurerm", "aks"),
    ("azure/avm-res-containerservice-managedcluster/azurerm", "aks"),
    ("google_container_cluster", "gke"),
    ("terraform-google-modules/kubernetes-engine/google", "gke"),
];

/// Records `module` and those that it calls. It has the providers of its `callers`, the nearest last.
pub(super) fn record<'a>(recorder: &mut Recorder, module: &Module<'a>, callers: &[&Module<'a>]) {
    let folder = module.folder;
    let modules = &[callers, &[module]].concat();
    let has_provider = modules.iter().any(|it| it.folder.reaches_a_cluster());
    if folder.is_partial {
        recorder.miss();
    }
    let written = local_files(recorder.run, module);
    for (position, declaration) in folder.declarations.iter().enumerate() {
        let sort = declaration.block.ident.as_str();
        if !matches!(sort, "resource" | "data" | "module") {
            continue;
        }
        if let Some(children) = (sort == "module").then(|| module.children(position)).flatten() {
            let is_guessed =
                module.instances(position).is_some_and(|all| all.iter().any(|it| it.is_guessed));
            if is_guessed && has_provider {
                recorder.miss();
            }
            children.iter().for_each(|child| record(recorder, child, modules));
            continue;
        }
        for instance in module.instances(position).iter().flat_map(|all| all.iter()) {
            match sort {
                "module" => foreign_module(recorder, &instance.body, has_provider),
                "resource" => resource(recorder, modules, declaration, instance),
                _ => {}
            }
            if let "talos_machine_configuration" | "talos_machine_configuration_apply" =
                declaration.label()
            {
                talos::generate(
                    recorder,
                    &[&instance.body["config_patches"]],
                    &instance.body.origin,
                );
            }
            machines::start(recorder, &instance.body);
            machines::provision(recorder, &instance.body, &written);
        }
    }
}

fn resource(
    recorder: &mut Recorder,
    modules: &[&Module],
    declaration: &Declaration,
    instance: &Instance,
) {
    let (kind, body) = (declaration.label(), &instance.body);
    let origin = &body.origin;
    for entry in ["set_sensitive", "set_wo"].iter().flat_map(|key| body[*key].items()) {
        recorder.keep_secret(&entry["value"]);
    }
    let effect = match kind {
        "kubernetes_manifest" => return recorder.apply(&body["manifest"], None, origin),
        "kustomization_resource" => return recorder.apply_text(&body["manifest"], None, origin),
        "kubectl_manifest" => {
            let namespace = body["override_namespace"].non_empty();
            return recorder.apply_text(&body["yaml_body"], namespace, origin);
        }
        "helm_release" => Effect::Install(helm::release(recorder.run, body).into()),
        "flux_bootstrap_git" => {
            let provider = modules.iter().rev().find_map(|module| module.provider("flux"));
            Effect::Create(flux::bootstrap(body, &provider.unwrap_or_else(|| Node::null(origin))))
        }
        "azurerm_kubernetes_flux_configuration" | "azurerm_arc_kubernetes_flux_configuration" => {
            Effect::Create(flux::azure_configuration(body))
        }
        _ => match (kubernetes::object(kind, body), managed_cluster(kind)) {
            (Some(object), _) if object.name().is_empty() => return recorder.miss(),
            (Some(object), _) => Effect::Create(vec![object]),
            (None, Some(name)) => return recorder.distribution(name, Vec::new(), origin),
            (None, None) => return,
        },
    };
    if instance.is_guessed {
        recorder.miss();
    }
    recorder.push(effect, origin);
}

/// A call of a module that is not in the repository.
fn foreign_module(recorder: &mut Recorder, call: &Node, has_provider: bool) {
    let source = call["source"].text().to_lowercase();
    let package = source.trim_start_matches("registry.terraform.io/").split("//").next();
    match package.and_then(managed_cluster) {
        Some(name) => recorder.distribution(name, Vec::new(), &call.origin),
        None if has_provider => recorder.miss(),
        None => {}
    }
}

fn managed_cluster(maker: &str) -> Option<&'static str> {
    MANAGED_CLUSTERS.iter().find(|(known, _)| *known == maker).map(|(_, name)| *name)
}

/// The files that the module writes, for its provisioners to read.
fn local_files(run: &Run, module: &Module) -> Written {
    let mut written = Written::new();
    for (position, declaration) in module.folder.declarations.iter().enumerate() {
        if declaration.block.has_ident("resource")
            && matches!(declaration.label(), "local_file" | "local_sensitive_file")
        {
            for Instance { body, .. } in
                module.instances(position).iter().flat_map(|all| all.iter())
            {
                written.insert(run.absolute(body["filename"].text()), body["content"].clone());
            }
        }
    }
    written
}
