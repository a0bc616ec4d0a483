//! Root charts, and the values that each cluster gives them.

use crate::*;

/// A chart with one Application, which syncs the folder of its `stage`.
pub(crate) fn staged(defaults: &str, more: &str) -> Repository {
    let template = application("shop", &source("'stages/shop-{{ .Values.stage }}'", ""));
    let stages = ["dev", "prod"]
        .map(|name| format!("#- stages/shop-{name}/all.yaml\n{}", config_map(name, "")));
    let defaults = format!("#- charts/roots/values.yaml\nstage: '{defaults}'\n");
    Repository::of(&[&chart("roots", &template), &defaults, &stages.concat(), more])
}

#[test]
fn each_values_file_is_a_cluster_and_blank_defaults_are_none() {
    for pattern in ["values-@.yaml", "@.values.yaml", "values/@.yaml", "envs/@/values.yaml"] {
        let file =
            |name| format!("#- charts/roots/{}\nstage: {name}\n", pattern.replace('@', name));
        let repository = staged("", &(file("dev") + &file("prod")));
        let report = repository.check();
        assert_eq!(clusters(&report), ["dev", "prod"]);
        report.converges();
        is_described_in_full(&repository);
    }
}

#[test]
fn defaults_that_are_whole_are_a_cluster_and_a_charts_test_values_are_none() {
    let tests = "#- charts/roots/ci/all-values.yaml\nstage: none\n";
    assert_eq!(clusters(&staged("prod", tests).check()), ["charts/roots"]);
    let dev = "#- charts/roots/values-dev.yaml\nstage: dev\n";
    assert_eq!(clusters(&staged("prod", dev).check()), ["charts/roots", "dev"]);
}

#[test]
fn an_entry_is_the_chart_or_one_of_its_values_files() {
    let files = "#- charts/roots/values-dev.yaml\nstage: dev\n#- charts/roots/values-prod.yaml\nstage: prod\n";
    let repository = staged("", files);
    assert_eq!(clusters(&repository.input().entry("charts/roots").check()), ["dev", "prod"]);
    assert_eq!(
        clusters(&repository.input().entry("charts/roots/values-dev.yaml").check()),
        ["dev"]
    );
}

#[test]
fn a_chart_with_nothing_but_blanks_is_refused_until_it_is_given_values() {
    let repository = staged("", "#- sites/live.yaml\nstage: prod\nowner: us\n");
    repository.input().is_refused("charts/roots: its values leave a blank in `stages/shop-`");
    let listed =
        |entry: &str| format!("[[cluster]]\nentry = '{entry}'\nvalues = ['sites/live.yaml']\n");
    let report = repository.write("groundup.toml", &listed("charts/roots")).check();
    assert_eq!(clusters(&report), ["live"]);
    report.converges();
    repository
        .write("groundup.toml", &listed("stages"))
        .input()
        .is_refused("no root that is a chart");
}

#[test]
fn a_root_chart_that_is_not_at_hand_is_named() {
    let remote = format!(
        "#- boot/kustomization.yaml\nhelmCharts:\n- {{name: lister, repo: 'https://charts.example.com', \
         valuesInline: {{all: {{repoURL: '{URL}', targetRevision: HEAD}}}}}}\n"
    );
    check(&[&shop(), &remote]).has(&[]).misses(&["no root leads there", "chart lister"]);
}

#[test]
fn a_chart_with_blanks_is_tried_with_the_files_elsewhere_that_have_only_its_keys() {
    let sites = "#- sites/dev/values.yaml\nstage: dev\n#- sites/prod/values.yaml\nstage: prod\n";
    assert_eq!(clusters(&staged("", sites).check()), ["dev", "prod"]);
    is_described_in_full(&staged("", sites));
    assert_eq!(clusters(&staged("prod", sites).check()), ["charts/roots"]);
}

#[test]
fn values_that_hold_only_until_the_chart_syncs_itself_are_no_second_cluster() {
    let syncing_itself = |helm: &str| {
        let own = application("roots", &source("charts/roots", helm));
        let first = "#- charts/roots/values-first.yaml\nstage: dev\n";
        staged("prod", &format!("#- charts/roots/templates/own.yaml\n{own}{first}"))
    };
    let repository = syncing_itself("");
    assert_eq!(clusters(&repository.check()), ["charts/roots"]);
    is_described_in_full(&repository);
    let kept = syncing_itself("helm: {parameters: [{name: stage, value: '{{ .Values.stage }}'}]}");
    assert_eq!(clusters(&kept.check()), ["charts/roots", "first"]);
}

#[test]
fn no_error_rests_on_blanks_that_a_root_chart_hands_down() {
    let with_defaults = |defaults: &str| {
        let helm = "helm: {valuesObject: {site: '{{ .Values.site }}'}}";
        let roots = chart("roots", &application("shop", &source("charts/shop", helm)));
        let shop = chart(
            "shop",
            "{{ if ne .Values.site \"east\" }}{{ fail \"no such site\" }}{{ end }}\n",
        );
        Repository::of(&[&roots, &format!("#- charts/roots/values.yaml\n{defaults}\n"), &shop])
            .check()
    };
    with_defaults("site: ''").has(&[]).misses(&[
        "its values come from outside",
        "chart shop",
        "no such site",
    ]);
    assert_eq!(with_defaults("site: west").errors(), 1);
}

#[test]
fn a_chart_that_only_picks_an_environment_is_not_unreached() {
    let above = |folder: &str| {
        let helm = "helm: {valueFiles: ['values-{{ .Values.stage }}.yaml']}";
        let first = chart("first", &application("roots", &source(folder, helm)));
        let files = "#- charts/roots/values-dev.yaml\nstage: dev\n#- charts/roots/values-prod.yaml\nstage: prod\n";
        staged("", &(first + files)).check()
    };
    let report = above("charts/roots");
    assert_eq!(clusters(&report), ["dev", "prod"]);
    report.has(&[]).misses(&["its values come from outside"; 2]);
    above("stages").misses(&["no root leads there"; 2]);
}

#[test]
fn a_chart_that_lacks_only_its_address_is_a_root_if_it_has_no_other_values() {
    let template = application("shop", "").replace("fleet.git", "{{ .Values.site }}.git");
    let repository = Repository::of(&[&chart("roots", &template)]);
    repository.write("charts/roots/values.yaml", "site: ''\n");
    assert_eq!(repository.check().column("clusters", "name"), ["charts/roots"]);
    repository.write("charts/roots/values-north.yaml", "site: fleet\n");
    repository.add(&format!("#- shop/all.yaml\n{}", config_map("settings", "")));
    assert_eq!(repository.check().column("clusters", "name"), ["north"]);
}
