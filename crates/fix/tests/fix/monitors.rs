//! Turning a chart's monitor off, and declaring it after its CRD.

use crate::*;

const ON: &str = "values: {monitor: true, token: '${TOKEN}'}";

/// A release whose monitor holds its value `token`, and needs a CRD that comes later.
fn monitored(layer_spec: &str, release_spec: &str, beside_the_root: &str) -> Repository {
    rendering("WidgetMonitor", "", layer_spec, release_spec, beside_the_root)
}

/// The same for an object of `kind`, whose template holds `more`.
fn rendering(
    kind: &str,
    more: &str,
    layer_spec: &str,
    release_spec: &str,
    beside_the_root: &str,
) -> Repository {
    let spec = "spec: {token: '{{ .Values.token | b64enc }}'}";
    let monitor = object("example.com/v1", kind, "default/w", spec) + more;
    let reads_its_output = "postBuild: {substituteFrom: [{kind: ConfigMap, name: net}]}";
    Repository::with(&[
        &layer(
            "network",
            &format!("{WAITS}, {layer_spec}"),
            &[&local_release("net", release_spec)],
        ),
        &layer("metrics", reads_its_output, &[&local_release("metrics", "")]),
        &chart("metrics", &crd(kind)),
        &chart("net", &format!("{{{{- if .Values.monitor }}}}\n{monitor}{{{{- end }}}}\n")),
        "#- charts/net/templates/settings.yaml",
        &config_map("flux-system/net", "a: b"),
        "#- cluster/more.yaml",
        beside_the_root,
    ])
}

fn variables_from(kind: &str) -> String {
    format!("postBuild: {{substituteFrom: [{{kind: {kind}, name: vars}}]}}")
}

#[test]
fn a_monitor_that_can_be_rendered_is_declared_after_its_crd() {
    let variables = config_map("flux-system/vars", "TOKEN: public");
    let repository = monitored(&variables_from("ConfigMap"), ON, &variables);
    let run = repository.input().write().fix();
    run.passes(&["set the value `monitor` to false", "declare WidgetMonitor default/w"])
        .never_says(&["unsafe"]);
    repository.input().render().passes(&["kind: WidgetMonitor"]);
}

#[test]
fn a_monitor_that_may_hold_a_secret_or_an_unknown_value_is_not_declared() {
    let values = secret("default/v", "values.yaml: '{monitor: true, token: hunter2}'");
    let sealed = config_map("flux-system/vars", "TOKEN: 'ENC[AES256_GCM,data:a]'");
    let repositories = [
        monitored("", "valuesFrom: [{kind: Secret, name: v}]", &values),
        monitored(&variables_from("Secret"), ON, &secret("flux-system/vars", "TOKEN: hunter2")),
        monitored(&variables_from("Secret"), ON, &secret("flux-system/vars", "TOKEN: abc")),
        monitored(&variables_from("ConfigMap"), ON, &sealed),
    ];
    for repository in repositories {
        let run = repository.input().allow_unsafe().fix().passes(&["= fix: "]);
        run.never_says(&["declare Widget", "hunter2", "aHVudGVyMg"]);
    }
}

#[test]
fn helm_is_not_made_to_delete_what_may_hold_data() {
    let on = "values: {monitor: true, token: a}";
    let database = rendering("Database", "", "", on, "");
    database.input().fix().never_says(&["fix: set the value"]);
    database.input().allow_unsafe().fix().passes(&["unsafe: ", "Database default/w"]);

    let claim = object(
        "v1",
        "PersistentVolumeClaim",
        "default/data",
        "spec: {volumeName: data, storageClassName: ''}",
    );
    let with_a_claim = rendering("WidgetMonitor", &claim, "", on, "");
    with_a_claim.input().allow_unsafe().fix().never_says(&["set the value"]);
}
