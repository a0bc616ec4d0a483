//! Which failures are the chart's, and how they are told.

use groundup_helm::Helm;

use crate::Case;

#[test]
fn a_required_value_is_the_charts_failure() {
    assert_eq!(
        Case::template("a: b\nc: {{ required \"set a host\" .Values.host }}").failure(),
        "chart: templates/main.yaml:2: the chart refuses to render: set a host"
    );
}

#[test]
fn a_failure_is_certain_when_no_api_changes_it() {
    let template = "{{ if .Capabilities.APIVersions.Has \"a.test/v1\" }}{{ end }}{{ fail \"no\" }}";
    assert!(Case::template(template).failure().starts_with("chart: "));
}

#[test]
fn a_fault_in_a_template_names_its_line() {
    for (template, message) in [
        ("\n{{ .Values.a.b }}", "2: the template fails at `.Values.a.b`: nil pointer"),
        ("a: b\nc: d: e\n", "2: the template renders bad YAML"),
        ("\n{{ end }}", "2: the template does not parse: unexpected …"),
    ] {
        assert_eq!(
            Case::template(template).failure(),
            format!("chart: templates/main.yaml:{message}")
        );
    }
}

#[test]
fn a_schema_violation_names_keys_but_no_values() {
    let case = Case::new(
        r##"#- values.schema.json
{"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"hex": {"pattern": "^0x"}},
 "properties": {"token": {"$ref": "#/definitions/hex"}, "port": {"type": "integer"}}}"##,
    );
    assert_eq!(
        case.values("{token: hunter2, port: http}").failure(),
        "chart: Chart.yaml:1: the values do not fit the chart's schema: \
         port (got string, want integer); token"
    );
}

#[test]
fn a_message_quotes_no_value_even_encoded() {
    let template = r#"{{ fail (printf "%s is weak, as is %s" .Values.key (b64enc .Values.key)) }}"#;
    let case = Case::template(template).values("key: weak hunter");
    assert!(
        case.failure().ends_with("refuses to render: … is weak, as is …="),
        "{}",
        case.failure()
    );
    assert!(!case.cached().concat().contains("hunter"));
}

#[test]
fn an_unknown_value_may_be_the_cause() {
    let case = Case::template("{{ if ne .Values.mode `ha` }}{{ fail `no` }}{{ end }}");
    assert!(case.values("mode: ${MODE}").failure().ends_with("(but some values are unknown)"));
}

#[test]
fn a_lookup_may_be_the_cause_only_where_it_is_used() {
    let with_template = |template| {
        Case::new(&format!(
            r#"#- templates/_helpers.tpl
{{{{ define "old" }}}}{{{{ (lookup "v1" "Secret" "a" "b").data | default "" }}}}{{{{ end }}}}
{{{{ define "new" }}}}{{{{ end }}}}
#- templates/main.yaml
{{{{ required "no login" (include "{template}" .) }}}}"#
        ))
    };
    assert!(with_template("old").failure().ends_with("looks up objects in the cluster)"));
    assert!(with_template("new").failure().starts_with("chart: "));
}

#[test]
fn the_clusters_version_is_not_known() {
    let declared = "#- Chart.yaml\napiVersion: v2\nname: a\nversion: 1.0.0\nkubeVersion: <1.10.0";
    assert!(Case::new(declared).failure().starts_with("unavailable: "));
    let tested = "{{ if .Capabilities.KubeVersion.Minor }}{{ fail `too new` }}{{ end }}";
    assert!(Case::template(tested).failure().ends_with("reads the cluster's version)"));
}

#[test]
fn a_library_cannot_be_installed() {
    let case = Case::new("#- Chart.yaml\napiVersion: v2\nname: a\nversion: 1.0.0\ntype: library");
    assert_eq!(
        case.failure(),
        "chart: Chart.yaml:1: helm refuses the chart: library charts are not installable"
    );
}

#[test]
fn without_helm_nothing_is_known() {
    let case = Case::new("");
    let helm = Helm::new("no-such-helm".into(), case.cache.path().into());
    let failure = case.with_release(|release| helm.render(&release)).unwrap_err();
    assert_eq!(failure.to_string(), "no-such-helm is not installed");
}
