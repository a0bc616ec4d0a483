//! `why`, `graph`, `--base` and `render`.

use groundup_testkit::cases::{broken, copy_of};

use super::*;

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
    broken("argo/argo-presync-needs-sync-secret")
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
