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
    site.run("delete --yes --timeout=5s")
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
fn what_this_plan_never_wrote_stays_unless_a_flag_says_otherwise() {
    let objects =
        config_map("NS/settings", "a: b") + &object("v1", "ServiceAccount", "NS/bare", "");
    let site = Site::new("foreign-delete", &[&objects]);
    site.given(&[&namespace("NS"), &objects]);
    let named = "/settings, since this plan never wrote it, and `someone` did";
    site.run("delete").ends(2, &[named, "no terminal to ask on"]);
    site.run("delete --yes --purge").ends(0, &[named, "nothing to do"]);
    site.run("delete --delete-foreign")
        .ends(2, &["/settings, though this plan never wrote it, and `someone` did"]);
    site.run("delete --yes --delete-foreign").ends(0, &["2 deleted"]);
}

#[test]
fn a_guard_on_the_manifest_or_the_live_object_keeps_it_and_its_namespace() {
    let site = Site::new(
        "guards",
        &[&config_map("NS/live", ""), &config_map("NS/written", ""), &config_map("NS/free", "")],
    );
    site.run("apply --yes").ends(0, &[]);
    site.kubectl("label configmap/live kustomize.toolkit.fluxcd.io/prune=disabled", "");
    site.edit("all.yaml", "name: 'written'", "annotations: {argocd.argoproj.io/sync-options: 'Replace=true, Delete=false'}, name: written");
    site.run("delete --yes --purge --delete-foreign")
        .ends(0, &["prune: disabled`", "Delete=false`", "kept: Namespace guards", "1 deleted"]);
    site.repository.write("all.yaml", &namespace("guards"));
    site.run("delete --yes --purge").ends(0, &["it would take ConfigMap guards/live with it"]);
}

#[test]
fn an_object_that_is_replaced_before_its_deletion_stays() {
    let site = Site::new("swapped", &[&config_map("NS/settings", "a: b")]);
    site.run("apply --yes").ends(0, &[]);
    let (arrived, arrival) = std::sync::mpsc::channel();
    let swapped = std::sync::Arc::new(std::sync::OnceLock::new());
    let is_swapped = std::sync::Arc::clone(&swapped);
    let proxy = site.proxy(move |request| {
        if request.starts_with("DELETE") && request.contains("/settings") {
            _ = arrived.send(());
            is_swapped.wait();
        }
        Treatment::Forward
    });
    let run = Running::start(site.through(&proxy.kubeconfig(), "delete --yes"));
    arrival.recv().unwrap();
    site.kubectl("delete configmap/settings", "");
    site.given(&[&config_map("NS/settings", "a: b")]);
    swapped.set(()).unwrap();
    run.finish().ends(1, &["UID"]);
    assert!(site.has("configmap/settings"));
}

#[test]
fn what_would_take_a_live_claim_with_it_stays() {
    let site =
        Site::new("cascade", &[&config_map("NS/anchor", ""), &widget_kind(), &own_widget("w", "")]);
    site.run("apply --yes").ends(0, &[]);
    let owned_by = |what: &str, object: &str| {
        let owner = site.get(what);
        let (version, kind, metadata) = (&owner["apiVersion"], &owner["kind"], &owner["metadata"]);
        let reference = format!(
            "apiVersion: {version}, kind: {kind}, name: {}, uid: {}",
            metadata["name"], metadata["uid"]
        );
        site.given(&[&marked(&format!("ownerReferences: [{{{reference}}}]"), object)]);
    };
    owned_by("configmap/anchor", &secret("NS/between", ""));
    owned_by("secret/between", &claim("far", "absent"));
    owned_by("widgets.NS.example.com/w", &claim("near", "absent"));
    site.run("delete --yes --purge=namespaces,crds").ends(
        0,
        &[
            "ConfigMap cascade/anchor, since it would take PersistentVolumeClaim cascade/far",
            "Widget cascade/w, since it would take PersistentVolumeClaim cascade/near",
            "kept: CustomResourceDefinition",
            "kept: Namespace",
            "nothing to do",
        ],
    );
    site.run("delete --yes --purge=volumes").ends(0, &["2 deleted"]);
}

#[test]
fn a_resource_with_data_keeps_its_operator_in_this_plan_or_another() {
    let entry = "#- groundup.toml\ncatalogue = ['own.yaml']\n#- own.yaml\n{format: 1, upstream: test, holdsData: [{group: NS.example.com, kinds: [Widget], when: spec.size}]}";
    let operator = [
        widget_kind(),
        app("widget-operator", "serviceAccountName: operator", ""),
        object("v1", "ServiceAccount", "NS/operator", ""),
        namespace("NS"),
    ];
    let resources = [
        own_widget("full", "spec: {size: 1, login: login}"),
        own_widget("empty", ""),
        secret("NS/login", "a: b"),
        config_map("NS/other", ""),
    ];
    let site = Site::of(
        "operated",
        &[
            entry,
            "#- operator/all.yaml",
            &operator.concat(),
            "#- resources.yaml",
            &resources.concat(),
        ],
    );
    site.run("apply --yes --no-wait").ends(0, &[]);
    site.run("delete --yes --purge=crds")
        .ends(0, &["Widget operated/full, since it holds data", "2 deleted"]);
    assert!(
        ["deployment/widget-operator", "serviceaccount/operator", "secret/login"]
            .iter()
            .all(|what| site.has(what))
    );
    site.run("delete --entry=operator --yes --purge=crds")
        .ends(0, &["Widget operated/full stays and needs them", "nothing to do"]);
    site.run("delete --yes --purge=volumes").ends(0, &["4 deleted"]);
}

#[test]
fn a_step_that_names_a_claim_deletes_it_and_no_other_step_takes_data() {
    let policy = format!(
        "spec: {{persistentVolumeClaimRetentionPolicy: {{whenDeleted: Delete}}, volumeClaimTemplates: [{{metadata: {{name: data}}, {}}}], selector",
        claim_spec("absent")
    );
    let store =
        workload("StatefulSet", "NS/store", "", "image: app").replace("spec: {selector", &policy);
    let init = steps(&["apply space", "apply store", "apply claim"]);
    let delete = steps(&["delete store", "delete claim", "delete theirs", "delete space"]);
    let theirs = config_map("NS/theirs", "a: b");
    let site = Site::of(
        "stepwise",
        &[
            &plan_of(&format!("init = {init}, delete = {delete}")),
            "#- space.yaml",
            &namespace("NS"),
            "#- store.yaml",
            &store,
            "#- claim.yaml",
            &claim("named", "absent"),
            "#- theirs.yaml",
            &theirs,
        ],
    );
    site.run("apply --yes").ends(0, &[]);
    site.given(&[&theirs]);
    site.run("run delete --yes").ends(
        0,
        &[
            "its volume claims would go with it",
            "never wrote it",
            "deleted    PersistentVolumeClaim",
        ],
    );
    assert!(site.has("statefulset/store") && site.has("configmap/theirs"));
    assert_eq!(site.get("namespace/NS")["status"]["phase"], "Active");
    site.run("run delete --yes --purge=volumes --delete-foreign").ends(0, &["3 deleted"]);
}
