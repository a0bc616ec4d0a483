//! Edits keep every other byte.
#![cfg(test)]

use groundup_manifest::edit::{Editor, Key};
use groundup_manifest::{Dialect, Node, Origin, parse};

fn value(yaml: &str) -> Node {
    parse(yaml, &Origin::default(), Dialect::Kustomize).unwrap().remove(0)
}

fn item(index: usize) -> Vec<Key> {
    [Key::path("spec.after"), vec![Key::Index(index)]].concat()
}

/// Asserts the edit with either line ending, and with and without a final break.
#[track_caller]
fn edits(before: &str, after: &str, edit: impl Fn(&Editor) -> Option<String>) {
    for ending in ["\n", "\r\n"] {
        for last in ["", "\n"] {
            let [before, after] = [before, after]
                .map(|it| format!("# é\n---\n---\n{it}{last}").replace('\n', ending));
            assert_eq!(edit(&Editor::new(&before).unwrap()), Some(after));
        }
    }
}

#[test]
fn an_item_is_removed_with_its_lines_and_the_last_takes_its_key() {
    let remove = |index| move |editor: &Editor| editor.remove(0, &item(index));
    edits(
        "spec:\n  after:\n    # one\n    - name: a # why\n      x: y\n    - name: b",
        "spec:\n  after:\n    # one\n    - name: b",
        remove(0),
    );
    edits("spec:\n  after:\n  - a\n  - b", "spec:\n  after:\n  - a", remove(1));
    edits("spec:\n  after:\n  - a\n  wait: true # stays", "spec:\n  wait: true # stays", remove(0));
    edits("spec: {after: [{name: a}, b], c: d}", "spec: {after: [b], c: d}", remove(0));
    edits("spec: {c: d, after: [a]}", "spec: {c: d}", remove(0));
}

#[test]
fn an_item_is_added_in_the_style_of_its_list() {
    let append = |editor: &Editor| editor.append(0, &Key::path("spec.after"), &value("{name: z}"));
    edits(
        "spec:\n  after:\n  - name: a # why\n  b: c",
        "spec:\n  after:\n  - name: a # why\n  - name: z\n  b: c",
        append,
    );
    edits("spec:\n  b: |-\n    text", "spec:\n  b: |-\n    text\n  after:\n    - name: z", append);
    edits("spec:\n  after: []", "spec:\n  after: [{name: z}]", append);
    edits("spec:\n  after:\n  b: c", "spec:\n  after:\n    - name: z\n  b: c", append);
    edits("{spec: {b: c}}", "{spec: {b: c, after: [{name: z}]}}", append);
}

#[test]
fn a_value_is_set_with_the_keys_on_its_way() {
    let set = |editor: &Editor| editor.set(0, &Key::path("spec.install.retries"), &value("-1"));
    edits(
        "spec:\n  install:\n    retries: 3 # few",
        "spec:\n  install:\n    retries: -1 # few",
        set,
    );
    edits(
        "spec:\n  a: 'b'\n# end\nc: d",
        "spec:\n  a: 'b'\n  install:\n    retries: -1\n# end\nc: d",
        set,
    );
    edits("spec:\n  install: {}", "spec:\n  install: {retries: -1}", set);
}

#[test]
fn items_and_documents_move_with_their_comments() {
    edits("l:\n- a\n# about b\n- b", "l:\n# about b\n- b\n- a", |it| {
        it.promote(0, &Key::path("l"), 1, 0)
    });
    let editor = Editor::new("a: 1\n---\n# about b\nb: 2\n---\nc: 3\n").unwrap();
    assert_eq!(editor.cut(1), Some(("a: 1\n---\nc: 3\n".into(), "# about b\nb: 2\n".into())));
    assert_eq!(editor.cut(0), Some(("# about b\nb: 2\n---\nc: 3\n".into(), "a: 1\n".into())));
}

#[test]
fn an_edit_that_an_alias_would_spread_is_refused() {
    let editor = Editor::new("spec:\n  after: &list\n  - a\n  - b\nother: *list\n").unwrap();
    assert_eq!(editor.remove(0, &item(0)), None);
    assert_eq!(editor.append(0, &Key::path("other"), &value("c")), None);
}
