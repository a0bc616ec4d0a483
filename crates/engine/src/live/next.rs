//! The commands to suggest. None prints the values of a Secret.

use groundup_manifest::ObjectId;
use groundup_model::Fact;
use groundup_needs::default_class;

/// The words of a command line.
pub type Command = Vec<String>;

/// A command of these words.
pub fn command(words: &[&str]) -> Command {
    words.iter().map(|&word| word.into()).collect()
}

/// `kubectl describe`.
pub fn describe(id: &ObjectId) -> Command {
    within(&["kubectl", "describe", &format!("{}/{}", resource(id), id.name)], id)
}

/// `kubectl logs`, of the container's `previous` run or of its present one.
pub fn logs(pod: &ObjectId, container: &str, previous: bool) -> Command {
    let mut logs = within(&["kubectl", "logs", &format!("pod/{}", pod.name), "-c", container], pod);
    logs.extend(previous.then(|| "--previous".into()));
    logs
}

/// `kubectl rollout resume`.
pub fn rollout_resume(id: &ObjectId) -> Command {
    within(&["kubectl", "rollout", "resume", &format!("{}/{}", resource(id), id.name)], id)
}

/// What shows the things of the sort that is absent, or makes it if a name is all that it takes.
pub fn look_for(fact: &Fact) -> Option<Command> {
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

/// `words`, aimed at the namespace of `id`.
pub fn within(words: &[&str], id: &ObjectId) -> Command {
    match id.namespace.as_str() {
        "" => command(words),
        namespace => command(&[words, &["-n", namespace]].concat()),
    }
}
