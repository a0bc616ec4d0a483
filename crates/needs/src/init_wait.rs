//! Init containers that wait: for an object with `kubectl wait`, or for an address in a loop.

use groundup_manifest::{Node, ObjectId};
use groundup_model::{Fact, Need, NeedKind, Unmet};

use crate::owner::Subject;
use crate::{Inventory, service};

pub(crate) fn needs(inventory: &Inventory, subject: Subject, container: &Node) -> Vec<Need> {
    // One that is restarted is a sidecar, and holds nothing back.
    if container.get("restartPolicy").is_some() {
        return Vec::new();
    }
    let arguments = container["command"].items().iter().chain(container["args"].items());
    let words: Vec<(&str, &Node)> = arguments
        .flat_map(|node| {
            node.text()
                .split(|c: char| c.is_whitespace() || ";'\"()".contains(c))
                .map(move |it| (it, node))
        })
        .filter(|(word, _)| !word.is_empty())
        .collect();
    let says = |wanted: &str| words.iter().any(|(word, _)| *word == wanted);

    let needs: Vec<Need> = if says("wait") || says("rollout") {
        let flag = words.windows(2).find(|pair| matches!(pair[0].0, "-n" | "--namespace"));
        let joined = || words.iter().find_map(|(word, _)| word.strip_prefix("--namespace="));
        let namespace = flag.map(|pair| pair[1].0).or_else(joined).unwrap_or(subject.namespace);
        let awaited =
            words.iter().filter_map(|(word, node)| Some((workload(namespace, word)?, node)));
        let need = |(id, node): (ObjectId, &&Node)| {
            subject.needs(
                NeedKind::Other,
                "has an init container that waits for",
                Fact::Ready(id),
                &node.origin,
            )
        };
        awaited.map(need).collect()
    } else if says("until") || says("while") {
        let need = |(word, node): &(&str, &Node)| {
            let verb = "has an init container that waits for";
            let need = service::address_need(inventory, subject, verb, word, &node.origin)?;
            Some(need.doubted(Some("read from a shell script")))
        };
        words.iter().filter_map(need).collect()
    } else {
        Vec::new()
    };
    needs.into_iter().map(|need| need.if_unmet(Unmet::Waits)).collect()
}

/// Reads `job/migrate`.
fn workload(namespace: &str, word: &str) -> Option<ObjectId> {
    let (resource, name) = word.split_once('/')?;
    let (group, kind) = match resource.split('.').next()? {
        "job" | "jobs" => ("batch", "Job"),
        "deploy" | "deployment" | "deployments" => ("apps", "Deployment"),
        "sts" | "statefulset" | "statefulsets" => ("apps", "StatefulSet"),
        "ds" | "daemonset" | "daemonsets" => ("apps", "DaemonSet"),
        _ => return None,
    };
    Some(ObjectId::new(group, kind, namespace, name))
}
