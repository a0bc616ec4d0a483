//! What the repository adds.

use crate::*;

/// `base` waits for a pod that needs the Secret of `keys`, whose spec is given.
fn with_keys(spec: &str) -> Repository {
    Repository::with(&[
        &layer("base", WAITS, &[&deployment("db", "", &reads("login"))]),
        &layer("keys", spec, &[&secret("default/login", "password: hunter22")]),
        &layer("slow", WAITS, &[&deployment("slow", "", "")]),
    ])
}

#[test]
fn with_the_repository_a_deadlock_is_the_finding_of_check() {
    let repository = with_keys(&after("base"));
    let base = checking("base", &["default_db_apps_Deployment"]);
    let objects = [
        &*base,
        &lacking_a_login("db"),
        &behind("keys", "base"),
        &unit("slow", "", READY),
        &secret("default/other", ""),
    ];
    let (report, checked) = (compare(&repository, &objects), repository.check());
    report.has(&["error deadlock secret"]);
    for field in ["class", "need", "message", "chain", "units", "help"] {
        assert_eq!(report.list("findings")[0][field], checked.list("findings")[0][field]);
    }
    assert_eq!(
        report.column("findings", "symptom"),
        ["CreateContainerConfigError: secret \"login\" not found"]
    );
    assert_eq!(
        report.column("unapplied", "id"),
        ["Secret/default/login", "Deployment/default/slow"]
    );
    assert_eq!(report.column("unapplied", "file")[0], "keys/all.yaml");
}

#[test]
fn a_deadlock_lies_ahead_until_someone_breaks_it_by_hand() {
    let repository = with_keys(&after("base"));
    let objects = unit("base", WAITS, "observedGeneration: -1")
        + &behind("keys", "base")
        + &unit("slow", "", READY);
    let report = compare(&repository, &[&objects]);
    report.snapshot(expect![[r#"
        stuck
        error deadlock secret: Kustomization base needs Secret default/login from Kustomization keys, which comes after it
          Kustomization base waits for Deployment default/db (cluster/base.yaml:2)
          Deployment default/db reads Secret default/login (base/all.yaml:2)
          Secret default/login is applied by Kustomization keys (keys/all.yaml:2)
          Kustomization keys depends on Kustomization flux-system/base (cluster/keys.yaml:2)
    "#]]);
    compare(&repository, &[&objects, &secret("default/login", "")]).snapshot(expect![[r#"
        working
        note pending other: Kustomization flux-system/base has not been seen by its controller
          Kustomization keys depends on Kustomization flux-system/base (cluster/keys.yaml:2)
          Kustomization flux-system/base has not been seen by its controller (cluster/base.yaml:2)
    "#]]);
}

#[test]
fn what_is_absent_is_traced_to_the_unit_that_has_not_applied_it() {
    let (base, slow) = (
        checking("base", &["default_db_apps_Deployment"]),
        checking("slow", &["default_slow_apps_Deployment"]),
    );
    let objects =
        [&*base, &lacking_a_login("db"), &behind("keys", "slow"), &slow, &starting("slow")];
    let report = compare(&with_keys(&after("slow")), &objects);
    report.has(&["note pending other: Deployment default/slow is starting slow/all.yaml:2"]);
    assert_eq!(report.list("findings")[0]["blocks"].as_array().unwrap().len(), 2);
}
