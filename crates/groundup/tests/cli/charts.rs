//! How the binary finds helm, and `catalogue draft`.

use crate::common::*;

#[test]
fn without_helm_the_chart_is_unseen_and_the_report_says_why() {
    let first = layer("a", WAITS, &[&local_release("app", RETRIES_FOR_EVER)]);
    let repository =
        Repository::with(&[&chart("app", &widget()), &first, &layer("b", &after("a"), &[])]);
    let mut command = repository.command(&["check", "--format=json"]);
    command.env("PATH", "");
    Run::of(command).report().has(&[]).misses(&["helm"]);
}

#[test]
fn a_drafted_entry_finds_what_the_render_finds() {
    let source =
        Repository::of(&[&chart("gizmo", ""), "#- charts/gizmo/crds/widget.yaml", &crd("Widget")]);
    let draft = source.run(&["catalogue", "draft", "charts/gizmo"]).stdout;
    let beside = layer("a", "", &[&release("gizmo", ""), &widget()]);
    check(&["#- groundup.toml\ncatalogue = ['entries']\n#- entries/gizmo.yaml", &draft, &beside])
        .has(&["error deadlock crd"])
        .misses(&[]);
}
