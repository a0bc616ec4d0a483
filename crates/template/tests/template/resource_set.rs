use groundup_manifest::{Dialect, Node, parse_embedded};
use groundup_template::{Failure, render_resource, render_resources_template};

use crate::{failure, yaml};

fn resource(text: &str, inputs: &str) -> Result<Node, Failure> {
    render_resource(&yaml(text), &yaml(inputs)).map(|mut objects| objects.remove(0))
}

/// What the field `value`, on line 2, becomes.
fn field(template: &str, inputs: &str) -> Result<Node, Failure> {
    resource(&format!("kind: A\nvalue: {template}"), inputs).map(|object| object["value"].clone())
}

#[test]
fn a_resource_is_typed_after_it_is_rendered() {
    let inputs = "{version: '1.10', labels: {a: b}, count: 1000000}";
    for (template, expected) in [
        ("<< inputs.count >>", "1000000"),
        ("'<< inputs.version >>'", "1.1"),
        ("<< inputs.version | quote >>", "'1.10'"),
        ("'<< inputs.count >>: a'", "'1000000: a'"),
        ("<< inputs.labels | toYaml | nindent 2 >>", "{a: b}"),
        (r#"<< get inputs "absent" | default "d" >>"#, "d"),
        ("<< if eq inputs.count 1000000 >>a<< end >>", "a"),
    ] {
        assert_eq!(field(template, inputs).unwrap(), yaml(expected), "{template}");
    }
}

#[test]
fn the_keys_of_a_resource_run_in_sorted_order() {
    let object = resource("kind: << $kind >>\napiVersion: << $kind := `A` >>v1", "{}");
    assert_eq!(object.unwrap(), yaml("{apiVersion: v1, kind: A}"));
}

#[test]
fn slugify_makes_a_label_value() {
    let long = "word ".repeat(20);
    for (text, slug) in [
        ("feat/Añb & c@d's_ ", "feat-anb-and-catds"),
        ("-_a--b_c_-", "a-b_c"),
        (&long, &["word"; 12].join("-")),
        (&"a".repeat(70), &"a".repeat(63)),
    ] {
        let inputs = format!("text: {text:?}");
        assert_eq!(field("<< slugify inputs.text >>", &inputs).unwrap().text(), slug);
    }
}

#[test]
fn a_resource_keeps_its_lines() {
    let text = "\
spec:
  values: << inputs.values | toYaml | nindent 4 >>
  patch: |
    first: 1
    name: << inputs.name >>
  list:
    - a
    - << inputs.name >>
kind: A
";
    let object = resource(text, "{name: web, values: {a: 1, b: {c: 2}}}").unwrap();
    assert_eq!(object["kind"].origin.to_string(), "set.yaml:9");
    assert_eq!(object.at("spec.values.b.c").origin.line(), 2);
    assert_eq!(object.at("spec.list").items()[1].origin.line(), 8);
    let patch = parse_embedded(object.at("spec.patch"), Dialect::Kubectl).unwrap();
    assert_eq!(patch[0]["name"].origin.line(), 5);
}

#[test]
fn a_template_keeps_its_lines_through_loops_and_trimming() {
    let set = yaml(
        "\
resourcesTemplate: |
  <<- range $name := inputs.names >>
  ---
  apiVersion: v1
  <<- /* two
  lines */>>
  kind: A
  << if false >>skipped: 1<< end ->>

  metadata:
    name: << $name >>
  patch: |
    <<- range inputs.names >>
    << . >>: 1
    <<- end >>
  <<- end >>
",
    );
    let objects = render_resources_template(&set["resourcesTemplate"], &yaml("names: [a, b]"));
    let objects = objects.unwrap();
    assert_eq!(objects.len(), 2);
    for object in &objects {
        let lines = ["apiVersion", "kind", "metadata", "metadata.name"];
        assert_eq!(lines.map(|path| object.at(path).origin.line()), [4, 7, 10, 11]);
        let patch = parse_embedded(&object["patch"], Dialect::Kubectl).unwrap();
        assert_eq!(patch[0]["b"].origin.line(), 12, "its lines are no longer the file's");
    }
}

#[test]
fn a_template_unpacks_lists_and_drops_what_cannot_be_applied() {
    let set = yaml(
        "\
resourcesTemplate: |
  {apiVersion: v1, kind: List, items: [{kind: Kept}]}
  ---
  ---
  {apiVersion: v1, kind: Nameless}
  ---
  {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, metadata: {name: a}}
",
    );
    let objects = render_resources_template(&set["resourcesTemplate"], &set["absent"]);
    assert_eq!(objects.unwrap(), [yaml("kind: Kept")]);
}

#[test]
fn failures_name_the_line() {
    for (template, expected) in [
        ("<< inputs.absent >>", r#"invalid: set.yaml:2: map has no entry for key "absent""#),
        ("<< .text >>", r#"invalid: set.yaml:2: map has no entry for key "text""#),
        ("<< b64enc 1 >>", "invalid: set.yaml:2: `b64enc`: expected string, got int"),
        ("<< inputs.text | >>", "invalid: set.yaml:2: bad template: "),
        ("<< inputs.text >>", "invalid: set.yaml:2: once rendered: bad YAML: "),
        ("<< randInt 1 9 >>", "unsupported: set.yaml:2: cannot evaluate `randInt`"),
        ("<< set inputs `a` 1 >>", "unsupported: set.yaml:2: cannot evaluate `set`"),
        ("<< readFile `a` >>", "unsupported: set.yaml:2: cannot evaluate `readFile`"),
    ] {
        let failure = failure(field(template, "text: 'a: b'"));
        assert!(failure.starts_with(expected), "{template}: {failure}");
    }
    assert_eq!(failure(resource("a: b", "{}")), "invalid: set.yaml:1: the object has no `kind`");
}

#[test]
fn an_unknown_value_passes_through() {
    for function in ["quote", "lower", "slugify", "int", "b64enc", "trunc 3", "replace `_` `-`"] {
        let template = format!("<< inputs.a | default `d` | {function} >>");
        assert_eq!(field(&template, "a: ${MY_NAME}").unwrap().text(), "${MY_NAME}", "{function}");
    }
}

#[test]
fn an_unknown_value_decides_nothing() {
    for template in [
        "<< if inputs.a >>b<< end >>",
        "<< range inputs.a >>b<< end >>",
        "<< eq inputs.a `b` >>",
        "<< inputs.a | hasPrefix `b` >>",
        "<< inputs.a | int | add 1 >>",
        "<< ternary 1 2 inputs.a >>",
        "<< inputs.a.b >>",
        "<< `[` >><< inputs.a >>]",
    ] {
        let failure = failure(field(template, "a: ${NAME}"));
        assert!(failure.starts_with("unsupported: set.yaml:2: "), "{template}: {failure}");
    }
    assert!(failure(field("<< inputs.b >>", "a: ${NAME}")).starts_with("invalid"));
}
