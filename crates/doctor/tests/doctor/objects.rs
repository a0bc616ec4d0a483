//! Webhooks, operators' resources and namespaces.

use crate::*;

#[test]
fn a_refused_write_is_traced_to_the_pod_behind_the_webhook() {
    let message = "ConfigMap/default/c dry-run failed (InternalError): Internal error occurred: failed calling webhook \"guard.example.com\": \
        failed to call webhook: Post \"https://guard.default.svc:443/?timeout=10s\": no endpoints available for service \"guard\"";
    let crashing = pod("guard", "", &waiting("Running", "CrashLoopBackOff", "back-off 5m0s"));
    let report = diagnose(&[
        &unit("apps", "", &failing("ReconciliationFailed", message)),
        &service("guard"),
        &down("guard", "", ""),
        &crashing,
    ]);
    report.snapshot(expect![[r#"
        stuck
        error failing other: Deployment default/guard keeps crashing in container app
          Kustomization apps must pass a webhook that is served by Service default/guard
          Service default/guard is served by Deployment default/guard
          Deployment default/guard keeps crashing in container app
    "#]]);
    assert_eq!(
        report.column("findings", "next"),
        ["kubectl logs pod/guard-x1 -c app -n default --previous"]
    );
}

#[test]
fn an_absent_secret_is_traced_to_the_resource_that_makes_it() {
    let maker = object(
        "external-secrets.io/v1",
        "ExternalSecret",
        "default/login",
        "spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}, dataFrom: [{extract: {key: db}}]}",
    );
    let store = object("external-secrets.io/v1", "ClusterSecretStore", "vault", "spec: {}");
    let maker = with_status(
        &maker,
        &failing("SecretSyncedError", "could not get secret data from provider"),
    );
    let report = diagnose(&[
        &lacking_a_login("db"),
        &maker,
        &with_status(&store, &failing("InvalidProviderConfig", "permission denied")),
    ]);
    report
        .has(&["note pending other: Secret default/login comes from ExternalSecret default/login"]);
    assert_eq!(report.column("findings", "message"), ["ClusterSecretStore vault is not ready"]);
}

#[test]
fn a_webhook_that_refuses_its_own_pods_is_a_deadlock() {
    let refusal = "{type: ReplicaFailure, status: 'True', message: 'failed calling webhook \"guard.example.com\": could not get REST client'}";
    let server = with_status(
        &deployment("guard", "", ""),
        &format!("observedGeneration: 1, conditions: [{refusal}]"),
    );
    let slice = object("discovery.k8s.io/v1", "EndpointSlice", "default/guard-x1", "");
    diagnose(&[&server, &service("guard"), &slice, &guard("default/guard", "pods", "")])
        .has(&["error deadlock webhook: each pod of Deployment default/guard must pass"]);
}

#[test]
fn a_write_into_a_dying_namespace_is_traced_to_its_finalizers() {
    let message = "configmaps \"c\" is forbidden: unable to create new content in namespace old because it is being terminated";
    let apps = unit("apps", "", &failing("ReconciliationFailed", message));
    let dying = with_status(
        &with_metadata(&namespace("old"), "deletionTimestamp: '2026-01-01T09:00:00Z'"),
        "conditions: [{type: NamespaceFinalizersRemaining, status: 'True', message: 'remaining: longhorn.io'}]",
    );
    let report = diagnose(&[&apps, &dying, &event("Pod/default/other", "Normal", "Pulled", "")]);
    report.has(&["error failing other: Kustomization apps puts an object into Namespace old"]);
    assert_eq!(report.column("findings", "symptom"), ["remaining: longhorn.io"]);
    diagnose(&[&apps, &namespace("old")]).has(&["note pending other: next attempt"]);
}
