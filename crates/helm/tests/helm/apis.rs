//! What a chart makes of the APIs that it tests.

use groundup_helm::Rendered;

use crate::{Case, chart_yaml, config_map, crd, names};

const METRICS: &str = "metrics.test/v1";
const PROBES: &str = "metrics.test/v1/Probe";
const MESH: &str = "mesh.test/v1";

fn has(api: &str) -> String {
    format!("(.Capabilities.APIVersions.Has \"{api}\")")
}

/// Six lines.
fn only_if(condition: &str, name: &str) -> String {
    format!("{{{{ if {condition} }}}}\n{}{{{{ end }}}}\n", config_map(name))
}

fn fail_unless(condition: &str) -> String {
    format!("{{{{ if not {condition} }}}}\n{{{{ fail `not served` }}}}\n{{{{ end }}}}\n")
}

fn findings(rendered: &Rendered) -> Vec<String> {
    let required = rendered.requires.iter().map(|t| format!("{} requires {}", t.origin, t.api));
    let optional = rendered.optional.iter().map(|(tested, lost)| {
        let lost: Vec<_> = lost.iter().map(|id| id.name.as_str()).collect();
        format!("{} {} brings {}", tested.origin, tested.api, lost.join(", "))
    });
    required.chain(optional).collect()
}

#[test]
fn a_chart_that_tests_nothing_takes_one_run() {
    let case = Case::template(&config_map("a")).available(&[METRICS]);
    assert_eq!(findings(&case.render()), [""; 0]);
    assert_eq!(case.cached().len(), 1);
}

#[test]
fn objects_behind_an_available_api_are_optional() {
    let template = only_if(&has(MESH), "route") + &only_if(&has(METRICS), "monitor");
    let case = Case::template(&template).available(&[METRICS]);
    let rendered = case.render();
    assert_eq!(names(&rendered.objects), ["monitor"]);
    assert_eq!(findings(&rendered), ["templates/main.yaml:7 metrics.test/v1 brings monitor"]);
    assert_eq!(case.cached().len(), 2);
}

#[test]
fn apis_that_do_not_matter_share_a_run() {
    let template =
        [METRICS, PROBES, MESH].map(|api| only_if(&format!("and false {}", has(api)), "a"));
    let case = Case::template(&template.concat()).available(&[METRICS, PROBES, MESH]);
    assert_eq!(findings(&case.render()), [""; 0]);
    assert_eq!(case.cached().len(), 2);
}

#[test]
fn a_failing_test_is_required_whether_available_or_not() {
    let template = only_if(&has(MESH), "route") + &fail_unless(&has(METRICS)) + &config_map("a");
    for available in [&[METRICS][..], &[]] {
        let rendered = Case::template(&template).available(available).render();
        assert_eq!(names(&rendered.objects), ["a"]);
        assert_eq!(findings(&rendered), ["templates/main.yaml:7 requires metrics.test/v1"]);
    }
}

#[test]
fn a_required_api_is_found_beside_one_that_breaks_the_render() {
    let template = fail_unless(&has(METRICS)) + &fail_unless(&format!("(not {})", has(MESH)));
    let rendered = Case::template(&template).render();
    assert_eq!(findings(&rendered), ["templates/main.yaml:1 requires metrics.test/v1"]);
}

#[test]
fn a_failure_that_an_api_brings_on_is_not_certain() {
    let case = Case::template(&fail_unless(&format!("(not {})", has(MESH)))).available(&[MESH]);
    assert!(case.failure().ends_with("(but that depends on which APIs are served)"));
}

#[test]
fn of_two_versions_that_would_do_the_stable_one_is_named() {
    let beta = "metrics.test/v1beta1";
    let template = only_if(&format!("or {} {}", has(METRICS), has(beta)), "monitor");
    let rendered = Case::template(&template).available(&[METRICS, beta]).render();
    assert_eq!(findings(&rendered), ["templates/main.yaml:1 metrics.test/v1 brings monitor"]);
}

#[test]
fn a_kind_and_its_version_each_answer_for_their_own_objects() {
    let template = only_if(&has(METRICS), "monitor") + &only_if(&has(PROBES), "probe");
    assert_eq!(
        findings(&Case::template(&template).available(&[METRICS, PROBES]).render()),
        [
            "templates/main.yaml:1 metrics.test/v1 brings monitor",
            "templates/main.yaml:7 metrics.test/v1/Probe brings probe"
        ]
    );
}

#[test]
fn a_random_name_is_not_a_lost_object() {
    let template =
        config_map("{{ randAlpha 12 }}") + &only_if(&format!("and false {}", has(MESH)), "a");
    assert_eq!(findings(&Case::template(&template).available(&[MESH]).render()), [""; 0]);
}

