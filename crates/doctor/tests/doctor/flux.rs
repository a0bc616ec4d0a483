//! Flux's dependencies, sources and releases.

use crate::*;

#[test]
fn a_cycle_of_waits_is_found_without_the_repository() {
    let parent =
        checking("parent", &["flux-system_child_kustomize.toolkit.fluxcd.io_Kustomization"]);
    diagnose(&[&parent, &behind("child", "parent"), &behind("late", "child"), &starting("web")])
        .snapshot(expect![[r#"
            stuck
            error deadlock dependency: Kustomization parent and Kustomization child wait for each other
              Kustomization parent waits for Kustomization flux-system/child
              Kustomization child depends on Kustomization flux-system/parent
            note pending other: Deployment default/web is starting
              Deployment default/web is starting
        "#]]);
}

#[test]
fn a_suspended_unit_is_a_cause_only_if_something_waits_for_it() {
    let paused = unit("base", "suspend: true", "observedGeneration: -1");
    assert_eq!(diagnose(&[&paused]).has(&[]).column("units", "state"), ["suspended", "ready"]);
    let report = diagnose(&[&paused, &behind("apps", "base")]);
    report.has(&["error failing other: Kustomization flux-system/base is suspended"]);
    assert_eq!(
        report.column("findings", "next"),
        ["flux resume kustomization base -n flux-system"]
    );
}

#[test]
fn a_release_out_of_retries_stays_stuck_once_its_cause_is_gone() {
    let timeout = "Helm install failed for release default/db with chart db@1.0.0: timeout waiting for: [Deployment/default/db status: 'InProgress']";
    let stalled = failing("InstallFailed", timeout).replace(
        "conditions: [",
        "conditions: [{type: Stalled, status: 'True', reason: RetriesExceeded, message: 'Failed to install after 1 attempt(s)'}, ",
    );
    let owned =
        "labels: {helm.toolkit.fluxcd.io/name: db, helm.toolkit.fluxcd.io/namespace: default}";
    let release = with_status(&local_release("db", ""), &stalled);
    let report = diagnose(&[&release, &starting("web")]);
    report.has(&["error failing other: HelmRelease default/db is out of retries", "note pending"]);
    assert_eq!(
        report.column("findings", "next")[0],
        "flux reconcile helmrelease db -n default --reset"
    );
    diagnose(&[&release, &with_metadata(&lacking_a_login("db"), owned)]).has(&[
        "error missing secret: HelmRelease db waits for Deployment default/db",
        "error failing",
    ]);
}

#[test]
fn a_source_that_cannot_be_fetched_holds_back_its_readers() {
    let source = object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        "flux-system/team",
        "spec: {secretRef: {name: key}}",
    );
    let reader = unit(
        "team",
        &SOURCE.replace("flux-system", "team"),
        &failing("ArtifactFailed", "Source artifact not found, retrying in 30s"),
    );
    let with =
        |reason, message| diagnose(&[&reader, &with_status(&source, &failing(reason, message))]);
    with(
        "AuthenticationFailed",
        "failed to get secret 'flux-system/key': secrets \"key\" not found",
    )
    .has(&["error missing secret: Kustomization team reads from GitRepository flux-system/team"]);
    with("GitOperationFailed", "authentication required")
        .has(&["error failing other: cannot be fetched"])
        .misses(&["kind Secret"]);
}

#[test]
fn health_check_expressions_decide_what_is_ready() {
    let expression = "wait: true, healthCheckExprs: [{apiVersion: example.com/v1, kind: Widget, current: \"status.phase == 'Up'\"}]";
    let base = checking("base", &["default_w_example.com_Widget"]).replace(WAITS, expression);
    let owned = with_metadata(
        &widget(),
        "labels: {kustomize.toolkit.fluxcd.io/name: base, kustomize.toolkit.fluxcd.io/namespace: flux-system}",
    );
    diagnose(&[&base, &with_status(&owned, "phase: Down")])
        .has(&["note pending other: Widget default/w is not ready"]);
    diagnose(&[&base, &with_status(&owned, "phase: Up")])
        .has(&["note pending other: checking the health"]);
}

#[test]
fn a_suspended_dependency_at_an_old_revision_must_be_resumed() {
    let message = "dependency 'flux-system/base' revision is not up to date";
    let apps = unit("apps", &after("base"), &failing("DependencyNotReady", message));
    let with = |spec, revision| {
        diagnose(&[
            &apps,
            &unit("base", spec, &format!("{READY}, lastAppliedRevision: {revision}")),
        ])
    };
    assert_eq!(
        with("suspend: true", "old")
            .has(&["error failing other: base is suspended"])
            .column("findings", "next"),
        ["flux resume kustomization base -n flux-system"]
    );
    with("suspend: true", "main").has(&["note pending"]);
    with("", "old").has(&["note pending"]);
}

#[test]
fn after_a_rollback_the_failure_itself_is_quoted() {
    let status = failing("RollbackSucceeded", "Helm rollback succeeded").replace(
        "conditions: [",
        "conditions: [{type: Released, status: 'False', reason: UpgradeFailed, message: field is immutable}, ",
    );
    let report = diagnose(&[&with_status(&local_release("db", ""), &status)]);
    assert_eq!(
        report.has(&["error failing"]).column("findings", "symptom"),
        ["field is immutable"]
    );
}

#[test]
fn a_source_controller_that_is_down_is_one_cause_for_all_its_readers() {
    let message = "failed to download archive: GET http://source-controller.default.svc.cluster.local./a.tar.gz: connection refused";
    let refused = failing("ArtifactFailed", message);
    let objects = unit("a", "", &refused)
        + &unit("b", "", &refused)
        + &with_status(&local_release("c", ""), &refused)
        + &down("source-controller", "", "")
        + &pod("source-controller", "", &waiting("Running", "CrashLoopBackOff", ""));
    for service in [String::new(), service("source-controller")] {
        diagnose(&[&objects, &service])
            .has(&["error failing other: source-controller keeps crashing"]);
    }
}
