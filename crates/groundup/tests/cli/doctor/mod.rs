//! `doctor --from`. The statuses of Flux's objects are shaped as its controllers write them.

mod argo;
mod flux;
mod objects;
mod output;
mod progress;
mod repository;
mod saved;

use crate::common::*;

const SOURCE: &str = "sourceRef: {kind: GitRepository, name: flux-system}";
const READY: &str = "conditions: [{type: Ready, status: 'True'}]";

/// `object`, with a status.
fn with_status(object: &str, status: &str) -> String {
    object.replacen("{apiVersion:", &format!("{{status: {{{status}}}, apiVersion:"), 1)
}

fn with_metadata(object: &str, more: &str) -> String {
    object.replacen("metadata: {", &format!("metadata: {{{more}, "), 1)
}

fn unit(name: &str, spec: &str, status: &str) -> String {
    with_status(&kustomization(name, spec), status)
}

fn failing(reason: &str, message: &str) -> String {
    format!(
        "conditions: [{{type: Ready, status: 'False', reason: {reason}, message: {message:?}}}]"
    )
}

/// A unit that waits for its dependency.
fn behind(name: &str, other: &str) -> String {
    let message = format!("dependency 'flux-system/{other}' is not ready");
    unit(name, &after(other), &failing("DependencyNotReady", &message))
}

/// A unit in the midst of its health checks, where it shows no error.
fn checking(name: &str, inventory: &[&str]) -> String {
    let entries: Vec<String> = inventory.iter().map(|id| format!("{{id: {id}, v: v1}}")).collect();
    let conditions =
        "{type: Ready, status: Unknown, reason: Progressing}, {type: Healthy, status: Unknown}";
    unit(
        name,
        WAITS,
        &format!("conditions: [{conditions}], inventory: {{entries: [{}]}}", entries.join(", ")),
    )
}

fn down(name: &str, pod: &str, container: &str) -> String {
    with_status(
        &deployment(name, pod, container),
        "observedGeneration: 1, replicas: 1, updatedReplicas: 1",
    )
}

fn pod(app: &str, spec: &str, status: &str) -> String {
    let pod = object("v1", "Pod", &format!("default/{app}-x1"), &format!("spec: {{{spec}}}"));
    with_status(&with_metadata(&pod, &format!("labels: {{app: {app}}}")), status)
}

fn waiting(phase: &str, reason: &str, message: &str) -> String {
    let state = format!("state: {{waiting: {{reason: {reason}, message: {message:?}}}}}");
    format!("phase: {phase}, containerStatuses: [{{name: app, image: 'app:1', {state}}}]")
}

/// A Deployment whose pod lacks the Secret `login`.
fn lacking_a_login(name: &str) -> String {
    let status = waiting("Pending", "CreateContainerConfigError", "secret \"login\" not found");
    down(name, "", &reads("login"))
        + &pod(name, &format!("containers: [{{name: app, {}}}]", reads("login")), &status)
}

fn starting(name: &str) -> String {
    down(name, "", "") + &pod(name, "", &waiting("Pending", "ContainerCreating", ""))
}

fn event(about: &str, sort: &str, reason: &str, message: &str) -> String {
    let [kind, namespace, name] = about.split('/').collect::<Vec<_>>()[..] else {
        panic!("{about}")
    };
    let about = format!("involvedObject: {{kind: {kind}, namespace: {namespace}, name: {name}}}");
    let rest = format!(
        "{about}, type: {sort}, reason: {reason}, message: {message:?}, lastTimestamp: '2026-01-01T12:00:00Z'"
    );
    object("v1", "Event", &format!("{namespace}/{name}.{reason}"), &rest)
}

fn widgets() -> String {
    with_status(&crd("Widget"), "conditions: [{type: Established, status: 'True'}]")
}

/// The root and its source, both ready.
fn started() -> String {
    let source =
        object("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system/flux-system", "");
    with_status(&source, &format!("{READY}, artifact: {{revision: main}}"))
        + &unit("flux-system", "path: ./cluster", READY)
}

fn doctor(repository: &Repository, flags: &[&str], objects: &[&str]) -> Run {
    let saved =
        groundup_testkit::folder(&format!("#- saved.yaml\n{}{}", started(), objects.concat()));
    let file = saved.path().join("saved.yaml");
    repository.run(&[&["doctor", "--from", file.to_str().unwrap()], flags].concat())
}

fn diagnose(objects: &[&str]) -> Report {
    doctor(&Repository::of(&[]), &["--format=json"], objects).report()
}

fn compare(repository: &Repository, objects: &[&str]) -> Report {
    doctor(repository, &[".", "--format=json"], objects).report()
}
