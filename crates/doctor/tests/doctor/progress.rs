//! Working or stuck.

use crate::*;

#[test]
fn what_is_absent_may_still_come_while_something_is_under_way() {
    let report = diagnose(&[&lacking_a_login("db"), &starting("operator")]);
    report.snapshot(expect![[r#"
        working
        note missing secret: Deployment default/db needs Secret default/login, which does not exist
          Deployment default/db reads Secret default/login
          Secret default/login does not exist
        note pending other: Deployment default/operator is starting
          Deployment default/operator is starting
        unseen kind Secret: not in saved.yaml
    "#]]);
    assert_eq!(report.0["verdict"], "working");
}

#[test]
fn what_has_not_moved_for_long_is_not_under_way() {
    let since = |time: &str| {
        let pod = with_metadata(
            &pod("web", "", "phase: Running"),
            &format!("creationTimestamp: '2026-01-01T{time}:00Z'"),
        );
        let probe = event("Pod/default/web-x1", "Warning", "Unhealthy", "Readiness probe failed");
        diagnose(&[&down("web", "", ""), &pod, &probe])
    };
    since("11:55").has(&["note pending"]);
    let report = since("10:00");
    report.has(&["error failing"]);
    assert!(report.column("findings", "why")[0].starts_with("it has not moved for 2h"));
    assert_eq!(report.column("findings", "symptom"), ["Unhealthy: Readiness probe failed"]);
}

#[test]
fn an_error_that_has_been_mended_only_waits_for_a_retry() {
    let refused = failing(
        "ReconciliationFailed",
        "ConfigMap/shop/c not found: namespaces \"shop\" not found",
    );
    let apps = unit("apps", "", &refused);
    diagnose(&[&apps]).has(&["error missing namespace"]);
    let report = diagnose(&[&apps, &namespace("shop")]);
    report.has(&["note pending other: waits for its next attempt"]);
    assert_eq!(
        report.column("findings", "next"),
        ["flux reconcile kustomization apps -n flux-system"]
    );
    diagnose(&[&lacking_a_login("db"), &secret("default/login", "")]).has(&["note pending"]);
}

#[test]
fn a_failure_is_not_forgotten_during_the_next_attempt() {
    let again =
        unit("apps", "", "conditions: [{type: Ready, status: Unknown, reason: Progressing}]");
    diagnose(&[&again]).has(&["note pending other: is being applied"]);
    let message = "Widget/default/w dry-run failed: no matches for kind \"Widget\" in version \"example.com/v1\"";
    let warning =
        event("Kustomization/flux-system/apps", "Warning", "ReconciliationFailed", message);
    diagnose(&[&again, &warning])
        .has(&["error missing crd: kind Widget (example.com/v1), which is not served"]);
    diagnose(&[&again, &warning, &widgets()]).has(&["note pending other: next attempt"]);
}

#[test]
fn applying_the_same_revision_again_is_no_progress() {
    let again = |attempted: &str| {
        let status = format!(
            "conditions: [{{type: Ready, status: Unknown}}], lastAppliedRevision: a, lastAttemptedRevision: {attempted}"
        );
        diagnose(&[&unit("other", "", &status), &lacking_a_login("db")])
    };
    again("a").has(&["error missing secret"]);
    again("b").has(&["note missing secret", "note pending"]);
}

#[test]
fn a_unit_that_does_not_build_is_stuck_whatever_else_moves() {
    let broken =
        unit("apps", "", &failing("BuildFailed", "kustomize build failed: accumulating resources"));
    diagnose(&[&broken, &starting("web")])
        .has(&["error invalid other: does not build", "note pending"]);
}

#[test]
fn a_wait_that_can_never_pass_is_not_called_under_way() {
    let paused = down("web", "", "").replace("spec: {selector", "spec: {paused: true, selector");
    assert_eq!(
        diagnose(&[&paused]).has(&["error failing"]).column("findings", "next"),
        ["kubectl rollout resume deployment/web -n default"]
    );
    let check = "healthChecks: [{apiVersion: v1, kind: Namespace, name: shop, namespace: default}]";
    let timeout = "health check failed after 30s: timeout waiting for: [Namespace/default/shop status: 'Unknown']";
    diagnose(&[&unit("apps", check, &failing("HealthCheckFailed", timeout)), &namespace("shop")])
        .has(&["error invalid other: wrong namespace"]);
}

#[test]
fn a_job_that_has_been_cleared_away_is_not_waited_for() {
    let other = with_status(
        &object("batch/v1", "Job", "default/other", ""),
        "conditions: [{type: Complete, status: 'True'}]",
    );
    diagnose(&[&checking("base", &["default_migrate_batch_Job"]), &other])
        .has(&["note pending other: checking the health"]);
}

#[test]
fn a_unit_in_progress_well_past_its_timeout_stands_still() {
    let running =
        "conditions: [{type: Ready, status: Unknown, lastTransitionTime: '2026-01-01T09:00:00Z'}]";
    let now = event("Pod/default/other", "Normal", "Pulled", "");
    let beside_a_fault = |unit: &str| diagnose(&[unit, &lacking_a_login("db"), &now]);
    for still in
        [unit("apps", "interval: 10m", running), with_status(&local_release("app", ""), running)]
    {
        beside_a_fault(&still).has(&["error missing secret", "error failing other: is being"]);
    }
    beside_a_fault(&unit("apps", "timeout: 4h0m0s", running))
        .has(&["note missing", "note pending"]);
}
