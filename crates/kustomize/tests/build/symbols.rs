//! Substitution with values that are unknown, which no real tool can be asked about.

use groundup_kustomize::{Substitution, Variables, substitute};
use groundup_manifest::{Node, Object, Origin};

/// `KNOWN` is `known`, `PAIR` is a Secret's value that breaks plain YAML, and `HIDDEN` is unknown.
fn run(text: &str, open: bool) -> (String, Substitution) {
    let values = [("KNOWN", Some("known")), ("PAIR", Some("hunter2: x")), ("HIDDEN", None)];
    let values = values.map(|(name, value)| (name.to_owned(), value.map(str::to_owned)));
    let origin = Origin::default();
    let fields = [("a", Node::string(text, &origin)), ("z", Node::empty_mapping(&origin))];
    let mut objects = [Object(Node::mapping(fields, &origin))];
    let outcome = substitute(&mut objects, &Variables { values: values.into(), open });
    (objects[0]["a"].text().to_owned(), outcome)
}

#[test]
fn an_unknown_value_stays_as_written() {
    for (text, expected) in [
        ("${KNOWN}.${HIDDEN}", "known.${HIDDEN}"),
        ("${HIDDEN:=default}", "${HIDDEN:=default}"),
        ("${HIDDEN/a/${KNOWN}} $$", "${HIDDEN/a/${KNOWN}} $"),
        ("${KNOWN#${HIDDEN}}", "${KNOWN#${HIDDEN}}"),
        ("${KNOWN:-${HIDDEN}}", "known"),
        ("${ABSENT:-a.${HIDDEN}}", "a.${HIDDEN}"),
        ("*.${HIDDEN:-it's} ${KNOWN}", "*.${HIDDEN:-it's} known"),
        ("${HIDDEN}${PAIR}", "${HIDDEN}${PAIR}"),
        ("ENC[AES256_GCM,data:AAAA,type:str]", "ENC[AES256_GCM,data:AAAA,type:str]"),
    ] {
        let (result, outcome) = run(text, false);
        assert_eq!(result, expected);
        assert!(outcome.errors.is_empty() && outcome.undefined.is_empty(), "{text}: {outcome:?}");
    }
}

#[test]
fn an_open_set_makes_other_names_unknown() {
    let text = "x${A}${B:-b}${C^^}";
    let (closed, outcome) = run(text, false);
    assert_eq!(closed, "xb");
    assert_eq!(outcome.undefined.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["A", "C"]);

    let (open, outcome) = run(text, true);
    assert_eq!(open, text);
    assert_eq!(outcome.undefined, []);
}

#[test]
fn an_error_leaves_the_scalar_and_quotes_no_value() {
    for text in ["${PAIR}", "hunter2 ${KNOWN} ${hunter2.x}"] {
        let (result, outcome) = run(text, false);
        assert_eq!(result, text);
        assert_eq!(outcome.errors.len(), 1);
        assert!(!outcome.errors[0].message.contains("hunter2"));
    }
}

#[test]
fn an_expression_that_a_later_scalar_closes_is_no_error() {
    let (result, outcome) = run("${KNOWN:-never closed", false);
    assert_eq!(result, "${KNOWN:-never closed");
    assert_eq!(outcome.errors, []);
}
