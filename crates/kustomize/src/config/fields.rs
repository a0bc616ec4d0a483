//! The fields that kustomize transforms by default. Kinds are written `Kind.version.group`.

use std::sync::LazyLock;

use super::Purpose::{self, *};
use super::pod_spec;
use crate::field_spec::{FieldSpec, Gvk};

const ANY: &[&str] = &[""];
const CREATE: bool = true;
const EXISTING: bool = false;

pub(super) static BUILT_IN: LazyLock<Vec<(Purpose, FieldSpec)>> = LazyLock::new(|| {
    let mut table = Table(Vec::new());
    table.names();
    table.metadata(Annotations, "annotations", "StatefulSet");
    for purpose in [TemplateLabels, CommonLabels] {
        table.metadata(purpose, "labels", "StatefulSet..apps");
        let claims = "spec/volumeClaimTemplates[]/metadata/labels";
        table.add(purpose, &["StatefulSet..apps"], claims, CREATE);
    }
    table.selectors();
    table.workloads();
    table.vars();
    table.0
});

struct Table(Vec<(Purpose, FieldSpec)>);

impl Table {
    fn add(&mut self, purpose: Purpose, kinds: &[&str], path: &str, create: bool) {
        let spec = |kind: &&str| (purpose, FieldSpec::new(Gvk::parse(kind), path, create));
        self.0.extend(kinds.iter().map(spec));
    }

    fn names(&mut self) {
        self.add(Prefix, ANY, "metadata/name", EXISTING);
        self.add(Suffix, ANY, "metadata/name", EXISTING);
        self.add(Namespace, &["Namespace"], "metadata/name", CREATE);
        let api_service = "APIService..apiregistration.k8s.io";
        self.add(Namespace, &[api_service], "spec/service/namespace", CREATE);
        let definition = "CustomResourceDefinition..apiextensions.k8s.io";
        let webhook = "spec/conversion/webhook/clientConfig/service/namespace";
        self.add(Namespace, &[definition], webhook, EXISTING);
    }

    /// The labels or annotations of an object and of its templates.
    fn metadata(&mut self, purpose: Purpose, field: &str, stateful_set: &str) {
        let controllers = ["Deployment", "ReplicaSet", "DaemonSet", stateful_set];
        for (kinds, holder) in [
            (ANY, ""),
            (&controllers, "spec/template"),
            (&["ReplicationController.v1", "Job..batch"], "spec/template"),
            (&["CronJob..batch"], "spec/jobTemplate"),
            (&["CronJob..batch"], "spec/jobTemplate/spec/template"),
        ] {
            self.add(purpose, kinds, &format!("{holder}/metadata/{field}"), CREATE);
        }
    }

    fn selectors(&mut self) {
        let controllers = ["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet..apps"];
        self.add(CommonLabels, &controllers, "spec/selector/matchLabels", CREATE);
        self.add(
            CommonLabels,
            &["Service.v1", "ReplicationController.v1"],
            "spec/selector",
            CREATE,
        );

        let mut existing = |kinds: &[&str], selector: &str| {
            self.add(CommonLabels, kinds, &format!("spec/{selector}/matchLabels"), EXISTING);
        };
        existing(&["Job..batch", "PodDisruptionBudget..policy"], "selector");
        existing(&["CronJob..batch"], "jobTemplate/spec/selector");
        for selector in ["podSelector", "ingress/from/podSelector", "egress/to/podSelector"] {
            existing(&["NetworkPolicy..networking.k8s.io"], selector);
        }
        let scheduled = ["Deployment..apps", "StatefulSet..apps"];
        existing(&scheduled, "template/spec/topologySpreadConstraints/labelSelector");
        for affinity in ["podAffinity", "podAntiAffinity"] {
            for term in [
                "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
                "requiredDuringSchedulingIgnoredDuringExecution",
            ] {
                let selector = format!("template/spec/affinity/{affinity}/{term}/labelSelector");
                existing(&scheduled, &selector);
            }
        }
    }

    fn workloads(&mut self) {
        let scaled = ["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"];
        self.add(Replicas, &scaled, "spec/replicas", CREATE);
        for pod in ["spec", "spec/template/spec"] {
            for image in
                ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"]
            {
                self.add(Images, ANY, &format!("{pod}/{image}"), CREATE);
            }
        }
    }

    fn vars(&mut self) {
        let mut add = |kind: &str, path: &str| self.add(Vars, &[kind], path, EXISTING);
        for kind in
            ["Pod", "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "CronJob"]
        {
            let pod = pod_spec(kind);
            for list in ["containers", "initContainers"] {
                for field in ["args", "command", "env/value", "volumeMounts/mountPath"] {
                    add(kind, &format!("{pod}/{list}/{field}"));
                }
            }
            if !matches!(kind, "StatefulSet" | "CronJob") {
                add(kind, &format!("{pod}/volumes/nfs/server"));
            }
        }
        add("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server");
        add("CronJob", "spec/jobTemplate/spec/template/volumes/nfs/server");
        add("PersistentVolume", "spec/nfs/server");
        add("Deployment", "spec/template/metadata/annotations");
        add("Ingress", "spec/rules/host");
        add("Ingress", "spec/tls/hosts");
        add("Ingress", "spec/tls/secretName");
        add("Service", "spec/ports/port");
        add("Service", "spec/ports/targetPort");
        add("", "metadata/labels");
        add("", "metadata/annotations");
    }
}
