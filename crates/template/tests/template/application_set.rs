use std::collections::BTreeSet;

use groundup_manifest::Node;
use groundup_template::{Failure, MissingKey, SetSyntax, open_map, render_strings};

use crate::{failure, yaml};

const STRICT: SetSyntax = SetSyntax::Go(MissingKey::Error);

/// The output for a cluster whose only known label is `tier`, and whether any of it is a guess.
fn render(template: &str, syntax: SetSyntax) -> Result<(String, bool), Failure> {
    let mut parameters = yaml("{name: My_Cluster.eu, count: 1, values: {size: s}}");
    parameters.set(&["labels"], open_map(&yaml("tier: edge"), "labels"));
    let (template, mut undecided) = (Node::string(template, &parameters.origin), BTreeSet::new());
    let output = render_strings(&template, &parameters, syntax, &mut undecided)?;
    Ok((output.text().into(), !undecided.is_empty()))
}

#[track_caller]
fn gives(template: &str, expected: &str, is_a_guess: bool) {
    assert_eq!(render(template, STRICT), Ok((expected.into(), is_a_guess)), "{template}");
}

#[test]
fn names_are_normalized_and_cut() {
    gives("{{ normalize .name }} {{ slugify .name }}", "my-cluster.eu my-cluster-eu", false);
    gives("{{ .name | slugify 6 }} {{ .name | slugify 6 false }}", "my my-clu", false);
    gives("{{ repeat 20 `abc-` | slugify | len }}", "47", false);
}

#[test]
fn an_unknown_label_passes_through_and_decides_nothing_for_sure() {
    gives(r#"{{ .labels.tier }} {{ if eq .labels.tier "edge" }}a{{ end }}"#, "edge a", false);
    gives(r#"{{ .labels.env | upper | quote }}"#, r#""${labels.env}""#, false);
    gives(r#"{{ index .labels "a.io/b" | default "c" }}"#, "${labels.a.io/b}", false);
    gives(r#"{{ dig "labels" "env" "c" . }}"#, "${labels.env}", false);
    gives(r#"{{ with .labels }}{{ get . "env" }}{{ end }}"#, "${labels.env}", false);
    gives(r#"{{ eq .labels.env "prod" }} {{ eq .labels.env .labels.env }}"#, "false true", true);
    gives(r#"{{ regexReplaceAll "[a-z]" .labels.env "-" }}"#, "${labels.env}", true);
    gives(r#"{{ range $key, $_ := .labels }}{{ $key }}{{ end }}"#, "tier", true);
}

#[test]
fn time_chance_and_keys_are_unknown() {
    gives(r#"a-{{ randAlpha 4 | lower }} {{ uuidv4 }}"#, "a-${randAlpha} ${uuidv4}", false);
    gives(r#"{{ (genCA "a" 1).Cert | b64enc }}"#, "${genCA}", false);
    assert!(render(r#"{{ now | date "2006" }}"#, STRICT).unwrap().0.starts_with("${"));
}

#[test]
fn a_failure_is_sure_only_without_unknown_values() {
    for (template, expected) in [
        (r#"{{ env "HOME" }}"#, "invalid: set.yaml:1: `env`: there is no such function"),
        (r#"{{ if .name }}{{ fail "no" }}{{ end }}"#, "invalid: set.yaml:1: `fail`"),
        (r#"{{ if .labels.env }}{{ fail "no" }}{{ end }}"#, "unsupported: set.yaml:1: `fail`"),
        (r#"{{ $_ := set .values "a" 1 }}"#, "unsupported: set.yaml:1: cannot change this map"),
        (r#"{{ (semver "1.0.0").Compare 1 }}"#, "unsupported: set.yaml:1: cannot call a method"),
    ] {
        let message = failure(render(template, STRICT));
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_missing_key_follows_the_option() {
    let missing = |option| render("{{ .values.a }}|{{ .b }}", SetSyntax::Go(option));
    assert_eq!(missing(MissingKey::NoValue).unwrap().0, "<no value>|<no value>");
    assert_eq!(missing(MissingKey::Zero).unwrap().0, "|<no value>");
    assert!(failure(missing(MissingKey::Error)).ends_with(r#"map has no entry for key "a""#));
    gives(r#"{{ index .values "a" }}"#, "", false);
}
