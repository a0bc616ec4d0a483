//! What is out of reach is listed, the rest is read, and no error rests on a guess.

use std::sync::Arc;

use groundup_kustomize::{Build, Kustomize, Remote};
use groundup_testkit::tree;

use crate::{build, build_for_flux, messages};

const SECRET: &str = "
#- secret.yaml
{apiVersion: v1, kind: Secret, metadata: {name: local}}
";

fn unseen(build: &Build) -> Vec<String> {
    build
        .unseen
        .iter()
        .map(|part| format!("{}: {}", part.origin, groundup_report::wording::part(&part.what)))
        .collect()
}

fn names(build: &Build) -> Vec<&str> {
    build.objects.iter().map(|object| object.name()).collect()
}

#[test]
fn a_remote_base_excuses_whatever_finds_no_object() {
    let built = build(&format!(
        "{SECRET}#- kustomization.yaml
resources: [base, secret.yaml]
patches: [{{patch: '{{apiVersion: v1, kind: Pod, metadata: {{name: remote}}}}'}}]
replicas: [{{name: remote, count: 1}}]
replacements: [{{source: {{kind: Pod}}, targets: [{{select: {{}}}}]}}]
vars: [{{name: A, objref: {{apiVersion: v1, kind: Pod, name: remote}}}}]
#- base/kustomization.yaml
resources:
  - https://example.test/a.yaml
  - github.com/a/b//c?ref=v1
  - git@example.test:a/b
"
    ));
    assert_eq!(messages(&built.errors), [""; 0]);
    assert_eq!(names(&built), ["local"]);
    assert_eq!(
        unseen(&built),
        [
            "base/kustomization.yaml:2: remote base https://example.test/a.yaml",
            "base/kustomization.yaml:3: remote base github.com/a/b//c?ref=v1",
            "base/kustomization.yaml:4: remote base git@example.test:a/b",
        ]
    );
}

