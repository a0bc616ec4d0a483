//! Small inputs that ask for endless work end in one error.

use groundup_kustomize::{Variables, substitute};
use groundup_manifest::{Error, Object};

use crate::{build, document};

const THING: &str = "#- thing.yaml\n{kind: Thing, metadata: {name: a}, spec: {a: 1}}\n";

#[track_caller]
fn assert_one(errors: &[Error], part: &str) {
    assert!(matches!(errors, [error] if error.message.contains(part)), "{errors:?}");
}

/// Folders that each include the next, `times` times.
fn chain(length: usize, times: usize) -> String {
    let link = |level: usize| {
        let next = vec![format!("../{}", level + 1); times].join(", ");
        format!("#- {level}/kustomization.yaml\nresources: [{next}]\n")
    };
    let links: String = (0..length).map(link).collect();
    format!(
        "#- kustomization.yaml\nresources: ['0']\n{links}#- {length}/kustomization.yaml\nresources: []\n"
    )
}

#[test]
fn deep_bases() {
    assert_eq!(build(&chain(50, 1)).errors, []);
    assert_one(&build(&chain(100, 1)).errors, "nested more than");
}

#[test]
fn bases_that_double() {
    assert_one(&build(&chain(40, 2)).errors, "enters more than");
}

#[test]
fn a_patch_that_doubles() {
    let copies: String =
        (0..60).map(|n| format!("- {{op: copy, from: /spec, path: /spec/k{n}}}\n")).collect();
    let top = "resources: [thing.yaml]\npatches: [{target: {}, path: patch.yaml}]";
    let built = build(&format!("{THING}#- patch.yaml\n{copies}#- kustomization.yaml\n{top}"));
    assert_one(&built.errors, "too large or too deep");
}

#[test]
fn replacements_that_double() {
    let copy = |n| {
        format!(
            "  - source: {{fieldPath: spec}}
    targets: [{{select: {{}}, fieldPaths: [spec.k{n}], options: {{create: true}}}}]\n"
        )
    };
    let copies: String = (0..60).map(copy).collect();
    let top = format!("resources: [thing.yaml]\nreplacements:\n{copies}");
    assert_one(
        &build(&format!("{THING}#- kustomization.yaml\n{top}")).errors,
        "too large or too deep",
    );
}

#[test]
fn nested_expressions() {
    let variables = Variables { values: [("A".into(), Some("a".repeat(100)))].into(), open: false };
    for (start, times, part) in [("${A:-", 5000, "nested too deep"), ("${A//a/", 10, "too long")] {
        let text = format!("a: {}a{}", start.repeat(times), "}".repeat(times));
        assert_one(&substitute(&mut [Object(document("a.yaml", &text))], &variables).errors, part);
    }
}