#[test]
fn a_test_is_followed_through_the_helper_of_a_subchart() {
    let case = Case::new(&format!(
        r#"#- charts/kit/Chart.yaml
{}#- charts/kit/templates/_has.tpl
{{{{ define "has" }}}}{{{{ if .root.Capabilities.APIVersions.Has .api }}}}yes{{{{ end }}}}{{{{ end }}}}
#- templates/main.yaml
{}"#,
        chart_yaml("kit"),
        only_if(r#"include "has" (dict "root" . "api" "mesh.test/v1")"#, "route")
    ));
    let rendered = case.available(&[MESH]).render();
    assert_eq!(findings(&rendered), ["templates/main.yaml:1 mesh.test/v1 brings route"]);
}

#[test]
fn a_name_may_be_put_together_from_the_values() {
    let template = only_if(r#".Capabilities.APIVersions.Has (printf "%s/Probe" .Values.api)"#, "a");
    let case =
        Case::new(&format!("#- values.yaml\napi: {METRICS}\n#- templates/a.yaml\n{template}"));
    let rendered = case.available(&[METRICS, PROBES]).render();
    assert_eq!(findings(&rendered), ["templates/a.yaml:1 metrics.test/v1/Probe brings a"]);
}

#[test]
fn a_kind_may_be_put_into_a_name() {
    let cases = [
        (r#"printf "metrics.test/v1/%s" (.Values.absent | default "Probe")"#, "{}", "{}"),
        (r#"printf "metrics.test/v1/%s" .Values.kind"#, "kind: Probe", "{}"),
        (r#"print "metrics.test/v1/" .Values.a.probeKind"#, "{}", "a: {probeKind: Probe}"),
        (r#"printf "%s/%s" .Values.api .Values.kind"#, "api: metrics.test/v1", "kind: Probe"),
    ];
    for (name, defaults, values) in cases {
        let template = only_if(&format!(".Capabilities.APIVersions.Has ({name})"), "a");
        let case =
            Case::new(&format!("#- values.yaml\n{defaults}\n#- templates/a.yaml\n{template}"));
        let rendered = case.values(values).available(&[METRICS, PROBES]).render();
        let expected = ["templates/a.yaml:1 metrics.test/v1/Probe brings a"];
        assert_eq!(findings(&rendered), expected, "{name}");
    }
}

#[test]
fn a_lookup_requires_its_group_only_when_it_is_reached() {
    let lookup = r#"lookup "mesh.test/v1" "Route" "" """#;
    let template = only_if(&format!("and .Values.adopt ({lookup})"), "a");
    assert_eq!(findings(&Case::template(&template).render()), [""; 0]);
    let rendered = Case::template(&template).values("adopt: true").render();
    assert_eq!(findings(&rendered), ["templates/main.yaml:1 requires mesh.test/v1"]);
}

#[test]
fn a_lookup_behind_a_test_of_its_kind_requires_nothing() {
    let condition = format!(r#"and {} (lookup "{METRICS}" "Probe" "" "")"#, has(PROBES));
    let case = Case::template(&only_if(&condition, "a")).available(&[METRICS, PROBES]);
    assert_eq!(findings(&case.render()), [""; 0]);
}

#[test]
fn built_in_kinds_are_served_and_retired_versions_are_not() {
    let template = only_if(&has("policy/v1/PodDisruptionBudget"), "current")
        + &only_if(&has("policy/v1beta1"), "retired")
        + &only_if(&has("snapshot.storage.k8s.io/v1"), "add-on");
    let case = Case::template(&template);
    assert_eq!(names(&case.render().objects), ["current"]);
    assert_eq!(case.cached().len(), 1);
}

#[test]
fn the_crds_of_a_subchart_are_served_only_if_it_is_enabled() {
    let fixture = format!(
        "#- Chart.yaml\n{}dependencies: [{{name: kinds, version: 1.0.0, condition: kinds.enabled}}]
#- charts/kinds/Chart.yaml\n{}#- charts/kinds/crds/cart.yaml\n{}#- templates/main.yaml\n{}",
        chart_yaml("shop"),
        chart_yaml("kinds"),
        crd("Cart"),
        only_if(&has("shop.test/v1/Cart"), "cart")
    );
    let enabled = Case::new(&fixture).render();
    assert_eq!((names(&enabled.crds), names(&enabled.objects)), (vec!["Cart"], vec!["cart"]));
    assert_eq!(findings(&enabled), [""; 0]);

    let case = Case::new(&fixture).values("kinds: {enabled: false}");
    let disabled = case.available(&["shop.test/v1/Cart"]).render();
    assert_eq!(names(&disabled.crds), [""; 0]);
    assert_eq!(findings(&disabled), ["templates/main.yaml:1 shop.test/v1/Cart brings cart"]);
}
