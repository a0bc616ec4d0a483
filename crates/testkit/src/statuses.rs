//! Objects as a cluster returns them. The statuses of Flux's are shaped as its controllers write them.

use tempfile::TempDir;

use crate::fixture::folder;
use crate::flux::{WAITS, after, kustomization};
use crate::objects::{crd, deployment, object, reads};

/// The spec of a unit that reads this repository.
pub const SOURCE: &str = "sourceRef: {kind: GitRepository, name: flux-system}";
/// The status of what is ready.
pub const READY: &str = "conditions: [{type: Ready, status: 'True'}]";

/// `object`, with a status.
pub fn with_status(object: &str, status: &str) -> String {
    object.replacen("{apiVersion:", &format!("{{status: {{{status}}}, apiVersion:"), 1)
}

/// `object`, with more metadata.
pub fn with_metadata(object: &str, more: &str) -> String {
    object.replacen("metadata: {", &format!("metadata: {{{more}, "), 1)
}

/// A Kustomization, with a status.
pub fn unit(name: &str, spec: &str, status: &str) -> String {
    with_status(&kustomization(name, spec), status)
}

/// The status of what is not ready.
pub fn failing(reason: &str, message: &str) -> String {
    format!(
        "conditions: [{{type: Ready, status: 'False', reason: {reason}, message: {message:?}}}]"
    )
}

/// A unit that waits for its dependency.
pub fn behind(name: &str, other: &str) -> String {
    let message = format!("dependency 'flux-system/{other}' is not ready");
    unit(name, &after(other), &failing("DependencyNotReady", &message))
}

/// A unit in the midst of its health checks, where it shows no error.
pub fn checking(name: &str, inventory: &[&str]) -> String {
    let entries: Vec<String> = inventory.iter().map(|id| format!("{{id: {id}, v: v1}}")).collect();
    let conditions =
        "{type: Ready, status: Unknown, reason: Progressing}, {type: Healthy, status: Unknown}";
    unit(
        name,
        WAITS,
        &format!("conditions: [{conditions}], inventory: {{entries: [{}]}}", entries.join(", ")),
    )
}

/// A Deployment with no pod available.
pub fn down(name: &str, pod: &str, container: &str) -> String {
    with_status(
        &deployment(name, pod, container),
        "observedGeneration: 1, replicas: 1, updatedReplicas: 1",
    )
}

/// A pod of the Deployment `app`.
pub fn pod(app: &str, spec: &str, status: &str) -> String {
    let pod = object("v1", "Pod", &format!("default/{app}-x1"), &format!("spec: {{{spec}}}"));
    with_status(&with_metadata(&pod, &format!("labels: {{app: {app}}}")), status)
}

/// The status of a pod whose container is waiting.
pub fn waiting(phase: &str, reason: &str, message: &str) -> String {
    let state = format!("state: {{waiting: {{reason: {reason}, message: {message:?}}}}}");
    format!("phase: {phase}, containerStatuses: [{{name: app, image: 'app:1', {state}}}]")
}

/// A Deployment whose pod lacks the Secret `login`.
pub fn lacking_a_login(name: &str) -> String {
    let status = waiting("Pending", "CreateContainerConfigError", "secret \"login\" not found");
    down(name, "", &reads("login"))
        + &pod(name, &format!("containers: [{{name: app, {}}}]", reads("login")), &status)
}

/// A Deployment whose pod is being created.
pub fn starting(name: &str) -> String {
    down(name, "", "") + &pod(name, "", &waiting("Pending", "ContainerCreating", ""))
}

/// An Event about `Kind/namespace/name`.
pub fn event(about: &str, sort: &str, reason: &str, message: &str) -> String {
    let [kind, namespace, name] = about.split('/').collect::<Vec<_>>()[..] else {
        panic!("{about}")
    };
    let about = format!("involvedObject: {{kind: {kind}, namespace: {namespace}, name: {name}}}");
    let rest = format!(
        "{about}, type: {sort}, reason: {reason}, message: {message:?}, lastTimestamp: '2026-01-01T12:00:00Z'"
    );
    object("v1", "Event", &format!("{namespace}/{name}.{reason}"), &rest)
}

/// The CRD of Widget, established.
pub fn widgets() -> String {
    with_status(&crd("Widget"), "conditions: [{type: Established, status: 'True'}]")
}

/// The root and its source, both ready.
pub fn started() -> String {
    let source =
        object("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system/flux-system", "");
    with_status(&source, &format!("{READY}, artifact: {{revision: main}}"))
        + &unit("flux-system", "path: ./cluster", READY)
}

/// A folder with `saved.yaml`, which holds a cluster that has [`started`], and these objects.
pub fn saved_cluster(objects: &[&str]) -> TempDir {
    folder(&format!("#- saved.yaml\n{}{}", started(), objects.concat()))
}