#[test]
fn a_remote_base_excuses_nothing_in_a_sibling() {
    let built = build(
        "#- kustomization.yaml
resources: [https://example.test/a.yaml, sibling]
#- sibling/kustomization.yaml
replicas: [{name: remote, count: 1}]
",
    );
    let error = "sibling/kustomization.yaml:1: no workload with replicas is named `remote`";
    assert_eq!(messages(&built.errors), [error]);
}

#[test]
fn only_an_unseen_edit_excuses_a_patch_that_does_not_fit() {
    let errors = |unseen: &str| {
        let patch = "patches: [{target: {}, patch: '- {op: remove, path: /data}'}]";
        build(&format!(
            "{SECRET}#- kustomization.yaml\nresources: [secret.yaml]\n{unseen}\n{patch}"
        ))
        .errors
    };
    assert_eq!(errors("components: [https://example.test/a/b]").len(), 0);
    assert_eq!(errors("bases: [https://example.test/a/b]").len(), 1);
}

#[test]
fn plugins_charts_and_schemas_are_unseen() {
    let built = build(&format!(
        "{SECRET}#- kustomization.yaml
resources: [secret.yaml]
openapi: {{path: schema.json}}
helmCharts: [{{name: widgets}}]
generators: ['{{apiVersion: a.test/v1, kind: Vault, metadata: {{name: a}}}}']
transformers: ['{{apiVersion: a.test/v1, kind: Sealer, metadata: {{name: a}}}}']
#- schema.json
{{}}
"
    ));
    assert_eq!(messages(&built.errors), [""; 0]);
    assert_eq!(names(&built), ["local"]);
    assert_eq!(
        unseen(&built),
        [
            "kustomization.yaml:2: schema schema.json",
            "kustomization.yaml:3: chart widgets",
            "kustomization.yaml:4: plugin Vault",
            "kustomization.yaml:5: plugin Sealer",
        ]
    );
}

#[test]
fn fetched_files_and_folders_are_built_like_local_ones() {
    let fetched = Arc::new(tree(
        "#- app/kustomization.yaml
resources: [../pod.yaml]
#- pod.yaml
{apiVersion: v1, kind: Pod, metadata: {name: folder}}
#- file.yaml
{apiVersion: v1, kind: Pod, metadata: {name: file}}
",
    ));
    let remotes = |address: &str| {
        let path = address.strip_prefix("https://example.test/")?.to_owned();
        Some(Remote { tree: fetched.clone(), path, doubt: None })
    };
    let local = tree(
        "#- app/kustomization.yaml
resources: [https://example.test/app, https://example.test/file.yaml]
namePrefix: a-
",
    );
    let built = Kustomize::new(&local, &remotes).build("app");
    assert_eq!(messages(&built.errors), [""; 0]);
    assert_eq!(names(&built), ["a-file", "a-folder"]);
}

#[test]
fn a_path_with_a_symbol_is_not_called_absent() {
    let built = build_for_flux(SECRET, "path: ./${CLUSTER}");
    assert_eq!(messages(&built.errors), [""; 0]);
    assert_eq!(unseen(&built), ["spec.yaml:1: path ./${CLUSTER}"]);
}

#[test]
fn a_patch_for_an_unknown_name_is_not_called_unmatched() {
    let errors = |name: &str| {
        let patch = format!(r#"{{apiVersion: v1, kind: Secret, metadata: {{name: "{name}"}}}}"#);
        build_for_flux(SECRET, &format!("patches: [{{patch: '{patch}'}}]")).errors
    };
    assert_eq!(errors("${APP}").len(), 0);
    assert_eq!(errors("ENC[AES256_GCM,data:AAAA,type:str]").len(), 0);
    assert_eq!(errors("other").len(), 1);
}

#[test]
fn what_can_be_read_is_returned_beside_an_error() {
    let built = build_for_flux(&format!("{SECRET}#- broken.yaml\na: b\n- c\n"), "path: ./");
    assert_eq!(names(&built), ["local"]);
    assert_eq!(
        built.errors.iter().map(|it| it.origin.file()).collect::<Vec<_>>(),
        [Some("broken.yaml")]
    );
}

#[test]
fn decryption_leaves_the_keys_of_an_env_file() {
    let fixture = r#"#- kustomization.yaml
secretGenerator: [{name: a, envs: [dotenv.env, binary.env]}]
#- dotenv.env
TOKEN=ENC[AES256_GCM,data:AAAA,type:str]
sops_mac=ENC[AES256_GCM,data:BBBB,type:str]
sops_version=3.9.0
#- binary.env
{"data": "ENC[AES256_GCM,data:AAAA,type:str]", "sops": {"mac": "ENC[AES256_GCM,data:BBBB]"}}
"#;
    let built = build_for_flux(fixture, "decryption: {provider: sops}");
    assert_eq!(
        built.objects[0]["data"].entries().map(|(key, _)| key).collect::<Vec<_>>(),
        ["TOKEN"]
    );
    assert_eq!(unseen(&built), ["kustomization.yaml:1: env file binary.env"]);
}

#[test]
fn a_patch_that_fails_might_have_told_two_copies_apart() {
    let errors = |patch: &str| {
        let patches = format!("patches: [{{target: {{kind: Secret}}, patch: '{patch}'}}]");
        let overlay = |name| format!("#- {name}/kustomization.yaml\nresources: [../secret.yaml]\n");
        let top = "#- kustomization.yaml\nresources: [red, blue]\n";
        messages(
            &build(&format!("{SECRET}{top}{}{}{patches}\n", overlay("red"), overlay("blue")))
                .errors,
        )
    };
    for patch in ["[{op: replace", "- {op: remove, path: /absent}"] {
        assert!(matches!(&errors(patch)[..], [only] if only.starts_with("blue/")), "{patch}");
    }
    assert!(errors("- {op: add, path: /type, value: a}")[0].contains("included twice"));
}
