//! Reading and writing YAML.
#![cfg(test)]

use groundup_manifest::{Dialect, Error, File, Node, Origin, parse, parse_embedded, path, to_yaml};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

fn read(text: &str) -> Result<Vec<Node>, Error> {
    File::new("a.yaml", text).documents().map(<[Node]>::to_vec)
}

#[test]
fn a_value_is_placed_on_the_line_of_its_key() {
    let documents = read("---\na: 1\n---\nspec:\n  list:\n    - x\n    - y\n").unwrap();
    let list = documents[1].at("spec.list");
    assert_eq!(list.origin.to_string(), "a.yaml:5");
    assert_eq!(list.items()[1].origin.line(), 7);
}

#[test]
fn a_messy_file_reads_like_a_clean_one() {
    let clean = read("a: |\n  one\n  two\nb: {c: 1, d: 2}\n").unwrap();
    for messy in [
        "\u{FEFF}a: |\r\n  one\r\n  two\r\nb: {c: 1, d: 2}\r\n",
        "---\n# nothing\n---\na: |\n  one\n  two\nb: {c: 1, d: 2}\n---\n",
        "a: |\n  one\n  two\nb:\n  <<: {c: 0, d: 2}\n  c: 1",
    ] {
        assert_eq!(read(messy).unwrap(), clean, "{messy:?}");
    }
}

#[test]
fn an_alias_is_placed_where_it_is_used() {
    let document = &read("a: &x {k: v}\nb: *x\n").unwrap()[0];
    assert_eq!(document["b"].to_json(), json!({"k": "v"}));
    assert_eq!((document["b"].origin.line(), document.at("b.k").origin.line()), (2, 1));
}

#[test]
fn a_patch_in_a_block_keeps_its_lines() {
    let document = &read("patch: |\n  a: 1\n  b: 2\nlist:\n- |-\n  a: 1\n  b: 2\n").unwrap()[0];
    let line = |string| parse_embedded(string, Dialect::Kustomize).unwrap()[0]["b"].origin.line();
    assert_eq!((line(&document["patch"]), line(&document["list"].items()[0])), (3, 7));
}

#[test]
fn a_repeated_key_depends_on_the_dialect() {
    let text = "a: 1\na: 2\n";
    assert_eq!(
        read(text).unwrap_err().to_string(),
        "a.yaml:2: key `a` is already defined on line 1"
    );
    let documents = parse(text, &Origin::default(), Dialect::Kubectl).unwrap();
    assert_eq!(documents[0].to_json(), json!({"a": 2}));
}

#[test]
fn bad_syntax_names_its_line() {
    assert_eq!(read("a: 1\nb: c: d\n").unwrap_err().origin.line(), 2);
}

#[test]
fn an_alias_bomb_is_refused() {
    let mut text = String::from("a0: &a0 x\n");
    for level in 1..12 {
        text += &format!("a{level}: &a{level} [{}]\n", format!("*a{} ,", level - 1).repeat(9));
    }
    assert!(read(&text).unwrap_err().message.contains("aliases add more than"));
}

#[test]
fn a_path_cannot_leave_its_tree() {
    assert_eq!(path::join("a/b", "../c/./d").as_deref(), Some("a/c/d"));
    assert_eq!(path::join("a", "../../etc"), None);
}

fn any_json() -> impl Strategy<Value = Json> {
    let text = "[ -~\n\té\u{85}]{0,8}|yes|null|0x1f|2024-01-01|<<";
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        text.prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 32, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec((text, inner), 0..4).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_reads_back_in_every_dialect(value in any_json()) {
        let json = json!({"value": value});
        let text = to_yaml(&Node::from_json(&json, &Origin::default()));
        for dialect in [Dialect::Kustomize, Dialect::Kubectl] {
            prop_assert_eq!(&parse(&text, &Origin::default(), dialect).unwrap()[0].to_json(), &json);
        }
    }
}
