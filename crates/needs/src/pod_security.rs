//! `admission`: a namespace's Pod Security level must admit its pods.

use groundup_catalogue::symbol;
use groundup_manifest::secret::same;
use groundup_manifest::{Node, Origin};
use groundup_model::{
    Absent, Doubt, Fact, Link, Milestone, Need, NeedKind, Relation, Symptom, Violation,
};

use crate::inventory::Inventory;
use crate::namespace::namespace_id;
use crate::owner::Subject;
use crate::platform::Level;
use crate::pods::containers;

const ENFORCE: &str = "pod-security.kubernetes.io/enforce";

const BASELINE_CAPABILITIES: &[&str] = &[
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

/// A need that nothing can supply, if the namespace refuses `pod`. A fragment of a pod can show
/// that it uses the host, but not that it lacks what `restricted` asks for.
pub(crate) fn of_pod(
    inventory: &Inventory,
    subject: Subject,
    pod: &Node,
    whole: bool,
) -> Option<Need> {
    let (level, _) = enforced(inventory, subject.namespace);
    let (violation, node) = match level {
        Level::Privileged => None,
        Level::Restricted if whole => uses_the_host(pod).or_else(|| is_unrestricted(pod)),
        _ => uses_the_host(pod),
    }?;
    let mutable = level == Level::Restricted
        && inventory.webhooks.iter().any(|webhook| webhook.mutates_pods());
    let doubt = mutable.then_some(Doubt::MutatingWebhook);
    Some(refusal(subject, violation, level, node.origin.or(&pod.origin)).doubted(doubt))
}

/// The same, for pods of which only the level is known.
pub(crate) fn of_level(inventory: &Inventory, subject: Subject, needed: &Node) -> Option<Need> {
    let (level, _) = enforced(inventory, subject.namespace);
    let violation = Violation::Level(needed.text().into());
    (level > Level::parse(needed.text()))
        .then(|| refusal(subject, violation, level, &needed.origin))
}

/// Where the level that `fact` runs into is set.
pub(crate) fn hint(inventory: &Inventory, fact: &Fact) -> Option<Link> {
    let Fact::Reached(Milestone::AdmitsPods, namespace) = fact else { return None };
    let (level, origin) = enforced(inventory, &namespace.name);
    Some(Link::new(Relation::Enforces(level.name().into()).about(namespace), origin?))
}

fn refusal(subject: Subject, violation: Violation, level: Level, origin: &Origin) -> Need {
    let admits = Fact::Reached(Milestone::AdmitsPods, namespace_id(subject.namespace));
    Need::inferred(
        NeedKind::Admission,
        admits,
        Relation::Violates(violation).about(subject.id),
        origin,
    )
    .if_absent(Absent::Error)
    .showing(Symptom::ViolatesPodSecurity(level.name().into()))
}

/// The laxest level that any definition of the namespace sets.
fn enforced<'a>(inventory: &'a Inventory, namespace: &str) -> (Level, Option<&'a Origin>) {
    let definitions = || inventory.definitions(&namespace_id(namespace));
    let labels =
        definitions().filter_map(|definition| definition.at("metadata.labels").get(ENFORCE));
    match (labels.min_by_key(|label| Level::parse(label.text())), definitions().next()) {
        (Some(label), _) => (Level::parse(label.text()), Some(&label.origin)),
        (None, Some(unlabelled)) if !same(namespace, "kube-system") => {
            (inventory.platform.pod_security, Some(unlabelled.place()))
        }
        _ => (Level::Privileged, None),
    }
}

type Breach<'a> = Option<(Violation, &'a Node)>;

fn uses_the_host(pod: &Node) -> Breach<'_> {
    let mut shared = ["hostNetwork", "hostPID", "hostIPC"].into_iter().map(|key| &pod[key]);
    let mut host_paths = pod["volumes"].items().iter().filter_map(|volume| volume.get("hostPath"));
    (shared.find(|flag| flag.is_true()).map(|flag| (Violation::HostNamespace, flag)))
        .or_else(|| host_paths.next().map(|volume| (Violation::HostPath, volume)))
        .or_else(|| containers(pod).find_map(container_uses_the_host))
}

fn container_uses_the_host(container: &Node) -> Breach<'_> {
    let privileged = container.at("securityContext.privileged");
    let mut ports = container["ports"].items().iter().map(|port| &port["hostPort"]);
    let mut added = container.at("securityContext.capabilities.add").items().iter();
    let beyond = |name: &&Node| {
        !BASELINE_CAPABILITIES.contains(&&*name.exposed_text()) && !symbol::is_in(name.text())
    };
    (privileged.is_true().then_some((Violation::Privileged, privileged)))
        .or_else(|| {
            ports.find(|port| port.as_int() > Some(0)).map(|port| (Violation::HostPort, port))
        })
        .or_else(|| added.find(beyond).map(|name| (Violation::AddedCapability, name)))
}

fn is_unrestricted(pod: &Node) -> Breach<'_> {
    let allowed = [
        "name",
        "configMap",
        "csi",
        "downwardAPI",
        "emptyDir",
        "ephemeral",
        "image",
        "persistentVolumeClaim",
        "projected",
        "secret",
    ];
    let mut volumes = pod["volumes"].items().iter();
    if let Some(volume) = volumes.find(|volume| {
        volume.entries().any(|(kind, source)| !allowed.contains(&kind) && !source.is_null())
    }) {
        return Some((Violation::VolumeType, volume));
    }
    containers(pod).find_map(|container| {
        let own = &container["securityContext"];
        let inherited = |key| own.get(key).unwrap_or(&pod["securityContext"][key]);
        let unknown = |node: &Node| node.find(&|value| symbol::is_in(value.text())).is_some();
        let violation = if unknown(own) || unknown(&pod["securityContext"]) {
            return None;
        } else if own["allowPrivilegeEscalation"].as_bool() != Some(false) {
            Violation::PrivilegeEscalation
        } else if !own
            .at("capabilities.drop")
            .items()
            .iter()
            .any(|dropped| dropped.exposed_text() == "ALL")
        {
            Violation::KeptCapabilities
        } else if !inherited("runAsNonRoot").is_true() && pod["hostUsers"].as_bool() != Some(false)
        {
            Violation::MayRunAsRoot
        } else if inherited("runAsUser").as_int() == Some(0)
            && pod["hostUsers"].as_bool() != Some(false)
        {
            Violation::RunsAsRoot
        } else if own
            .at("capabilities.add")
            .items()
            .iter()
            .any(|added| added.exposed_text() != "NET_BIND_SERVICE")
        {
            Violation::AddedCapability
        } else if !matches!(
            inherited("seccompProfile")["type"].text(),
            "RuntimeDefault" | "Localhost"
        ) {
            Violation::NoSeccompProfile
        } else {
            return None;
        };
        Some((violation, container))
    })
}
