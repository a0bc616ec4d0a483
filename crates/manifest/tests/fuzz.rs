//! Whatever the text, reading, writing and editing it keep their promises.
#![cfg(test)]

use groundup_manifest::edit::{Editor, Key};
use groundup_manifest::{Dialect, Error, Node, Origin, parse, path, to_yaml};
use groundup_testkit::fuzz::{garbled, seeded};
use proptest::prelude::*;
use proptest::sample::Index;

const TEXTS: &[&str] = &[
    "# é\nkind: A # why\nspec:\n  after:\n    # one\n    - name: a\n      x: 'y'\n    - name: b\n  wait: true\n",
    "a:\r\n- 1\r\n- [2, {b: c}]\r\n- - d\r\n  - e\r\n---\r\n---\r\nf:\r\ng: ~",
    "a: &a {b: 0x1f, c: 1e3}\nd:\n  <<: *a\n  e: *a\n? f\n: !!str 1\n",
    "a: |\n  one\n\n  two\nb: >-\n  three\nc:\n  - |+\n    é\n\n  - \"x\\ty\"\n...\n---\n- z\n",
    "{a: [1, 2,], \"b\": {c: , d: [é]},\n e: 2024-01-01}\n--- # two\nb: []\n",
];

fn read(text: &str, dialect: Dialect) -> Result<Vec<Node>, Error> {
    parse(text, &Origin::new("a.yaml", 1), dialect)
}

fn paths(node: &Node) -> Vec<Vec<Key>> {
    let items = node.items().iter().enumerate().map(|(index, it)| (Key::Index(index), it));
    let children = items.chain(node.entries().map(|(key, it)| (key.into(), it)));
    let below = children.flat_map(|(key, child)| {
        paths(child).into_iter().map(move |rest| [vec![key.clone()], rest].concat())
    });
    below.chain([Vec::new()]).collect()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_text_is_refused_at_one_of_its_lines_or_survives_being_written(text in garbled(TEXTS)) {
        for dialect in [Dialect::Kustomize, Dialect::Kubectl] {
            match read(&text, dialect) {
                Err(error) => {
                    let lines = 1..=text.split(['\n', '\r']).count() + 1;
                    prop_assert!(lines.contains(&(error.origin.line() as usize)), "{error}");
                }
                Ok(documents) => for document in documents {
                    let again = read(&to_yaml(&document), dialect).unwrap();
                    prop_assert_eq!(again[0].to_json(), document.to_json());
                },
            }
        }
    }

    #[test]
    fn an_edit_is_given_up_or_does_what_was_asked(text in garbled(TEXTS), picks: [Index; 3]) {
        let editor = Editor::new(&text).filter(|it| !it.documents.is_empty());
        let Some(editor) = editor.or_else(|| Editor::new(TEXTS[0])) else {
            panic!("the samples parse");
        };
        let (count, origin) = (editor.documents.len(), Origin::default());
        let document = picks[0].index(count);
        let path = picks[1].get(&paths(&editor.documents[document])).clone();
        let values = read("[é, {a: [b]}, 'x: y', \"a\\nb\"]", Dialect::Kustomize).unwrap();
        let value = picks[2].get(values[0].items());
        let at = |text: &str, path: &[Key]| Editor::new(text)?.get(document, path).map(Node::to_json);
        let old = editor.get(document, &path).unwrap();

        for path in [path.clone(), [path.clone(), Key::path("new.key")].concat()] {
            if let Some(text) = editor.set(document, &path, value) {
                prop_assert_eq!(at(&text, &path), Some(value.to_json()));
            }
        }
        if let Some(text) = editor.append(document, &path, value) {
            let longer = Node::sequence(old.items().iter().chain([value]).cloned(), &origin);
            prop_assert_eq!(at(&text, &path), Some(longer.to_json()));
        }
        if let Some(text) = editor.remove(document, &path) {
            prop_assert_ne!(at(&text, &[]), Some(editor.documents[document].to_json()));
        }
        if let [_, .., last] = old.items()
            && let Some(text) = editor.promote(document, &path, old.items().len() - 1, 0)
        {
            prop_assert_eq!(&at(&text, &path).unwrap()[0], &last.to_json());
        }
        if let Some((rest, own)) = editor.cut(document) {
            let counts = [rest, own].map(|it| read(&it, Dialect::Kustomize).unwrap().len());
            prop_assert_eq!(counts, [count - 1, 1]);
        }
    }

    #[test]
    fn a_joined_path_stays_in_its_tree(relative in garbled(&["../a/./b", "/a/../../b", "a//b/.."])) {
        let joined = path::join("one/two", &relative).unwrap_or_default();
        prop_assert!(joined.is_empty() || joined.split('/').all(|it| !["", ".", ".."].contains(&it)));
    }
}
