//! `fix`, `why`, `graph` and `render`.

use super::*;
use crate::fix::copy_of;

#[track_caller]
fn mends(fixtures: &[&str], words: &str) {
    let repository = rooted(fixtures);
    repository.run(&["fix", "--write"]).ends(0, &[words]);
    let report = repository.check(&[]);
    assert!(report.column("findings", "severity").iter().all(|it| *it == "note"), "{}", report.0);
}

fn broken(case: &str, save: fn(&str) -> String) -> Repository {
    copy_of(&format!("cases/argo/argo-{case}/broken"), save)
}

#[test]
fn each_case_gets_a_safe_edit_however_its_files_are_saved() {
    for (case, edit) in [
        ("child-waves-not-awaited", "let Application issuers retry"),
        ("first-consumer-claim-early-wave", "put PersistentVolumeClaim archive-data in wave 0"),
        ("presync-needs-sync-secret", "make Job invoices-migrate a Sync hook in wave -1"),
        ("root-holds-unknown-kind", "give ClusterIssuer self-signed the sync option"),
        ("wave-waits-for-later-service", " in wave "),
    ] {
        let repository =
            broken(case, |text| format!("\u{FEFF}---\n---\n{text}").replace('\n', "\r\n"));
        repository.run(&["fix", "--write"]).ends(0, &[edit]);
        assert_eq!(repository.check(&[]).0["verdict"], "converges", "{case}");
    }
}

#[test]
fn a_missing_destination_is_created() {
    mends(
        &[&app(
            "shop",
            "destination: {name: in-cluster, namespace: shop}",
            &[&config_map("a", "")],
        )],
        "CreateNamespace=true",
    );
}

#[test]
fn a_race_between_siblings_gets_a_later_wave() {
    let (operator, shop) = (app("operator", "", &[&crd("Widget")]), app("shop", "", &[&widget()]));
    mends(&[&operator, &shop, &application_health()], "put Application shop in wave 1");
}

#[test]
fn the_health_of_applications_is_restored_in_the_settings_that_there_are() {
    let (operator, shop) = (app("operator", "", &[&crd("Widget")]), app("shop", "", &[&widget()]));
    let settings = health_check("example.com_Gadget", "return {status = 'Healthy'}");
    mends(&[&operator, &shop, &settings], "restore the health check of Applications");
}

#[test]
fn new_settings_are_unsafe_since_they_may_displace_the_live_ones() {
    let selector = "failurePolicy: Ignore, objectSelector: {matchLabels: {app: web}}";
    let injector = guard("default/hook", "pods", selector).replace("Validating", "Mutating");
    let repository = rooted(&[
        &app("mesh", "", &[&injector, &deployment("hook", "", ""), &service("hook")]),
        &app("web", "", &[&deployment("web", "", "")]),
    ]);
    repository.run(&["fix", "--write"]).ends(0, &["nothing to change", "(unsafe: "]);
    repository.check(&[]).has(&["warning silent webhook: web"]);
    repository.run(&["fix", "--write", "--unsafe"]).ends(0, &["argocd-cm.yaml", "loses the keys"]);
    repository.check(&[]).converges();
}

#[test]
fn the_applications_of_a_set_get_retries_through_its_template() {
    let template = format!("metadata: {{name: '{{{{it}}}}'}}, {}", spec("{{it}}", ""));
    let set = format!(
        "spec: {{generators: [{{list: {{elements: [{{it: a}}, {{it: b}}]}}}}], template: {{{template}}}}}"
    );
    let set = object("argoproj.io/v1alpha1", "ApplicationSet", "argocd/set", &set);
    let files = format!(
        "#- root/set.yaml\n{set}#- a/all.yaml\n{}#- b/all.yaml\n{}",
        crd("Widget"),
        widget()
    );
    mends(&[&files], "let ApplicationSet set retry");
}

#[test]
fn a_wave_is_changed_in_a_charts_template() {
    let login = format!(
        "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n  annotations:\n    {WAVE}: \"2\"\n  {{{{- if false }}}}\n  labels: {{}}\n  {{{{- end }}}}\n"
    );
    let shop = format!("#- root/shop.yaml\n{}", application("shop", &source("charts/shop", "")));
    mends(
        &[&shop, &chart("shop", &(deployment("api", "", &reads("login")) + &login))],
        "put Secret login in wave 0",
    );
}

#[test]
fn why_and_graph_show_applications_and_their_waits() {
    let repository = copy_of("cases/argo/argo-child-waves-not-awaited/fixed", str::to_owned);
    repository.run(&["why", "issuers"]).ends(0, &["cert-manager", "ClusterIssuer"]);
    repository.run(&["graph"]).ends(0, &["root", "cert-manager", "issuers"]);
}

#[test]
fn a_base_lets_old_findings_pass_and_not_new_ones() {
    let stuck = |name: &str| {
        let login = wave(1, &secret(&format!("default/{name}"), ""));
        app(name, "", &[&deployment(name, "", &reads(name)), &login])
    };
    let repository = rooted(&[&stuck("old")]).committed();
    repository.check(&["--base", "HEAD"]).has(&[]);
    repository
        .add(&stuck("new"))
        .check(&["--base", "HEAD"])
        .has(&["error deadlock secret: Application new"]);
}

#[test]
fn render_hides_the_values_of_secrets() {
    broken("presync-needs-sync-secret", str::to_owned)
        .run(&["render"])
        .ends(0, &["Application argocd/invoices", "DATABASE_URL"])
        .never_says(&["postgres://"]);
}

#[test]
fn render_hides_a_secret_that_is_written_as_text() {
    let inline = "{kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}";
    let patch = "[{op: add, path: /stringData/password, value: hunter2}]";
    let tools = [
        format!("helm: {{values: 'extraObjects: [{inline}]'}}"),
        format!(
            "kustomize: {{patches: [{{patch: '{inline}'}}, {{target: {{kind: Secret}}, patch: '{patch}'}}]}}"
        ),
    ];
    for tool in tools {
        let more =
            format!("source: {{repoURL: 'https://git.example.com/others/shop', path: a, {tool}}}");
        rooted(&[&app("shop", &more, &[]), &app("web", "", &[&config_map("a", "")])])
            .run(&["render"])
            .ends(0, &[r#"password: "(hidden)""#])
            .never_says(&["hunter2"]);
    }
}

#[test]
fn what_runs_stays_ahead_of_what_was_put_after_it() {
    let (web, login) = (wave(1, &deployment("web", "", "")), wave(2, &secret("default/login", "")));
    mends(
        &[&app("shop", "", &[&deployment("db", "", &reads("login")), &web, &login])],
        "put Secret login in wave",
    );
}

#[test]
fn where_no_edit_is_proved_the_help_names_the_order() {
    let login = with(HOOK, "PostSync", &secret("default/login", ""));
    let report = check(&[&app("shop", "", &[&deployment("web", "", &reads("login")), &login])]);
    let help =
        "put what supplies Secret default/login in an earlier wave or phase than what needs it";
    assert_eq!(report.column("findings", "help"), [help]);
}
