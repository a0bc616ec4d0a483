//! Marks, and what is printed of them.

use groundup_manifest::secret::{Scrubber, expose, hide, lines_with_values, map, mark, same};
use groundup_manifest::{Dialect, Node, ObjectId, Origin, Scalar, parse, to_yaml};

fn yaml(text: &str) -> Node {
    parse(text, &Origin::default(), Dialect::Kubectl).expect("good YAML").remove(0)
}

#[test]
fn a_mark_holds_nothing_of_its_value_and_prints_as_its_label() {
    let sentence = format!("Secret {}-tls is absent", mark("hunter2", "${TEAM}"));
    assert!(!sentence.contains("hunter2"));
    assert_eq!(hide(&sentence), "Secret ${TEAM}-tls is absent");
    assert_eq!(expose(&sentence), "Secret hunter2-tls is absent");
}

#[test]
fn text_that_only_looks_like_a_mark_stays_as_it_is() {
    let forged = "\u{FDD0}team0000000000000000\u{FDD1} \u{FDD1}\u{FDD0}";
    assert_eq!([expose(forged), hide(forged)], [forged; 2]);
}

#[test]
fn a_marked_name_is_the_name_that_it_stands_for() {
    let id = |name: &str| ObjectId::new("", "Namespace", "", name);
    let marked = format!("team-{}", mark("a", "${TEAM}"));
    assert!(same(&marked, "team-a") && !same(&marked, "team-b"));
    assert!(std::collections::HashSet::from([id("team-a")]).contains(&id(&marked)));
    assert!(id(&marked) < id("team-b"));
}

#[test]
fn a_marked_number_keeps_its_type_and_no_serializer_shows_it() {
    let pin =
        Node::scalar(Scalar::plain(mark("918", "${PIN}"), Dialect::Kubectl), &Origin::default());
    assert_eq!(pin.as_int(), Some(918));
    assert_eq!(hide(&pin.to_json().to_string()), "\"${PIN}\"");
    assert_eq!(to_yaml(&pin.hidden()), "${PIN}\n");
    assert_eq!(pin.exposed().to_json(), 918);
}

#[test]
fn a_part_of_a_marked_value_is_marked() {
    let host = |url: &str| url.split('/').nth(2).unwrap_or_default().to_owned();
    let whole = map(&mark("https://hunter2.test/a", "${URL}"), host);
    assert_eq!([expose(&whole), hide(&whole)], ["hunter2.test", "${URL}"]);
    let part = map(&format!("https://git.{}/a", mark("hunter2.test", "${DOMAIN}")), host);
    assert_eq!(hide(&part), "git.${DOMAIN}");
}

#[test]
fn the_values_of_a_secret_are_hidden_wherever_and_however_it_is_written() {
    let secret = "apiVersion: v1, kind: Secret, metadata: {name: login";
    for text in [
        format!("{{{secret}}}, stringData: {{word: hunter2}}}}"),
        format!("{{{secret}}}, stringdata: {{word: hunter2}}}}"),
        format!("{{{secret}}}, spec: {{data: {{word: hunter2}}}}}}"),
        format!("{{{secret}}}, word: hunter2}}"),
        format!("{{{secret}}}, stringData: word=hunter2}}"),
        format!("{{{secret}}}, data: [hunter2]}}"),
        format!("{{{secret}}}, data: {{word: {{hunter2: a}}}}}}"),
        format!("{{{secret}, stringData: {{word: hunter2}}}}}}"),
        format!("{{{secret}, annotations: {{last: '{{{secret}}}, data: {{a: hunter2}}}}'}}}}}}"),
        format!("{{values: {{extra: [\"{{{secret}}}, strigData: {{word: hunter2}}}}\"]}}}}"),
        "{template: \"kind: Secret\\n{{ if a }}\\ndata: {word: hunter2}\"}".into(),
        "{target: {kind: Secret}, patch: '[{op: add, path: /x, value: hunter2}]'}".into(),
        "{target: {name: a}, patch: '[{op: add, path: /data/word, value: hunter2}]'}".into(),
        "{target: {name: a}, patch: 'stringData: {word: hunter2}'}".into(),
        "{secretGenerator: [{name: login, literals: [word=hunter2, hunter2]}]}".into(),
        "{kind: SecretList, items: [{metadata: {name: login}, data: {word: hunter2}}]}".into(),
    ] {
        let shown = to_yaml(&yaml(&text).hidden());
        assert!(shown.contains("(hidden)") && !shown.contains("hunter2"), "{text}\n{shown}");
    }
}

