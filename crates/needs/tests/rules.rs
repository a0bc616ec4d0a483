//! Each rule finds its need, and stays silent on a near miss.
#![cfg(test)]

use std::sync::LazyLock;

use groundup_catalogue::Catalogue;
use groundup_manifest::{Dialect, Object, ObjectId, Origin, parse};
use groundup_model::{Api, Fact, Need, Supply, Unmet};
use groundup_needs::{Inventory, Owner, Platform, answers, default_class, namespace_id};

/// The needs that have evidence, of writing the first object of `yaml` and of all that follows.
fn needs(yaml: &str) -> Vec<Fact> {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::built_in().unwrap());
    let nodes = parse(yaml, &Origin::new("app.yaml", 1), Dialect::Kustomize).unwrap();
    let inventory =
        Inventory::new(&CATALOGUE, Platform::default(), nodes.into_iter().map(Object).collect());
    let owner = Owner {
        unit: None,
        provenance: Supply::Declared.into(),
        on_failure: Unmet::Retries,
        doubt: None,
    };
    let object = &inventory.objects()[0];
    let mut needs: Vec<Need> = inventory.write_needs(object, &owner);
    needs.extend(inventory.aftermath(object, &owner, &[]).into_iter().flat_map(|step| step.needs));
    needs.into_iter().filter(|need| need.link.is_some()).map(|need| need.fact).collect()
}

fn deployment(pod: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web, namespace: default}}, spec: {{template: {{spec: {pod}}}}}}}"
    )
}

fn exists(kind: &str, name: &str) -> Fact {
    Fact::Exists(ObjectId::new("", kind, "default", name))
}

#[test]
fn a_namespace_is_needed_unless_it_is_built_in() {
    let settings = |namespace: &str| {
        needs(&format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a, namespace: {namespace}}}}}"
        ))
    };
    assert_eq!(settings("shop"), [Fact::Exists(namespace_id("shop"))]);
    assert_eq!(settings("kube-system"), []);
}

#[test]
fn a_custom_kind_must_be_served() {
    let api = Api { group: "example.com".into(), version: "v1".into(), kind: "Widget".into() };
    assert_eq!(
        needs("{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}"),
        [Fact::Served(api)]
    );
}

#[test]
fn a_secret_is_needed_unless_it_is_optional() {
    let reading = |reference: &str| {
        needs(&deployment(&format!("{{containers: [{{envFrom: [{{secretRef: {reference}}}]}}]}}")))
    };
    assert_eq!(reading("{name: login}"), [exists("Secret", "login")]);
    assert_eq!(reading("{name: login, optional: true}"), []);
}

#[test]
fn a_service_account_is_needed_unless_it_is_the_default() {
    assert_eq!(needs(&deployment("{serviceAccountName: web}")), [exists("ServiceAccount", "web")]);
    assert_eq!(needs(&deployment("{serviceAccountName: default}")), []);
}

#[test]
fn a_claim_without_a_class_needs_the_default_one() {
    let claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: default}}";
    assert_eq!(needs(claim), [default_class()]);
}

#[test]
fn a_webhook_needs_its_backend_unless_it_fails_open() {
    let guarded = |policy: &str| {
        needs(&format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a, namespace: default}}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {{name: guard}}
webhooks:
  - failurePolicy: {policy}
    clientConfig: {{service: {{namespace: default, name: guard}}}}
    rules: [{{apiGroups: [''], resources: [configmaps], operations: [CREATE]}}]
"
        ))
    };
    assert_eq!(guarded("Fail"), [answers(ObjectId::new("", "Service", "default", "guard"))]);
    assert_eq!(guarded("Ignore"), []);
}
