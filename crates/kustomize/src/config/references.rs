//! The references that kustomize follows by default. Kinds are written `Kind.version.group`.

use std::sync::LazyLock;

use super::{Reference, pod_spec};
use crate::field_spec::{FieldSpec, Gvk};

const CONFIG_MAP: &str = "ConfigMap.v1";
const SECRET: &str = "Secret.v1";
const SERVICE: &str = "Service.v1";
const SERVICE_ACCOUNT: &str = "ServiceAccount.v1";
const ROLE_BINDING: &str = "RoleBinding..rbac.authorization.k8s.io";
const CLUSTER_ROLE_BINDING: &str = "ClusterRoleBinding..rbac.authorization.k8s.io";

pub(super) static BUILT_IN: LazyLock<Vec<Reference>> = LazyLock::new(|| {
    let mut table = Table(Vec::new());
    table.pods();
    table.access();
    table.network();
    table.storage();
    for target in ["Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"] {
        table.add(target, &["HorizontalPodAutoscaler"], "spec/scaleTargetRef/name");
    }
    table.add(CONFIG_MAP, &["Node"], "spec/configSource/configMap");
    table.0
});

struct Table(Vec<Reference>);

impl Table {
    fn add(&mut self, target: &str, referrers: &[&str], path: &str) {
        self.0.extend(referrers.iter().map(|referrer| Reference {
            target: Gvk::parse(target),
            field: FieldSpec::new(Gvk::parse(referrer), path, false),
        }));
    }

    fn pods(&mut self) {
        let mut add = |target, workload, path: &str| {
            self.add(target, &[workload], &format!("{}/{path}", pod_spec(workload)));
        };
        let controllers = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"];
        for workload in controllers.into_iter().chain(["Pod.v1", "PodTemplate", "ReplicaSet"]) {
            add(CONFIG_MAP, workload, "volumes/configMap/name");
            add(SECRET, workload, "volumes/secret/secretName");
            add(SECRET, workload, "imagePullSecrets/name");
            for (target, key) in [(CONFIG_MAP, "configMap"), (SECRET, "secret")] {
                add(target, workload, &format!("volumes/projected/sources/{key}/name"));
                for list in ["containers", "initContainers"] {
                    add(target, workload, &format!("{list}/env/valueFrom/{key}KeyRef/name"));
                    add(target, workload, &format!("{list}/envFrom/{key}Ref/name"));
                }
            }
        }
        for workload in controllers.into_iter().chain(["Pod", "ReplicationController"]) {
            add(SERVICE_ACCOUNT, workload, "serviceAccountName");
            add("PersistentVolumeClaim.v1", workload, "volumes/persistentVolumeClaim/claimName");
            add("PriorityClass.v1.scheduling.k8s.io", workload, "priorityClassName");
        }
        add(SECRET, "Service.v1.serving.knative.dev", "containers/env/valueFrom/secretKeyRef/name");
    }

    fn access(&mut self) {
        let bindings = [ROLE_BINDING, CLUSTER_ROLE_BINDING];
        self.add("Role..rbac.authorization.k8s.io", &[ROLE_BINDING], "roleRef/name");
        self.add("ClusterRole..rbac.authorization.k8s.io", &bindings, "roleRef/name");
        self.add(SERVICE_ACCOUNT, &bindings, "subjects");
        self.add(SECRET, &["ServiceAccount"], "imagePullSecrets/name");
        self.add(CONFIG_MAP, &["Role", "ClusterRole"], "rules/resourceNames");
        self.add(SECRET, &["Role", "ClusterRole"], "rules/resourceNames");
        self.add("PersistentVolume.v1", &["ClusterRole"], "rules/resourceNames");
        self.add(
            "ValidatingAdmissionPolicy..admissionregistration.k8s.io",
            &["ValidatingAdmissionPolicyBinding..admissionregistration.k8s.io"],
            "spec/policyName",
        );
    }

    fn network(&mut self) {
        for (target, path) in [
            (SERVICE, "spec/rules/http/paths/backend/serviceName"),
            (SERVICE, "spec/rules/http/paths/backend/service/name"),
            (SERVICE, "spec/backend/serviceName"),
            (SERVICE, "spec/defaultBackend/service/name"),
            (SECRET, "spec/tls/secretName"),
        ] {
            self.add(target, &["Ingress"], path);
        }
        for (target, annotation) in [
            (SECRET, r"ingress.kubernetes.io\/auth-secret"),
            (SECRET, r"nginx.ingress.kubernetes.io\/auth-secret"),
            (SECRET, r"nginx.ingress.kubernetes.io\/auth-tls-secret"),
            (CONFIG_MAP, r"nginx.ingress.kubernetes.io\/fastcgi-params-configmap"),
        ] {
            self.add(target, &["Ingress"], &format!("metadata/annotations/{annotation}"));
        }
        self.add(SERVICE, &["StatefulSet..apps"], "spec/serviceName");
        self.add(SERVICE, &["APIService..apiregistration.k8s.io"], "spec/service/name");
        let webhooks = [
            "ValidatingWebhookConfiguration..admissionregistration.k8s.io",
            "MutatingWebhookConfiguration..admissionregistration.k8s.io",
        ];
        self.add(SERVICE, &webhooks, "webhooks/clientConfig/service");
    }

    fn storage(&mut self) {
        let class = "StorageClass.v1.storage.k8s.io";
        self.add(class, &["PersistentVolume", "PersistentVolumeClaim"], "spec/storageClassName");
        self.add(class, &["StatefulSet"], "spec/volumeClaimTemplates/spec/storageClassName");
        self.add("PersistentVolume.v1", &["PersistentVolumeClaim"], "spec/volumeName");
        self.add(SECRET, &["PersistentVolume"], "spec/azureFile/secretName");
        for parameter in ["secretName", "adminSecretName", "userSecretName", "secretRef"] {
            self.add(SECRET, &["StorageClass"], &format!("parameters/{parameter}"));
        }
    }
}
