//! The labels and annotations of clusters.

use crate::*;

/// A set that brings `name` to the clusters that `generator` gives. `more` is of its Applications.
fn set(name: &str, generator: &str, path: &str, more: &str) -> String {
    let template = format!("metadata: {{name: {name}}}, {}", spec(path, more));
    let spec = format!("spec: {{generators: [{{{generator}}}], template: {{{template}}}}}");
    let set = object("argoproj.io/v1alpha1", "ApplicationSet", &format!("argocd/{name}"), &spec);
    format!("#- root/{name}.yaml\n{set}")
}

fn wanting(label: &str) -> String {
    format!("clusters: {{selector: {{matchLabels: {{{label}: 'on'}}}}}}")
}

fn configured(keys: &str) -> String {
    format!("#- groundup.toml\n[[cluster]]\nentry = 'start.yaml'\n{keys}\n")
}

fn files(folder: &str, objects: &[&str]) -> String {
    format!("#- {folder}/all.yaml\n{}", objects.concat())
}

#[test]
fn a_path_from_an_unknown_annotation_is_unseen_until_it_is_given() {
    let shop = set("shop", &wanting("shop"), "{{metadata.annotations.base}}shop", "");
    let given = |base: &str| {
        configured(&format!("labels = {{ shop = 'on' }}\nannotations = {{ base = '{base}' }}"))
    };
    let folder = files("apps/shop", &[&config_map("settings", "")]);
    let other = files("old/shop", &[&config_map("settings", "")]);
    check(&[&shop, &folder, &other]).snapshot(expect![[r#"
        unproven
        unseen path ${annotations.base}shop, for Application argocd/shop: it holds an unknown value (root/shop.yaml:2)
        unseen the clusters, for ApplicationSet argocd/shop: one that is unknown stands in; in groundup.toml, give its [[cluster]] the `labels` shop and `annotations` base (root/shop.yaml:2)
    "#]]);
    check(&[&shop, &folder, &given("apps/")]).converges();
    check(&[&shop, &folder, &given("gone/")]).has(&["error invalid other: gone/shop"]);
}

#[test]
fn a_selector_may_match_unless_the_labels_are_given() {
    let shop = set("shop", &wanting("shop"), "apps/{{metadata.labels.shop}}", "");
    check(&[&shop]).has(&["error invalid other: apps/on"]);
    check(&[&shop, &configured("labels = { mail = 'on' }")]).converges();
}

#[test]
fn a_cycle_of_add_ons_is_proven_only_if_they_are_on_together() {
    let (a, b) = (crd("Widget"), crd("Gadget"));
    let gadget = widget().replace("Widget", "Gadget");
    let both = |labels: [&str; 2], config: &str| {
        let sets = [set("a", &wanting(labels[0]), "a", ""), set("b", &wanting(labels[1]), "b", "")];
        let folders = files("a", &[&a, &gadget]) + &files("b", &[&b, &widget()]);
        check(&[&sets.concat(), &folders, config]).errors()
    };
    assert_eq!(both(["a", "b"], ""), 0);
    assert_eq!(both(["a", "a"], ""), 1);
    assert_eq!(both(["a", "b"], &configured("labels = { a = 'on', b = 'on' }")), 1);
}

#[test]
fn no_error_rests_on_a_branch_that_an_unknown_label_chose() {
    let path = r#"{{ if eq .metadata.labels.env "prod" }}big{{ else }}small{{ end }}"#;
    let shop = set("shop", "clusters: {}", path, "")
        .replace("spec: {generators", "spec: {goTemplate: true, generators");
    check(&[&shop]).has(&[]).misses(&["`labels` env", "small"]);
    check(&[&shop, &configured("labels = { env = 'prod' }")]).has(&["error invalid other: big"]);
}

#[test]
fn an_override_that_may_apply_makes_its_values_unknown() {
    let merged = |size: &str| {
        let over = format!("selector: {{matchLabels: {{env: prod}}}}, values: {{size: {size}}}");
        let both = format!("{{clusters: {{values: {{size: small}}}}}}, {{clusters: {{{over}}}}}");
        let merge = format!("merge: {{mergeKeys: [server], generators: [{both}]}}");
        check(&[&set("shop", &merge, "{{values.size}}", "")])
    };
    merged("big").has(&[]).misses(&["${values.size}", "`labels` env"]);
    merged("small").has(&["error invalid other: small"]);
}

#[test]
fn a_secret_that_the_bootstrap_creates_gives_its_annotations() {
    let secret = r#"#- terraform/main.tf
resource "kubernetes_secret_v1" "cluster" {
  metadata {
    name        = "hub"
    namespace   = "argocd"
    labels      = { "argocd.argoproj.io/secret-type" = "cluster", shop = "on" }
    annotations = { base = "gone/" }
  }
}
"#;
    let shop = set("shop", &wanting("shop"), "{{metadata.annotations.base}}shop", "");
    check(&[&shop, secret]).has(&["error invalid other: gone/shop"]);
}

#[test]
fn the_only_folder_that_fits_an_unknown_start_is_read_with_a_doubt() {
    let shop = set("shop", &wanting("shop"), "{{metadata.annotations.base}}/shop", "");
    let with = |folder: &str| check(&[&shop, &files(folder, &[&widget()])]);
    assert_eq!(
        with("apps/shop").misses(&["only apps/shop fits", "`annotations` base"]).errors(),
        0
    );
    with("apps/workshop").misses(&["it holds an unknown value", "`annotations` base"]);
}

#[test]
fn values_files_that_fit_show_that_an_unknown_address_is_this_repository() {
    let with = |names: [&str; 2]| {
        let [a, b] = names.map(|it| format!("'$own/{{{{metadata.annotations.base}}}}/{it}.yaml'"));
        let own = "{repoURL: '{{metadata.annotations.url}}', ref: own}";
        let chart = format!(
            "{{repoURL: 'https://charts.example.com', chart: shop, targetRevision: 1.0.0, helm: {{valueFiles: [{a}, {b}]}}}}"
        );
        let spec = format!(
            "spec: {{generators: [{{clusters: {{}}}}], template: {{metadata: {{name: shop}}, spec: {{project: default, \
             destination: {{server: '{{{{server}}}}', namespace: default}}, sources: [{own}, {chart}]}}}}}}"
        );
        let set = object("argoproj.io/v1alpha1", "ApplicationSet", "argocd/shop", &spec);
        let report =
            check(&["#- root/shop.yaml\n", &set, "#- in/a.yaml\na: 1\n#- in/b.yaml\nb: 1\n"]);
        report.column("unseen", "why").iter().any(|why| why.contains("only in/b.yaml fits"))
    };
    assert!(with(["a", "b"]));
    assert!(!with(["c", "b"]));
}

/// A set in which each of `clusters` has a folder of its own, and any other has none.
fn merged_by(key: &str, clusters: &[&str]) -> String {
    let elements = clusters.iter().map(|it| format!("{{{key}: {it}, values.folder: {it}}}"));
    let list = format!("list: {{elements: [{}]}}", elements.collect::<Vec<_>>().join(", "));
    let base = "clusters: {selector: {matchLabels: {shop: 'on'}}, values: {folder: none}}";
    let merge = format!("merge: {{mergeKeys: [{key}], generators: [{{{base}}}, {{{list}}}]}}");
    set("shop", &merge, "apps/{{values.folder}}", "")
}

#[test]
fn an_unknown_cluster_takes_the_values_of_a_listed_one_whose_folder_exists() {
    let folder = files("apps/west", &[&config_map("of-the-west", "")]);
    for key in ["name", "server"] {
        let shop = merged_by(key, &["east", "west"]);
        rooted(&[&shop, &folder]).input().render().passes(&["of-the-west"]);
        check(&[&shop, &folder]).has(&[]).misses(&["the values of one stand in", "`labels` shop"]);
        check(&[&shop]).has(&[]);
    }
    let named = |name: &str| configured(&format!("name = '{name}'\nlabels = {{ shop = 'on' }}"));
    let shop = merged_by("name", &["east", "west"]);
    check(&[&shop, &folder, &named("east")]).has(&["error invalid other: apps/east"]);
    check(&[&shop, &folder, &named("north")]).has(&["error invalid other: apps/none"]);
    check(&[&merged_by("name", &[])]).has(&["error invalid other: apps/none"]);
}

#[test]
fn a_placeholder_that_is_left_is_an_error_only_if_no_cluster_could_fill_it() {
    let with = |generator: &str| check(&[&set("shop", generator, "apps/{{values.folder}}", "")]);
    with("clusters: {}").has(&[]);
    with("list: {elements: [{a: b}]}").has(&["error invalid other: apps/{{values.folder}}"]);
}

#[test]
fn what_an_operator_fills_into_a_cluster_secret_is_unknown() {
    let with = |base: &str| {
        let labels = "labels: {argocd.argoproj.io/secret-type: cluster, shop: 'on'}";
        let data = "data: {name: '{{ .name }}', server: 'https://edge.example.com'}";
        let template = format!("metadata: {{{labels}, annotations: {{base: '{base}'}}}}, {data}");
        let spec = format!("spec: {{target: {{template: {{{template}}}}}}}");
        let secret = object("external-secrets.io/v1", "ExternalSecret", "argocd/edge", &spec);
        let shop = set("shop", &wanting("shop"), "{{metadata.annotations.base}}/shop", "");
        let report = check(&[&shop, &files("root", &[&secret])]);
        report.column("findings", "message").iter().any(|it| it.contains("path does not exist"))
    };
    assert!(!with("{{ .base }}"));
    assert!(with("gone"));
}