#[test]
fn what_only_refers_to_a_secret_is_shown() {
    for text in [
        "{valuesFrom: [{kind: Secret, name: login, valuesKey: a, optional: true}]}",
        "{healthChecks: [{apiVersion: v1, kind: Secret, name: login, namespace: a}]}",
        "{target: {kind: ConfigMap}, patch: '[{op: add, path: /data/colour, value: red}]'}",
        "{target: {kind: ExternalSecret}, patch: 'spec: {refreshInterval: 1h}'}",
        "{kind: CustomResourceDefinition, spec: {properties: {stringData: {type: object}}}}",
        "{kind: ConfigMap, data: {notes: 'a Secret of some kind'}}",
    ] {
        assert_eq!(yaml(text).hidden(), yaml(text));
    }
}

#[test]
fn the_lines_of_a_value_are_found_in_a_file() {
    let file = "kind: Secret\nmetadata: {name: a}\nstringData:\n  key: |\n    one\n\n    two\ntype: Opaque\n";
    assert_eq!(Vec::from_iter(lines_with_values(file)), [4, 5, 6, 7]);
    assert_eq!(
        Vec::from_iter(lines_with_values("kind: Secret\n{{ if a }}\ndata: {}\n")),
        [1, 2, 3]
    );
    assert!(lines_with_values("kind: Service\n{{ if a }}\nspec: {}\n").is_empty());
}

#[test]
fn a_login_in_a_url_is_hidden() {
    for (url, shown) in [
        (
            "https://oauth2:hunter2@git.test/a.git//b?ref=v1",
            "https://(hidden)@git.test/a.git//b?ref=v1",
        ),
        ("https://hunter2@git.test/a", "https://(hidden)@git.test/a"),
        ("https://me:hun@ter2@git.test/a@v1", "https://(hidden)@git.test/a@v1"),
        ("git::https://me:hun/ter2@git.test/a", "git::https://(hidden)@git.test/a"),
        ("postgres://app:1234@db:5432/app", "postgres://app:(hidden)@db:5432/app"),
        ("postgres://app:12/h@n'ter/2@db/app", "postgres://app:(hidden)@db/app"),
        ("amqp://app:$(hunter2@db", "amqp://app:(hidden)@db"),
        ("git+https://hunter2@git.test/a", "git+https://(hidden)@git.test/a"),
        ("a://u:one@h,b://u:two@h", "a://u:(hidden)@h,b://u:(hidden)@h"),
        ("jdbc:sqlserver://db;password=hunter2", "jdbc:sqlserver://db;password=(hidden)"),
        ("redis://:hunter2@cache", "redis://:(hidden)@cache"),
        (
            "https://git.test/a?ref=v1&private_token=hunter2",
            "https://git.test/a?ref=v1&private_token=(hidden)",
        ),
    ] {
        assert_eq!(hide(url), shown);
        assert_eq!(hide(shown), shown);
    }
    for url in [
        "ssh://git@git.test:22/a.git",
        "oci://registry.test:5000/charts/web@sha256:00",
        "https://git.test/a@v1",
        "https://web.test:8080?email=a@b.test",
        "https://[::1]:8443/a@v1",
        "postgres://app:${WORD//@/%40}@db",
        "postgres://app:$(WORD)@db",
        "https://${USER:=me}:${TOKEN}@git.test",
    ] {
        assert_eq!(hide(url), url);
    }
}

fn scrubber(values: &[(&str, &str)]) -> Scrubber {
    let mut scrubber = Scrubber::default();
    values.iter().for_each(|(label, value)| scrubber.add_marked(&mark(value, label)));
    scrubber
}

#[test]
fn a_servers_message_loses_every_spelling_of_a_value() {
    let scrubber = scrubber(&[("${A}", "hunter\"2"), ("${B}", "z9"), ("${C}", "0123456")]);
    assert_eq!(
        scrubber.scrub(r#""hunter\"2", aHVudGVyIjI=, db-z9, 42798, but fuzz9"#),
        r#""${A}", ${A}, db-${B}, (hidden), but fuzz9"#
    );
    assert_eq!(
        scrubber.scrub_refusal(r#"a: Invalid value: "z9": no; b: Invalid value: "Z9!": no"#),
        r#"a: Invalid value: "${B}": no; b: Invalid value: (hidden): no"#
    );
}

#[test]
fn a_plain_name_or_a_count_is_not_hidden_by_chance() {
    let mut scrubber = scrubber(&[("${APP}", "wiki"), ("${N}", "1")]);
    scrubber.keep_name("wiki-db");
    assert_eq!(
        scrubber.scrub(r#"wiki-db: 0 of 1 pods; wiki lacks "1""#),
        r#"wiki-db: 0 of 1 pods; ${APP} lacks "${N}""#
    );
}
