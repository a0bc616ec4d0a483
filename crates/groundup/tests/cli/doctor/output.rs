//! What is printed, and what never is.

use super::*;

#[test]
fn one_cause_stands_for_all_that_it_holds_back() {
    let base = checking("base", &["default_db_apps_Deployment"]);
    let objects = [&*base, &lacking_a_login("db"), &behind("apps", "base"), &behind("web", "apps")];
    let report = diagnose(&objects);
    report.has(&["error missing secret: Deployment default/db needs Secret default/login, which does not exist"]);
    assert_eq!((&report.0["schema"], &report.0["verdict"]), (&1.into(), &"stuck".into()));
    assert_eq!(report.column("units", "state"), ["stuck", "stuck", "ready", "stuck"]);
    assert_eq!(report.list("findings")[0]["blocks"].as_array().unwrap().len(), 2);
    doctor(&Repository::of(&[]), &[], &objects).ends(
        1,
        &["  1. Kustomization base waits for Deployment default/db
  2. Deployment default/db reads Secret default/login
  3. Secret default/login does not exist
  = the cluster says: CreateContainerConfigError: secret \"login\" not found
  = holds back 3 units (apps, base, web) and 1 object (db)
  = stuck for good: nothing has brought it, and nothing is under way that could change that
  = next: kubectl get secret -n default
"],
    );
}

#[test]
fn a_name_is_quoted_for_the_shell() {
    let odd = unit("a b;c", "path: ./odd", &failing("BuildFailed", "no"));
    assert_eq!(
        diagnose(&[&odd]).column("findings", "next"),
        ["kubectl describe 'kustomization.kustomize.toolkit.fluxcd.io/a b;c' -n flux-system"]
    );
}

#[test]
fn no_value_of_a_secret_is_printed() {
    let variables = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";
    let repository = Repository::with(&[
        &format!("#- cluster/vars.yaml\n{}", secret("flux-system/vars", "TOKEN: hunter22")),
        &layer("apps", variables, &[&config_map("default/c-${TOKEN}", "")]),
    ]);
    let vars = with_metadata(
        &secret("flux-system/vars", "TOKEN: hunter22"),
        "annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter22}",
    );
    let apps = unit(
        "apps",
        variables,
        &failing("ReconciliationFailed", "ConfigMap/default/c-hunter22 dry-run failed (Forbidden)"),
    );
    for format in ["--format=text", "--format=json"] {
        doctor(
            &repository,
            &[".", "--verbose", format],
            &[&vars, &apps, &config_map("default/other", "")],
        )
        .ends(1, &["c-${TOKEN} dry-run failed"])
        .never_says(&["hunter22"]);
    }
}

#[test]
fn a_value_that_the_server_quotes_from_a_secret_is_cut_off() {
    let message = "Secret/default/login dry-run failed: failed to create typed patch object (default/login; /v1, Kind=Secret): \
        .stringData.pin: expected string, got &value.valueUnstructured{Value:902817}";
    doctor(
        &Repository::of(&[]),
        &[],
        &[&unit("apps", "", &failing("ReconciliationFailed", message))],
    )
    .ends(1, &["stuck[invalid]", ".stringData.pin: expected string"])
    .never_says(&["902817"]);
}

#[test]
fn a_respelled_value_of_a_secret_is_not_printed() {
    let variables = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";
    let repository = Repository::with(&[
        &format!("#- cluster/vars.yaml\n{}", secret("flux-system/vars", r#"TOKEN: 'hunter"2'"#)),
        &layer("apps", variables, &[&config_map("default/c", "a: '${TOKEN}'")]),
    ]);
    let refused = failing("ReconciliationFailed", r#"denied: "hunter\"2" and aHVudGVyIjI="#);
    doctor(&repository, &["."], &[&unit("apps", variables, &refused)])
        .ends(1, &[r#"denied: "${TOKEN}" and ${TOKEN}"#]);
}

#[test]
fn victims_of_one_name_are_told_apart() {
    let parent = checking("db", &["default_db_helm.toolkit.fluxcd.io_HelmRelease"]);
    let refused = failing("InstallFailed", "namespaces \"shop\" not found");
    doctor(&Repository::of(&[]), &[], &[&parent, &with_status(&local_release("db", ""), &refused)])
        .ends(1, &["2 units (HelmRelease default/db, Kustomization flux-system/db)"]);
}

#[test]
fn units_that_are_all_ready_are_not_said_to_fail_to_come_up() {
    doctor(&Repository::of(&[]), &[], &[&lacking_a_login("db")])
        .ends(1, &["that its units do not show (1 of 1 unit ready"]);
}
