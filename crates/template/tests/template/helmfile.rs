use groundup_manifest::Origin;
use groundup_template::render_text;

use crate::{failure, text, yaml};

#[test]
fn reads_files_and_renders_them_as_templates() {
    let read_file = |path: &str| match path {
        "version.gotmpl" => Some(r#"{{ (readFile .Release.Name | fromYaml).tag }}"#.into()),
        "web" => Some("tag: 1.2.3".into()),
        _ => None,
    };
    let template =
        r#"{{ tpl (readFile "version.gotmpl") . }} {{ isFile "web" }} {{ isFile "db" }}"#;
    let data = yaml("Release: {Name: web}");
    let output = render_text(template, &Origin::default(), &data, &read_file);
    assert_eq!(output.unwrap(), "1.2.3 true false");
}

#[test]
fn get_takes_a_path_and_a_default() {
    let template = r#"{{ get "a.b" . }} {{ . | get "a.c" 2 }} {{ getOrNil "c" . | default 3 }}"#;
    assert_eq!(text(template, "a: {b: 1}").unwrap(), "1 2 3");
}

#[test]
fn variables_in_files_are_only_text() {
    let template = r#"{{ regexReplaceAll `\$\{A\}` .value "b" }}"#;
    assert_eq!(text(template, "value: a-${A}").unwrap(), "a-b");
}

#[test]
fn what_needs_the_outside_world_is_unsupported() {
    for name in ["exec", "env", "requiredEnv", "now", "randAlpha", "uuidv4", "getHostByName"] {
        assert_eq!(
            failure(text(&format!("a\n{{{{ {name} }}}}"), "{}")),
            format!("unsupported: helmfile.yaml:2: cannot evaluate `{name}`")
        );
    }
}

#[test]
fn a_failure_inside_tpl_is_placed_at_the_call() {
    assert_eq!(
        failure(text("a\n{{ tpl \"\\n\\n\\n{{ readFile `b` }}\" . }}", "{}")),
        "invalid: helmfile.yaml:2: `tpl`: `readFile`: no such file"
    );
}

#[test]
fn from_yaml_reads_the_first_document_whatever_its_type() {
    assert_eq!(text(r#"{{ fromYaml "[a]\n---\nb: c" }}"#, "{}").unwrap(), "[a]");
}
