//! Jsonnet in directory sources.

use crate::*;

const MAP: &str = "#- lib/map.libsonnet\nfunction(name, namespace='default') {\n  apiVersion: 'v1', kind: 'ConfigMap',\n  metadata: { name: name, namespace: namespace },\n}\n";

/// An Application whose folder holds `main`, with these options for Jsonnet.
fn shop(options: &str, main: &str) -> Repository {
    let source = source("shop", &format!("directory: {{jsonnet: {{{options}}}}}"));
    let shop = format!("#- root/shop.yaml\n{}", application("shop", &source));
    rooted(&[&shop, MAP, &format!("#- shop/main.jsonnet\n{main}\n")])
}

#[test]
fn variables_arguments_and_libraries_reach_the_file() {
    let options = "libs: [lib], extVars: [{name: app, value: $ARGOCD_APP_NAME}], \
        tlas: [{name: sizes, value: '[1, 1 + 1]', code: true}, {name: word, value: 'a b'}]";
    let main = "function(sizes, word) [(import 'map.libsonnet')('%s-%d' % [std.extVar('app'), it]) \
        + { data: { said: word } } for it in sizes] + [null]";
    shop(options, main).input().render().passes(&["name: shop-1", "name: shop-2", "said: a b"]);
    shop("", "(import '../lib/map.libsonnet')('one')").input().render().passes(&["name: one"]);
}

#[test]
fn a_finding_points_at_the_line_that_spells_the_name() {
    let main =
        "local map = import '../lib/map.libsonnet';\n[\n  map('a'),\n  map('b', 'nowhere'),\n]";
    shop("", main).check().snapshot(expect![[r#"
        blocked
        error missing namespace: Application shop needs Namespace nowhere, which nothing supplies
          ConfigMap b goes into namespace nowhere (shop/main.jsonnet:4)
    "#]]);
}

#[test]
fn an_error_is_invalid_at_its_file_and_line() {
    shop("", "[\n  { a: }\n]").check().snapshot(expect![[r#"
        blocked
        error invalid other: Application shop does not build: bad Jsonnet: unexpected token
          Application shop does not build: bad Jsonnet: unexpected token (shop/main.jsonnet:2)
    "#]]);
    shop("libs: [lib]", "(import 'map.libsonnet')(\n  {}.absent)").check().snapshot(expect![[r#"
        blocked
        error invalid other: Application shop does not build: the Jsonnet fails: there is no field `absent`
          Application shop does not build: the Jsonnet fails: there is no field `absent` (shop/main.jsonnet:2)
    "#]]);
    shop("", "std.extVar('env')").check().has(&["error invalid other: `env` is not set"]);
    shop("", "{ a: [] }").check().has(&["error invalid other: an object with a `kind`"]);
    shop("", "// +argocd:skip-file-rendering\n{ a: [] }").check().converges();
}

#[test]
fn what_is_not_at_hand_is_unseen() {
    for import in ["vendor/k.libsonnet", "../../outside.libsonnet", "/lib/map.libsonnet"] {
        shop("", &format!("import '{import}'")).check().has(&[]).misses(&["not in the repository"]);
    }
    shop("", "local f(n) = 1 + f(n); f(0)").check().has(&[]).misses(&["recurses too deep"]);
    let unknown = "extVars: [{name: at, value: $ARGOCD_APP_REVISION}]";
    shop(unknown, "{ a: [] }[std.extVar('at')]").check().has(&[]).misses(&["main.jsonnet"]);
}

/// An Application that lacks its namespace, in the JSON that both Jsonnet and YAML read.
fn in_json(file: &str) -> String {
    format!(
        "#- root/{file}\n{{\"apiVersion\": \"argoproj.io/v1alpha1\", \"kind\": \"Application\", \
         \"metadata\": {{\"name\": \"shop\"}}, \"spec\": {{\"project\": \"default\", \
         \"source\": {{\"repoURL\": \"{URL}\", \"path\": \"shop\"}}, \"syncPolicy\": {{\"automated\": {{}}}}, \
         \"destination\": {{\"name\": \"in-cluster\", \"namespace\": \"shop\"}}}}}}\n#- shop/a.yaml\n{}",
        config_map("shop/settings", "")
    )
}

#[test]
fn jsonnet_is_not_edited_as_yaml() {
    let fix = |file: &str| rooted(&[&in_json(file)]).input().fix();
    fix("shop.yaml").passes(&["+++ b/root/shop.yaml"]);
    fix("shop.jsonnet").never_says(&["+++"]);
}

#[test]
fn applications_that_are_all_in_jsonnet_are_found() {
    Repository::of(&[&in_json("shop.jsonnet")])
        .check()
        .has(&["error missing namespace: Application shop"]);
}

#[test]
fn a_plugin_that_takes_the_folder_may_pass_any_variable() {
    let main = "#- shop/main.jsonnet\n(import '../lib/map.libsonnet')('a', std.extVar('HOME'))\n";
    let with_plugin = |pattern: &str| {
        let plugin = format!(
            "#- argocd/values.yaml\nplugins:\n  mine:\n    discover: {{fileName: '{pattern}'}}\n    generate: {{command: [jsonnet]}}\n"
        );
        check(&[&format!("#- root/shop.yaml\n{}", application("shop", "")), MAP, main, &plugin])
    };
    let taken = with_plugin("./*.jsonnet");
    assert_eq!(taken.misses(&["Namespace ${HOME}", "plugins are not run"]).errors(), 0);
    with_plugin("other.jsonnet").has(&["error invalid other: `HOME` is not set"]);
}
