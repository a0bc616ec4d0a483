//! How much was read: the verdict line, `--min-coverage`, and what `--base` no longer sees.

use groundup_testkit::argo;
use serde_json::json;

use crate::common::*;

fn half_read() -> Repository {
    let known = layer("known", "", &[&config_map("default/settings", "")]);
    Repository::with(&[&known, &layer("charts", "", &[&release("obscure", "")])])
}

fn elsewhere(name: &str) -> String {
    let source = "source: {repoURL: 'https://git.example.com/other/apps.git', path: apps}";
    argo::application(name, source)
}

#[test]
fn the_verdict_and_the_json_say_how_much_was_read() {
    let repository = half_read();
    repository.run(&["check"]).ends(0, &["(3 of 4 units read"]);
    let report = repository.check(&[]);
    let expected = json!({"read": 3, "partly_read": 0, "total": 4});
    assert_eq!(report.0["coverage"], expected);
    assert_eq!(report.0["clusters"][0]["coverage"], expected);
    let unread: Vec<_> = report.list("units").iter().filter(|unit| unit["read"] == false).collect();
    assert_eq!(unread.len(), 1);
    assert_eq!(unread[0]["id"], "HelmRelease/default/obscure");
}

#[test]
fn a_cluster_below_the_least_coverage_fails() {
    let repository = half_read();
    repository.run(&["check", "--min-coverage=75"]).ends(0, &[]);
    repository.run(&["check", "--min-coverage=76%"]).ends(1, &["cluster has 3 of 4 units read"]);
    repository.run(&["check", "--min-coverage=101"]).ends(2, &["from 0 to 100"]);
}

#[test]
fn reading_next_to_nothing_is_no_pass() {
    let children: String = (0..30).map(|number| elsewhere(&format!("app-{number}"))).collect();
    let repository = argo::rooted(&[&format!("#- root/all.yaml\n{children}")]);
    repository.run(&["check"]).ends(2, &["too little to check: 1 of 31 units read", "--source"]);
    repository.run(&["check", "--min-coverage=0"]).ends(0, &["unproven"]);
}

#[test]
fn units_that_the_base_checked_are_listed_once_they_are_gone_or_unread() {
    let plain = |name| layer(name, "", &[&config_map(&format!("default/{name}"), "")]);
    let repository = Repository::with(&[&plain("a"), &plain("b"), &plain("c")]).committed();
    assert!(repository.check(&["--base=HEAD"]).list("lost").is_empty());

    repository.git(&["rm", "cluster/a.yaml"]);
    repository.write("b/kustomization.yaml", "resources: ['https://example.com/b.yaml']\n");
    let report = repository.check(&["--base=HEAD"]);
    assert_eq!(
        report.column("lost", "id"),
        ["Kustomization/flux-system/a", "Kustomization/flux-system/b"]
    );
    assert_eq!(report.column("lost", "state"), ["vanished", "unread"]);
    for format in ["text", "markdown", "github"] {
        let run = repository.run(&["check", "--base=HEAD", "--format", format]);
        run.ends(0, &["flux-system/a is gone", "flux-system/b is no longer read whole"]);
    }
}

#[test]
fn examples_and_alternatives_are_no_cluster() {
    let stray = config_map("absent/settings", "");
    let fixtures = Repository::of(&[&format!("#- go.mod\n#- test/e2e/probe.yaml\n{stray}")]);
    fixtures.run(&["check"]).refused("--entry, which may be `.`. They are in test/e2e");
    fixtures.check(&["--entry=."]).has(&["error missing namespace"]);
    Repository::of(&[&format!("#- shop/all.yaml\n{stray}")])
        .check(&[])
        .has(&["error missing namespace"]);
}
