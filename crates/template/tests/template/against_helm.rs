//! Helm is Go's `text/template` with Sprig, so it says what each function should give.

use std::collections::BTreeSet;

use groundup_manifest::Node;
use groundup_template::MissingKey::NoValue;
use groundup_template::{SetSyntax, render_strings};
use groundup_testkit::{folder, tool};
use serde_json::json;

use crate::{text, yaml};

const VALUES: &str = include_str!("fixtures/values.yaml");
const HELMFILE_ONLY: [&str; 2] = ["required", "tpl"];

fn assert_renders_as_helm_does(templates: &[String]) {
    let chart = folder(
        r#"
#- Chart.yaml
{apiVersion: v2, name: oracle, version: 1.0.0}
#- templates/results.yaml
results:
{{- range .Values.templates }}
- {{ tpl . $ | toJson }}
{{- end }}
"#,
    );
    let mut values = yaml(VALUES).to_json();
    let data = json!({ "Values": values }).to_string();
    values["templates"] = json!(templates);
    std::fs::write(chart.path().join("values.yaml"), values.to_string()).expect("a writable file");
    let helm = tool("helm").arg("template").arg(chart.path()).output().expect("helm runs");
    assert!(helm.status.success(), "{}", String::from_utf8_lossy(&helm.stderr));

    let output = yaml(&String::from_utf8_lossy(&helm.stdout));
    let expected = output["results"].items();
    assert_eq!(expected.len(), templates.len());
    for (template, expected) in templates.iter().zip(expected) {
        assert_eq!(text(template, &data).as_deref(), Ok(expected.text()), "{template}");
        if !HELMFILE_ONLY.iter().any(|function| template.contains(function)) {
            let (string, syntax) = (yaml(&json!(template).to_string()), SetSyntax::Go(NoValue));
            let in_a_set = render_strings(&string, &yaml(&data), syntax, &mut BTreeSet::new());
            assert_eq!(in_a_set.as_ref().map(Node::text), Ok(expected.text()), "{template}");
        }
    }
}

#[test]
fn functions_and_actions() {
    let templates = include_str!("fixtures/templates.txt").lines();
    assert_renders_as_helm_does(&templates.map(String::from).collect::<Vec<_>>());
}

#[test]
fn version_ranges() {
    let ranges = "*; 1; 1.x; 1.2; 1.2.*; 1.2.3; =v1.2.3; !=1.2.3; !=1.2; >1; >1.2; >1.2.3; >= 1.2; \
        <1.2; <2; <=1; <=1.2; <=1.2.3; ~1; ~1.2; ~1.2.3; ~>1.2; ~0; ~0.0.0; ^1.2; ^1; ^0; ^0.2; \
        ^0.2.3; ^0.0; ^0.0.3; >=1.0.0-0; 1.x-0; ^1.2.3-rc.1; >=1.0.0-0 <2.0.0; >=1.2, <1.3; \
        1.2 - 1.3; 0.2.3 - 1.2.3; <1 || >=2; 1.2.3-rc.1";
    let versions = "0.0.3 0.0.4 0.2.3 0.2.9 0.3.0 1.0.0 v1.2 1.2.3-rc.1 1.2.3 1.2.3+b 1.2.4 1.3.0 \
        1.3.1-rc.1 1.3.1 2.0.0-rc.1 2.0.0";
    let template = |range| {
        let compare = |v| format!("{v}={{{{ semverCompare {range:?} {v:?} }}}} ");
        versions.split(' ').map(compare).collect()
    };
    assert_renders_as_helm_does(&ranges.split("; ").map(template).collect::<Vec<_>>());
}
