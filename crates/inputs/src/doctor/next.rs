//! The commands to suggest. None prints the values of a Secret.

use groundup_manifest::ObjectId;
use groundup_model::Fact;
use groundup_needs::default_class;

use crate::flux::{HELM, KUSTOMIZE, SOURCE};

/// The words of a command line.
pub(super) type Command = Vec<String>;

pub(super) fn command(words: &[&str]) -> Command {
    words.iter().map(|&word| word.into()).collect()
}

pub(super) fn describe(id: &ObjectId) -> Command {
    within(&["kubectl", "describe", &format!("{}/{}", resource(id), id.name)], id)
}

pub(super) fn logs(pod: &ObjectId, container: &str, previous: bool) -> Command {
    let mut logs = within(&["kubectl", "logs", &format!("pod/{}", pod.name), "-c", container], pod);
    logs.extend(previous.then(|| "--previous".into()));
    logs
}

pub(super) fn rollout_resume(id: &ObjectId) -> Command {
    within(&["kubectl", "rollout", "resume", &format!("{}/{}", resource(id), id.name)], id)
}

/// `flux reconcile` or `flux resume`, for the kinds that have those.
pub(super) fn flux(verb: &str, id: &ObjectId) -> Command {
    let kind: &[&str] = match (id.group.as_str(), id.kind.as_str()) {
        (KUSTOMIZE, _) => &["kustomization"],
        (HELM, _) => &["helmrelease"],
        (SOURCE, "GitRepository") => &["source", "git"],
        (SOURCE, "OCIRepository") => &["source", "oci"],
        (SOURCE, "HelmRepository") => &["source", "helm"],
        (SOURCE, "HelmChart") => &["source", "chart"],
        (SOURCE, "Bucket") => &["source", "bucket"],
        _ => return describe(id),
    };
    within(&[&["flux", verb], kind, &[&id.name]].concat(), id)
}

pub(super) fn argo(verb: &str, application: &ObjectId) -> Command {
    command(&["argocd", "app", verb, &format!("{}/{}", application.namespace, application.name)])
}

/// What shows the things of the sort that is absent, or makes it if a name is all that it takes.
pub(super) fn look_for(fact: &Fact) -> Option<Command> {
    Some(match fact {
        Fact::Served(api) => command(&["kubectl", "api-resources", "--api-group", &api.group]),
        Fact::Exists(id) if id.is("", "Namespace") => {
            command(&["kubectl", "create", "namespace", &id.name])
        }
        Fact::Exists(id) => within(&["kubectl", "get", &resource(id)], id),
        Fact::Reached(_, id) => describe(id),
        _ if *fact == default_class() => command(&["kubectl", "get", "storageclass"]),
        _ => return None,
    })
}

fn resource(id: &ObjectId) -> String {
    match id.group.as_str() {
        "" | "apps" | "batch" | "storage.k8s.io" => id.kind.to_lowercase(),
        group => format!("{}.{group}", id.kind.to_lowercase()),
    }
}

fn within(words: &[&str], id: &ObjectId) -> Command {
    match id.namespace.as_str() {
        "" => command(words),
        namespace => command(&[words, &["-n", namespace]].concat()),
    }
}
