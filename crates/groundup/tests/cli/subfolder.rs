//! A `groundup.toml` above the folder that is named.

use crate::common::*;

fn within(repository: &Repository, folder: &str, arguments: &[&str]) -> Run {
    let folder = repository.files.path().join(folder);
    Run::of(command(&folder, repository.cache.path(), arguments))
}

#[test]
fn the_whole_repository_is_checked_from_a_subfolder_with_files_named_from_there() {
    let objects = [config_map("shop/settings", ""), config_map("wiki/settings", "")].concat();
    let repository = Repository::with(&[&layer("apps", "", &[&objects])]);
    repository.write("groundup.toml", "[baseline]\nnamespaces = ['shop']\n");
    for folder in ["cluster", "apps"] {
        let report = within(&repository, folder, &["check", "--format=json"]).report();
        report.has(&["error missing namespace: wiki ../apps/all.yaml"]);
    }
    repository.check(&["cluster"]).has(&["error missing namespace: wiki ../apps/all.yaml"]);
}

#[test]
fn a_cluster_folder_picks_its_own_cluster() {
    let repository = Repository::with(&[&layer("apps", "", &[&config_map("default/c", "")])]);
    repository.add(&format!("#- other/apps.yaml\n{}", kustomization("apps", "")));
    let listed = "[[cluster]]\nname = 'east'\nentry = 'cluster'\n[[cluster]]\nname = 'west'\nentry = 'other'\n";
    repository.write("groundup.toml", listed);
    assert_eq!(repository.check(&["other"]).column("clusters", "name"), ["west"]);
}

#[test]
fn manifests_take_the_settings_from_above_and_never_the_name_of_a_plan() {
    let repository = Repository::of(&[
        &format!("#- first/namespace.yaml\n{}", namespace("shop")),
        &format!("#- deploy/all.yaml\n{}", config_map("shop/settings", "")),
    ]);
    repository.check(&["deploy"]).has(&["error missing namespace"]);
    repository.write("groundup.toml", "plan-name = 'whole'\n[baseline]\nmanifests = ['first']\n");
    repository.check(&["deploy"]).has(&[]);
    let plan = repository.run(&["plan", "deploy", "--format=json"]).report();
    assert_ne!(plan.0["plan"], "whole");
}

#[test]
fn the_search_ends_at_the_top_of_the_checkout() {
    let repository =
        Repository::of(&[&format!("#- inner/all.yaml\n{}", config_map("default/c", ""))]);
    repository.write("groundup.toml", "unknown = true\n");
    repository.run(&["check", "inner"]).refused("unknown");
    repository.git(&["init", "inner"]);
    repository.check(&["inner"]).has(&[]);
}
