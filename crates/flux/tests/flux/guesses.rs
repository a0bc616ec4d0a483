//! Clusters that nothing declares.

use crate::*;

const FLEET: &str = "sourceRef: {kind: GitRepository, name: fleet}";

fn app_in(folder: &str, spec: &str) -> String {
    format!("#- {folder}/app.yaml\n{}", kustomization("app", spec))
}

#[test]
fn a_folder_beside_a_cluster_is_checked_though_it_has_no_root() {
    for parent in ["clusters", "sites"] {
        let [staging, prod] = ["staging", "prod"].map(|name| format!("{parent}/{name}"));
        let files = [app_in(&staging, ""), app_in(&prod, &after("nowhere"))];
        let report =
            Repository::of(&[&SYNC.replace("cluster", &staging), &files.join("\n"), APP]).check();
        report.has(&["error missing dependency: nowhere"]);
        assert_eq!(report.column("clusters", "name"), [prod, staging]);
    }
}

#[test]
fn a_base_or_a_template_beside_the_clusters_is_none() {
    let base =
        app_in("clusters/base", "") + "#- clusters/base/kustomization.yaml\nresources: [app.yaml]";
    let overlay = "#- clusters/prod/kustomization.yaml\nresources: [../base]";
    let template = app_in("clusters/_template", "");
    assert_eq!(clusters(&[&base, overlay, &template, APP]), ["clusters/prod"]);
    assert_eq!(clusters(&[&template, APP]), ["clusters/_template"]);
}

#[test]
fn a_folder_that_groups_clusters_gives_way_to_them() {
    let [dev, prod] = ["dev", "prod"].map(|name| app_in(&format!("clusters/aws/{name}"), ""));
    assert_eq!(clusters(&[&dev, &prod, APP]), ["clusters/aws/dev", "clusters/aws/prod"]);
    let [test, old] = ["test", "old"].map(|name| app_in(&format!("clusters/aws/{name}"), ""));
    assert_eq!(clusters(&[&prod, &test, &old, APP]), ["clusters/aws/prod", "clusters/aws/test"]);
}

#[test]
fn files_that_are_alternatives_are_a_cluster_each() {
    let root = |name: &str| {
        format!(
            "#- start/{name}.yaml\n{}#- {name}/all.yaml",
            kustomization("root", &format!("path: ./{name}"))
        )
    };
    assert_eq!(clusters(&[&root("east"), &root("west")]), ["east", "west"]);
}

#[test]
fn folders_that_wait_for_one_another_are_one_cluster() {
    let first = format!("#- units/first/ks.yaml\n{}#- first/all.yaml", kustomization("first", ""));
    assert_eq!(clusters(&[&first, &app_in("units/app", &after("first")), APP]), ["units"]);
}

#[test]
fn a_guess_that_builds_into_nonsense_is_refused_and_named() {
    let repository =
        Repository::of(&[&app_in("clusters/a", ""), "#- clusters/a/notes.yaml\na: b", APP]);
    repository
        .input()
        .is_refused("`clusters/a`. Name the folder that Flux starts from with --entry");
    repository.input().entry("clusters/a").check().has(&["error invalid other: no `kind`"]);
}

