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
    check(&[&shop, &folder]).snapshot(expect![[r#"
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
