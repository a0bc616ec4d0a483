//! The lists that a strategic merge patch merges, and by which keys. All others are replaced.
//!
//! kustomize takes these from the OpenAPI document of Kubernetes 1.21.

use groundup_manifest::{Node, split_api_version};

use self::Schema::{Fields, Merged};

/// The part of a type that leads to merged lists.
#[derive(Clone, Copy)]
pub(super) enum Schema {
    Fields(&'static [(&'static str, Schema)]),
    /// A list whose items are told apart by `keys`, or with none by their own text.
    Merged {
        keys: &'static [&'static str],
        item: &'static Schema,
    },
}

impl Schema {
    pub(super) const UNKNOWN: Self = Fields(&[]);

    /// The schema of a map that has the `apiVersion` and `kind` of a built-in type.
    pub(super) fn of_object(object: &Node) -> Option<Self> {
        let (group, version) = split_api_version(object["apiVersion"].as_str()?);
        Some(match (group, version, object["kind"].as_str()?) {
            ("", "v1", "Pod") => POD,
            ("", "v1", "PodTemplate") => POD_TEMPLATE,
            ("", "v1", "Service") => SERVICE,
            ("", "v1", "ServiceAccount") => SERVICE_ACCOUNT,
            ("", "v1", "Node") => NODE,
            ("", "v1", "ReplicationController")
            | ("apps", "v1", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet")
            | ("batch", "v1", "Job") => WORKLOAD,
            ("batch", "v1" | "v1beta1", "CronJob") => CRON_JOB,
            (
                "admissionregistration.k8s.io",
                "v1" | "v1beta1",
                "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration",
            ) => WEBHOOKS,
            ("storage.k8s.io", "v1" | "v1beta1", "CSINode") => CSI_NODE,
            ("" | "apps", "v1", _) | ("autoscaling", "v1" | "v2beta1" | "v2beta2", _) => OTHER,
            (group, "v1" | "v1beta1", _) if OTHER_GROUPS.contains(&group) => OTHER,
            _ => return None,
        })
    }

    pub(super) fn field(self, key: &str) -> Self {
        let Fields(fields) = self else { return Self::UNKNOWN };
        fields.iter().find(|(name, _)| *name == key).map_or(Self::UNKNOWN, |(_, schema)| *schema)
    }

    pub(super) fn is_unknown(self) -> bool {
        matches!(self, Fields([]))
    }
}

const fn by(keys: &'static [&'static str]) -> Schema {
    Merged { keys, item: &Schema::UNKNOWN }
}

const OTHER_GROUPS: [&str; 12] = [
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "extensions",
    "networking.k8s.io",
    "node.k8s.io",
    "policy",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
    "storage.k8s.io",
];

const METADATA: (&str, Schema) =
    ("metadata", Fields(&[("finalizers", by(&[])), ("ownerReferences", by(&["uid"]))]));
const STATUS: (&str, Schema) = ("status", Fields(&[("conditions", by(&["type"]))]));

const OTHER: Schema = Fields(&[METADATA]);
const POD: Schema = Fields(&[METADATA, ("spec", POD_SPEC), STATUS]);
const POD_TEMPLATE: Schema = Fields(&[METADATA, ("template", POD)]);
const WORKLOAD: Schema = Fields(&[METADATA, ("spec", Fields(&[("template", POD)])), STATUS]);
const CRON_JOB: Schema = Fields(&[METADATA, ("spec", Fields(&[("jobTemplate", WORKLOAD)]))]);
const SERVICE: Schema =
    Fields(&[METADATA, ("spec", Fields(&[("ports", by(&["port", "protocol"]))])), STATUS]);
const SERVICE_ACCOUNT: Schema = Fields(&[METADATA, ("secrets", by(&["name"]))]);
const NODE: Schema = Fields(&[METADATA, ("spec", Fields(&[("podCIDRs", by(&[]))])), STATUS]);
const CSI_NODE: Schema = Fields(&[METADATA, ("spec", Fields(&[("drivers", by(&["name"]))]))]);
const WEBHOOKS: Schema = Fields(&[METADATA, ("webhooks", by(&["name"]))]);

const POD_SPEC: Schema = Fields(&[
    ("containers", CONTAINERS),
    ("initContainers", CONTAINERS),
    ("ephemeralContainers", CONTAINERS),
    ("volumes", by(&["name"])),
    ("imagePullSecrets", by(&["name"])),
    ("hostAliases", by(&["ip"])),
    ("topologySpreadConstraints", by(&["topologyKey", "whenUnsatisfiable"])),
]);
const CONTAINERS: Schema = Merged {
    keys: &["name"],
    item: &Fields(&[
        ("env", by(&["name"])),
        ("ports", by(&["containerPort", "protocol"])),
        ("volumeMounts", by(&["mountPath"])),
        ("volumeDevices", by(&["devicePath"])),
    ]),
};
