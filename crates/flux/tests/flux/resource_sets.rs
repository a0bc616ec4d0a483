//! flux-operator's ResourceSets.

use crate::*;

fn check_set(spec: &str, more: &str) -> Report {
    let set = format!(
        "#- cluster/set.yaml\napiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {{name: set, namespace: flux-system}}\nspec:{spec}"
    );
    Repository::of(&[&set, more]).input().entry("cluster").check()
}

const CONFIG: &str =
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: '<< inputs.team >>'}}";

#[test]
fn resources_are_rendered_for_each_input() {
    let spec =
        format!("\n  inputs: [{{team: default}}, {{team: games}}]\n  resources:\n    - {CONFIG}");
    check_set(&spec, "").snapshot(expect![[r#"
        blocked
        error missing namespace: ResourceSet set needs Namespace games, which nothing supplies
          ConfigMap c goes into namespace games (cluster/set.yaml:7)
    "#]]);
}

#[test]
fn the_units_of_a_template_are_followed() {
    let spec = format!(
        "\n  inputs: [{{app: web}}]\n  resourcesTemplate: |\n    {}",
        kustomization("<< inputs.app >>", "").replace("---\n", "")
    );
    check_set(&spec, &format!("#- web/all.yaml\n{}", widget()))
        .has(&["warning missing crd: Kustomization web"]);
}

#[test]
fn a_missing_key_is_invalid() {
    check_set(&format!("\n  inputs: [{{other: a}}]\n  resources: [{CONFIG}]"), "")
        .has(&["error invalid other: cluster/set.yaml:6"]);
}

#[test]
fn a_static_provider_is_computed_and_any_other_is_unseen() {
    let provider = |kind| {
        let spec = format!("spec: {{type: {kind}, defaultValues: {{team: games}}}}");
        format!(
            "#- cluster/provider.yaml\n{}",
            object(
                "fluxcd.controlplane.io/v1",
                "ResourceSetInputProvider",
                "flux-system/my-teams",
                &spec
            )
        )
    };
    let spec = format!("\n  inputsFrom: [{{name: my-teams}}]\n  resources: [{CONFIG}]");
    check_set(&spec, &provider("Static")).has(&["error missing namespace: games"]);
    check_set(&spec, &provider("GitHubPullRequest")).has(&[]).misses(&["GitHubPullRequest"]);
    let permuted =
        spec.replace("inputs.team", "inputs.my_teams.team") + "\n  inputStrategy: {name: Permute}";
    check_set(&permuted, &provider("Static")).has(&["error missing namespace: games"]);
}

#[test]
fn a_dependency_is_any_object() {
    let own = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: default}}";
    let spec = format!(
        "\n  dependsOn: [{{apiVersion: v1, kind: ConfigMap, name: c, namespace: default}}]\n  resources: [{own}]"
    );
    check_set(&spec, "").has(&["error deadlock dependency"]);
}

#[test]
fn each_step_but_the_last_is_awaited() {
    let [web, login] = [deployment("web", "", &reads("login")), secret("default/login", "")]
        .map(|it| it.replace("---\n", "").replace('\n', ""));
    let steps = |first, second| {
        format!(
            "\n  steps: [{{name: a, resources: [{first}]}}, {{name: b, resources: [{second}]}}]"
        )
    };
    check_set(&steps(&web, &login), "").has(&["error deadlock secret"]);
    check_set(&steps(&login, &web), "").converges();
}
