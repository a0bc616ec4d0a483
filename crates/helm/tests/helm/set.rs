//! `targetPath`, compared with helm's own `--set`.

use std::fs;

use groundup_helm::{set_literal_value, set_value};
use groundup_manifest::{Node, Origin};
use groundup_testkit::fuzz::{garbled, seeded};
use groundup_testkit::{folder, tool};
use proptest::prelude::*;

use crate::{chart_yaml, yaml};

const BEFORE: &str = "{map: {kept: 1}, list: [a, {kept: 1}], text: a}";

fn string(text: &str) -> Node {
    Node::string(text, &Origin::new("secret.yaml", 7))
}

#[test]
fn values_are_set_as_helm_sets_them() {
    let template = "#- templates/a.yaml\nvalues: {{ toJson .Values }}";
    let chart = folder(&format!("#- Chart.yaml\n{}{template}", chart_yaml("a")));
    let before = chart.path().join("before.yaml");
    fs::write(&before, BEFORE).unwrap();
    for (path, value) in [
        ("map.new", "text"),
        ("a", "TRUE"),
        ("a", "yes"),
        ("a", "-12"),
        ("a", "012"),
        ("a", "1.5"),
        ("a", ""),
        ("a", "x=y.z[0]\n"),
        ("a", "{x,2}"),
        ("a", "{}"),
        ("a", "{x"),
        ("a", "x,b=y"),
        ("a", "x,y"),
        ("a", "x,"),
        ("a", r"x\,y"),
        (r"a\.b.c", "x"),
        ("list[1].new", "x"),
        ("list[3]", "x"),
        ("a[1][0]", "x"),
        ("a[-1]", "x"),
        ("a[70000]", "x"),
        ("text.below", "x"),
        ("map[0]", "x"),
    ] {
        let mut helm = tool("helm");
        helm.arg("template").arg(chart.path()).arg("--values").arg(&before);
        let output = helm.arg(format!("--set={path}={value}")).output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let expected = output.status.success().then(|| yaml(&printed)["values"].to_json());

        let mut values = yaml(BEFORE);
        let actual = set_value(&mut values, path, &string(value)).ok().map(|()| values.to_json());
        assert_eq!(actual, expected, "{path}={value}");
    }
}

#[test]
fn quotes_keep_a_value_a_string() {
    let mut values = yaml("{}");
    set_value(&mut values, "a.b", &string("'true'")).unwrap();
    assert_eq!(values, yaml("a: {b: 'true'}"));
    assert_eq!(values.at("a.b").origin.to_string(), "secret.yaml:7");
}

#[test]
fn a_literal_value_is_taken_whole() {
    let (mut values, text) = (yaml("{}"), string(r#"{"a": [1, "\n"]}"#));
    set_literal_value(&mut values, "a", &text).unwrap();
    assert_eq!(values["a"], text);
}

#[test]
fn an_error_does_not_quote_the_value() {
    let error = set_value(&mut yaml("{}"), "password", &string("hunter,two")).unwrap_err();
    assert_eq!(
        error.message,
        r"cannot set `password`: a key has no value; a comma in the value must be written `\,`"
    );
}

#[test]
fn indices_cannot_fill_the_memory() {
    let error = set_value(&mut yaml("{}"), "a[65536][65536]", &string("x")).unwrap_err();
    assert!(error.message.ends_with("its indices make lists too long"), "{error}");
}

const PATHS: &[&str] = &["map.new", r"a\.b.c", "list[1].new", "a[1][0]"];
const VALUES: &[&str] = &["hunter2", "{hunter2,2}", "'hunter2'", r"hunter2\,b,c[0]=é"];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_assignment_is_made_or_refused_without_its_value(path in garbled(PATHS), value in garbled(VALUES)) {
        let mut values = yaml(BEFORE);
        match set_value(&mut values, &path, &string(&value)) {
            Ok(()) => prop_assert_ne!(values, yaml(BEFORE)),
            Err(error) => prop_assert!(!error.message.contains("hunter2"), "{error}"),
        }
    }

    #[test]
    fn any_literal_value_is_taken_whole(value in garbled(VALUES)) {
        let mut values = yaml("{}");
        set_literal_value(&mut values, "a", &string(&value)).expect("it is set");
        prop_assert_eq!(values.to_json(), serde_json::json!({"a": value}));
    }
}