#[test]
fn the_defect_of_a_guess_is_an_error_only_once_the_user_names_it() {
    let listed = "#- clusters/a/kustomization.yaml\nresources: [app.yaml, gone.yaml]";
    let repository = Repository::of(&[&app_in("clusters/a", ""), listed, APP]);
    repository.check().snapshot(expect![[r#"
        unproven
        warning invalid other: Kustomization flux-system does not build: `gone.yaml` does not exist
          Kustomization flux-system does not build: `gone.yaml` does not exist (clusters/a/kustomization.yaml:1)
          unproven: that Flux starts from this folder is only a guess
    "#]]);
    let table = "[[cluster]]\nentry = 'clusters/a'\n";
    repository.write("groundup.toml", table).check().has(&["error invalid"]);
    repository
        .write("groundup.toml", &format!("{table}guessed = true"))
        .check()
        .has(&["warning invalid"]);
}

#[test]
fn a_new_cluster_may_list_the_folder_that_bootstrap_will_commit() {
    let listed = "#- clusters/a/kustomization.yaml\nresources: [app.yaml, flux-system]";
    Repository::of(&[&app_in("clusters/a", ""), listed, APP]).check().converges();
}

#[test]
fn a_part_of_a_cluster_may_get_what_it_lacks_from_the_rest() {
    let waiting_for = |other: &str| {
        let base =
            format!("#- clusters/a/base.yaml\n{}#- base/all.yaml", kustomization("base", FLEET));
        let app = app_in("clusters/a", &format!("{FLEET}, {}", after(other)));
        Repository::of(&[&base, &app, APP]).check()
    };
    waiting_for("platform").snapshot(expect![[r#"
        unproven
        warning missing dependency: Kustomization app needs Kustomization flux-system/platform, which nothing supplies
          Kustomization app depends on Kustomization flux-system/platform (clusters/a/app.yaml:2)
          unproven: the root is not in this repository, and may bring it from another
    "#]]);
    waiting_for("bsae").has(&["error missing dependency"]);
}

#[test]
fn the_overlays_of_releases_are_clusters_where_there_is_no_kustomization() {
    let base = format!(
        "#- base/kustomization.yaml\nresources: [all.yaml]\n#- base/all.yaml\n{}",
        release("db", "")
    );
    let overlay = |folder: &str| format!("#- {folder}/kustomization.yaml\nresources: [../../base]");
    assert_eq!(
        clusters(&[&base, &overlay("sites/a"), &overlay("sites/b")]),
        ["sites/a", "sites/b"]
    );
    assert_eq!(clusters(&[&base, &overlay("clusters/a"), &overlay("spare/b")]), ["clusters/a"]);
}

#[test]
fn an_application_that_applies_itself_may_wait_for_what_is_elsewhere() {
    let report = Repository::of(&[&app_in("app", &after("platform"))]).check();
    report.has(&["warning missing dependency"]);
}

#[test]
fn an_environment_named_test_is_guessed_beside_its_like() {
    let beside = |other: &str| clusters(&[&app_in("sites/prod", ""), &app_in(other, ""), APP]);
    assert_eq!(beside("sites/test"), ["sites/prod", "sites/test"]);
    assert_eq!(beside("sites/examples"), ["sites/prod"]);
    assert_eq!(beside("test/prod"), ["sites/prod"]);
}

/// A folder with a Kustomization that applies it, and that its kustomization does not list.
fn started_by_hand(name: &str, spec: &str) -> String {
    let listed = format!("#- {name}/kustomization.yaml\nresources: [all.yaml]\n#- {name}/all.yaml");
    format!("{listed}\n#- {name}/sync.yaml\n{}", kustomization(name, spec))
}

#[test]
fn a_unit_that_applies_itself_and_waits_for_a_sibling_is_no_cluster() {
    let shop = started_by_hand("shop", &after("crds"))
        + &kustomization("crds", &after("flux-system"))
        + "#- crds/all.yaml";
    let report = Repository::of(&[SYNC, &shop]).check();
    assert_eq!(report.column("clusters", "name"), ["cluster"]);
    assert_eq!(report.column("unseen", "file"), ["shop/sync.yaml"]);
}

#[test]
fn a_unit_that_applies_itself_from_the_source_of_a_cluster_is_no_other_cluster() {
    assert_eq!(clusters(&[SYNC, &started_by_hand("shop", "")]), ["cluster"]);
    assert_eq!(clusters(&[SYNC, &started_by_hand("shop", FLEET)]), ["cluster", "shop"]);
}

#[test]
fn with_no_root_no_error_rests_on_units_that_are_started_one_by_one() {
    let units = [started_by_hand("db", ""), started_by_hand("shop", &after("db"))];
    assert_eq!(clusters(&[&units[0], &units[1]]), ["db", "shop"]);
}

#[test]
fn numbered_files_are_no_kit_without_several_units() {
    let numbered = |second: &str| {
        let listed = "#- shop/kustomization.yaml\nresources: [01-a.yaml, 02-b.yaml]";
        let first = format!("#- shop/01-a.yaml\n{}", release("a", ""));
        let other = format!("#- start/app.yaml\n{}", kustomization("app", ""));
        clusters(&[listed, &first, "#- shop/02-b.yaml", second, &other, APP])
    };
    assert_eq!(numbered(&config_map("flux-system/b", "")), ["start"]);
    assert!(numbered(&release("b", "")).contains(&"shop".to_owned()));
}

#[test]
fn each_folder_that_no_root_reaches_is_listed() {
    let units = [started_by_hand("db", ""), started_by_hand("shop", "")];
    let report = Repository::of(&[SYNC, &units[0], &units[1]]).check();
    assert_eq!(report.column("unseen", "file"), ["db/sync.yaml", "shop/sync.yaml"]);
}
