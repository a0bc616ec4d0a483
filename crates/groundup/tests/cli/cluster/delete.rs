//! Taking down.

use super::*;

#[test]
fn a_controller_outlasts_its_finalizers_and_data_stays_unless_purged() {
    let finalized =
        own_widget("w", "").replace("metadata: {", "metadata: {finalizers: [example.com/sweep], ");
    let site = Site::new(
        "take-down",
        &[
            &finalized,
            &widget_kind(),
            &app("operator", "", ""),
            &config_map("NS/settings", ""),
            &app("web", &mounting("data"), ""),
            &claim("data", "NS"),
            &class("NS", "Immediate"),
        ],
    );
    site.run("apply --yes").ends(0, &[]);
    site.run("delete --dry-run").ends(0, &["5 deleted (dry run"]);
    site.run("delete --yes --timeout=2s")
        .ends(1, &["timed out", "its finalizers are not done: example.com/sweep"]);

    let mut run = Running::start(site.command("delete --yes"));
    run.until("its finalizers are not done");
    assert!(site.has("deployment/operator") && site.has("configmap/settings"));
    site.patch("widgets.NS.example.com/w", "metadata: {finalizers: null}");
    run.finish().ends(0, &["5 deleted", "kept (see --purge)"]);
    let left = || {
        ["deployment/operator", "pvc/data", "crd/widgets.NS.example.com", "namespace/NS"]
            .map(|it| site.has(it))
    };
    assert_eq!(left(), [false, true, true, true]);

    site.run("delete --yes --purge=crds,volumes").ends(0, &["2 deleted, 5 absent"]);
    assert_eq!(left(), [false, false, false, true]);
    site.run("delete --yes --purge").ends(0, &["1 deleted, 7 absent"]);
    assert_eq!((left(), site.state()), ([false; 4], Vec::new()));
}

#[test]
fn an_object_that_is_still_going_is_applied_once_it_has_gone() {
    let site = Site::new("dying", &[&config_map("NS/settings", "")]);
    site.run("apply --yes").ends(0, &[]);
    site.patch("configmap/settings", "metadata: {finalizers: [example.com/sweep]}");
    site.kubectl("delete configmap/settings --wait=false", "");
    let mut run = Running::start(site.command("apply --yes"));
    run.until("still being deleted");
    site.patch("configmap/settings", "metadata: {finalizers: null}");
    run.finish().ends(0, &["created    ConfigMap"]);
}

#[test]
fn a_namespace_stays_for_the_sake_of_its_claims() {
    let site = Site::new("claimed", &[&claim("data", "absent")]);
    site.run("apply --yes --no-wait").ends(0, &[]);
    site.run("delete --yes --purge=namespaces").ends(
        0,
        &["kept: Namespace claimed, since it would take PersistentVolumeClaim claimed/data with it"],
    );
    assert_eq!(site.get("namespace/NS")["status"]["phase"], "Active");
    site.run("delete --yes --purge=namespaces,volumes").ends(0, &["2 deleted"]);
}

#[test]
fn an_object_is_deleted_though_its_version_is_no_longer_served() {
    let budget = object("policy/v1", "PodDisruptionBudget", "NS/budget", "spec: {minAvailable: 1}");
    let site = Site::new("outdated", &[&budget, &app("web", "", "")]);
    site.run("apply --yes --no-wait").ends(0, &[]);
    site.edit("all.yaml", "policy/v1", "policy/v1beta1");
    site.edit("all.yaml", "apps/v1", "extensions/v1beta1");
    site.run("delete --yes").ends(0, &["2 deleted"]).never_says(&["never wrote"]);
    assert!(!site.has("poddisruptionbudget/budget") && !site.has("deployment/web"));
    site.run("delete --yes").ends(0, &["2 absent"]);
}

#[test]
fn deleting_what_someone_else_wrote_is_told() {
    let settings = config_map("NS/settings", "a: b");
    let site = Site::new("foreign-delete", &[&settings]);
    site.given(&[&namespace("NS"), &settings]);
    for arguments in ["delete --dry-run", "delete --yes"] {
        site.run(arguments)
            .ends(0, &["/settings, which groundup never wrote; `someone` did", "1 deleted"]);
    }
}
