//! Containers that wait before a pod can start or a Job can end: for a workload, or for an address.

use groundup_manifest::{Node, ObjectId};
use groundup_model::{Doubt, Fact, Need, NeedKind, Relation, Unmet};

use crate::inventory::Inventory;
use crate::owner::Subject;
use crate::service;

/// A word of a command, and the argument that holds it.
type Word<'a> = (&'a str, &'a Node);

pub(crate) fn needs(inventory: &Inventory, subject: Subject, container: &Node) -> Vec<Need> {
    // An init container that is restarted is a sidecar, and holds nothing back.
    if container.get("restartPolicy").is_some() {
        return Vec::new();
    }
    let arguments = container["command"].items().iter().chain(container["args"].items());
    let is_separator = |c: char| c.is_whitespace() || ";'\"()".contains(c);
    let words: Vec<Word> = arguments
        .flat_map(|node| node.text().split(is_separator).map(move |word| (word, node)))
        .filter(|(word, _)| !word.is_empty())
        .collect();
    let says = |wanted: &str| words.iter().any(|(word, _)| *word == wanted);
    let loops = says("until") || says("while");
    let is_a_waiter = container["image"].text().contains("wait");

    let mut needs = Vec::new();
    if is_a_waiter || says("wait") || says("rollout") || (loops && says("kubectl")) {
        needs.extend(workloads(subject, &words));
    }
    if loops || is_a_waiter {
        needs.extend(addresses(inventory, subject, &words));
    }
    needs.into_iter().map(|need| need.if_unmet(Unmet::Waits)).collect()
}

/// Reads `job/migrate` and `job migrate`.
fn workloads(subject: Subject, words: &[Word]) -> Vec<Need> {
    let flag = words.windows(2).find(|pair| matches!(pair[0].0, "-n" | "--namespace"));
    let joined = || words.iter().find_map(|(word, _)| word.strip_prefix("--namespace="));
    let namespace = flag.map(|pair| pair[1].0).or_else(joined).unwrap_or(subject.namespace);
    let need = |(index, (word, node)): (usize, &Word)| {
        let (resource, name) =
            word.split_once('/').or_else(|| Some((word, words.get(index + 1)?.0)))?;
        let (group, kind) = match resource.split(['.', '-']).next()? {
            "job" | "jobs" => ("batch", "Job"),
            "deploy" | "deployment" | "deployments" => ("apps", "Deployment"),
            "sts" | "statefulset" | "statefulsets" => ("apps", "StatefulSet"),
            "ds" | "daemonset" | "daemonsets" => ("apps", "DaemonSet"),
            _ => return None,
        };
        let ready = Fact::Ready(ObjectId::new(group, kind, namespace, name));
        Some(subject.needs(NeedKind::Other, Relation::WaitsInContainer, ready, &node.origin))
    };
    words.iter().enumerate().filter_map(need).collect()
}

/// A name with no dot or port may be anything, unless a flag says that it is a host.
fn addresses(inventory: &Inventory, subject: Subject, words: &[Word]) -> Vec<Need> {
    let need = |(index, (word, node)): (usize, &Word)| {
        let before = index.checked_sub(1).map_or("", |previous| words[previous].0);
        let address = word.strip_prefix("--host=").unwrap_or(word);
        let surely = address.contains(['.', ':'])
            || address != *word
            || matches!(before, "-h" | "--host" | "-z" | "-zv" | "-vz");
        if !surely && before.starts_with('-') {
            return None;
        }
        let need = service::address_need(
            inventory,
            subject,
            Relation::WaitsInContainer,
            address,
            &node.origin,
        )?;
        Some(need.doubted((!surely).then_some(Doubt::HostInScript)))
    };
    words.iter().enumerate().filter_map(need).collect()
}
