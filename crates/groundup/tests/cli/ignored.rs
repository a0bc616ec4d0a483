//! Folders that Git ignores are no part of the repository.

use std::os::unix::fs::symlink;

use crate::common::*;

fn manifest(file: &str, name: &str) -> String {
    format!("#- {file}\n{}", config_map(&format!("default/{name}"), ""))
}

/// The ConfigMaps that `plan` would apply.
fn planned(repository: &Repository, path: &str) -> Vec<String> {
    let report = repository.run(&["plan", path, "--format=json"]).report();
    let tasks = report.list("tasks").iter().filter(|task| task["action"] == "apply");
    tasks.map(|task| task["object"]["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn they_are_not_applied_unless_they_are_named() {
    let repository = Repository::of(&[
        "#- .gitignore\nnode_modules\n/dist/**\nlocal.yaml\n#- app/.gitignore\ncache/",
        &manifest("app/app.yaml", "app"),
        &manifest("app/local.yaml", "local"),
        &manifest("app/cache/a.yaml", "cached"),
        &manifest("app/node_modules/x/a.yaml", "fixture"),
        &manifest("dist/prod/web/a.yaml", "built"),
    ]);
    assert_eq!(planned(&repository, ".").len(), 5);
    let repository = repository.committed();
    symlink("/", repository.files.path().join("app/node_modules/root")).unwrap();
    assert_eq!(planned(&repository, "."), ["app", "local"]);
    assert_eq!(planned(&repository, "app"), ["app", "local"]);
    assert_eq!(planned(&repository, "dist/prod"), ["built"]);
    repository.write("app/kustomization.yaml", "resources: [cache/a.yaml]");
    assert_eq!(planned(&repository, "app"), ["cached"]);
}

#[test]
fn flux_finds_a_folder_only_once_git_tracks_something_in_it() {
    let repository =
        Repository::with(&["#- .gitignore\nsecrets/", &layer("secrets", "", &[&namespace("a")])])
            .committed();
    repository.check(&[]).has(&["error invalid: (Git ignores secrets)"]);
    repository.git(&["add", "--force", "secrets"]);
    repository.check(&[]).converges();
}

#[test]
fn what_the_configuration_names_is_read() {
    let repository = Repository::with(&[
        "#- .gitignore\nprivate\n#- groundup.toml\nbaseline.manifests = ['private/first']",
        "#- private/first/all.yaml",
        &namespace("shop"),
        &layer("apps", "", &[&config_map("shop/c", "")]),
    ]);
    repository.committed().check(&[]).converges();
}

#[test]
fn the_downloaded_dependencies_of_a_chart_are_read() {
    let repository = Repository::with(&[
        "#- .gitignore\n/charts/*/charts/",
        &layer("apps", "", &[&local_release("shop", "")]),
        &chart("shop", ""),
        "#- charts/shop/charts/db/Chart.yaml\n{apiVersion: v2, name: db, version: 1.0.0}",
        "#- charts/shop/charts/db/templates/a.yaml",
        &deployment("db", "", &reads("login")),
    ]);
    repository.committed().check(&[]).has(&["note missing secret"]);
}

#[test]
fn a_folder_that_ignores_all_its_files_is_ignored() {
    let repository = Repository::of(&[
        "#- .gitignore\ndumps/*\n#- venv/.gitignore\n*",
        &manifest("app.yaml", "app"),
        &manifest("dumps/a.yaml", "dumped"),
        &manifest("venv/a.yaml", "fixture"),
    ]);
    assert_eq!(planned(&repository.committed(), "."), ["app"]);
}
