//! The flags that say what to read reach the engines.

use crate::common::*;

#[test]
fn entry_picks_one_cluster_or_any_folder() {
    let repository = Repository::of(&[
        SYNC,
        &SYNC.replace("cluster", "edge"),
        "#- loose/all.yaml",
        &config_map("nowhere/c", ""),
    ]);
    assert_eq!(repository.check(&["--entry", "./edge/"]).column("clusters", "name"), ["edge"]);
    repository.check(&["--entry", "loose"]).has(&["error missing namespace: nowhere"]);
    repository.run(&["check", "--entry", "../elsewhere"]).refused("no folder of this repository");
}

#[test]
fn var_wins_over_the_repository() {
    let spec = "postBuild: {substitute: {TEAM: nowhere}}";
    let repository = Repository::with(&[&layer("user", spec, &[&config_map("${TEAM}/c", "")])]);
    repository.check(&[]).has(&["error missing namespace: nowhere"]);
    repository.check(&["--var", "TEAM=default"]).converges();
}

#[test]
fn flux_version_takes_a_minor_version_or_a_tag() {
    let spec = "postBuild: {substitute: {OTHER: a}}";
    let repository =
        Repository::with(&[&layer("user", spec, &[&config_map("default/c", "a: 'x${ABSENT}'")])]);
    assert_eq!(repository.check(&["--flux-version", "2.8"]).errors(), 0);
    assert_eq!(repository.check(&["--flux-version", "v2.9.1"]).errors(), 1);
}

#[test]
fn what_cannot_be_checked_is_refused_with_status_2() {
    let empty = Repository::of(&[]);
    empty.run(&["check", "absent"]).refused("cannot read absent");
    Repository::with(&["#- groundup.toml\n["]).run(&["check"]).refused("groundup.toml:1");
}
