//! Builds of inputs that are nearly right, and laws that hold for any selector, path or expression.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use groundup_kustomize::{Build, Kustomize, Variables, substitute};
use groundup_manifest::{File, Object, Tree};
use groundup_testkit::fuzz::{garbled, mutation, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value as Json, json};

use crate::{build, document, flux_kustomization, oracle};

/// The fixtures that `cases` compares with the real tools.
static FIXTURES: LazyLock<Vec<Tree>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let files = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let texts = files.map(|it| fs::read_to_string(it.expect("listed").path()).expect("text"));
    texts.map(|it| groundup_testkit::tree(&it)).collect()
});

const THINGS: &str = "#- things.yaml
{kind: Thing, metadata: {name: a, labels: {app: web, n: '2'}}, spec: {list: [{name: x, to: old}], text: '{\"k\": \"old\"}'}}
---
{kind: Thing, metadata: {name: b}, spec: {list: []}}
";
const SELECTORS: &[&str] =
    &["app=web", "app in (web, db),!tier", "n>1", "a.b/c notin (x)", "app != é"];
const FIELD_PATHS: &[&str] = &[
    "spec.list.[name=x].to",
    "spec.list.0.to",
    "spec.list.*.to",
    "spec.text.k",
    r"spec.[a.b].c\.d",
];
const POINTERS: &[&str] = &["/spec/list/0", "/spec/list/-", "/spec/a~1b", "/spec/list/-1/to"];
const EXPRESSIONS: &[&str] = &[
    "${A:=x}",
    "${A:1:2} $$A",
    "${A//é/${B}}",
    "${A##*[a-é]}",
    "${B%%?} ${#A}",
    "${A^^}${U:-${A,}}",
];

fn build_things(kustomization: Json) -> Build {
    let mut kustomization = kustomization;
    kustomization["resources"] = json!(["things.yaml"]);
    build(&format!("{THINGS}#- kustomization.yaml\n{kustomization}"))
}

fn holding(build: &Build, word: &str) -> usize {
    build.objects.iter().filter(|it| it.to_json().to_string().contains(word)).count()
}

fn selecting(selector: &str) -> Build {
    let patch = json!([{"op": "add", "path": "/mark", "value": "chosen"}]).to_string();
    build_things(json!({"patches": [{"target": {"labelSelector": selector}, "patch": patch}]}))
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn every_error_of_a_changed_case_is_placed_in_a_file(picks: [Index; 2], changes in vec(mutation(), 1..4)) {
        let mut tree = picks[0].get(&FIXTURES).clone();
        let files: Vec<_> = tree.files().filter(|(name, _)| !name.starts_with('_')).collect();
        let (name, file) = picks[1].get(&files);
        let (name, text) = (name.to_string(), file.text().expect("text").to_owned());
        let text = changes.iter().fold(text, |text, change| change.in_yaml(&text));
        tree.insert(&name, File::new(&name, text.as_str()));

        let case = name.split('/').next().unwrap_or_default().trim_end_matches(".flux");
        let kustomize = Kustomize::new(&tree, &|_| None);
        let spec = tree.file(&format!("{case}.flux")).and_then(|it| it.documents().ok()?.first());
        let built = match spec {
            Some(spec) => oracle::build_as_flux(&kustomize, &flux_kustomization(spec)),
            None => kustomize.build(case),
        };
        // A folder that is no kustomization has no line to point at.
        let mut placed = built.errors.iter().filter(|it| !it.message.contains("no kustomization"));
        prop_assert!(placed.all(|it| it.origin.file().is_some()), "{name}: {text}{:?}", built.errors);
    }

    #[test]
    fn a_further_requirement_selects_no_more(first in garbled(SELECTORS), second in garbled(SELECTORS)) {
        let (one, both) = (selecting(&first), selecting(&format!("{first},{second}")));
        if one.errors.is_empty() {
            prop_assert!(holding(&both, "chosen") <= holding(&one, "chosen"));
        } else {
            prop_assert_eq!(holding(&one, "chosen"), 0);
        }
    }

    #[test]
    fn a_replacement_writes_its_value_or_says_why_not(path in garbled(FIELD_PATHS), create: bool) {
        let target = json!({"select": {"name": "a"}, "fieldPaths": [path], "options": {"create": create}});
        let built = build_things(json!({"replacements": [{"sourceValue": "written", "targets": [target]}]}));
        prop_assert!(!built.errors.is_empty() || holding(&built, "written") == 1);
    }

    #[test]
    fn a_json_patch_adds_its_value_or_says_why_not(path in garbled(POINTERS)) {
        let patch = json!([{"op": "add", "path": path, "value": "added"}]).to_string();
        let built = build_things(json!({"patches": [{"target": {"name": "a"}, "patch": patch}]}));
        prop_assert_eq!(holding(&built, "added"), usize::from(built.errors.is_empty()), "{:?}", built.errors);
    }

    #[test]
    fn substitution_changes_only_its_own_scalar_and_tells_no_value(text in garbled(EXPRESSIONS)) {
        let values = [("A", Some("hunter2é")), ("B", None)];
        let values = values.map(|(name, value)| (name.into(), value.map(String::from))).into();
        let mut objects = [Object(document("a.yaml", "{a: kept, z: kept}"))];
        let scalar = groundup_manifest::Node::string(text, &objects[0].origin);
        objects[0].set(&["m"], scalar);
        let errors = substitute(&mut objects, &Variables { values, open: false }).errors;
        prop_assert!(errors.iter().all(|it| !it.message.contains("hunter2")));
        prop_assert_eq!([objects[0]["a"].text(), objects[0]["z"].text()], ["kept", "kept"]);
    }
}
