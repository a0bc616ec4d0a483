//! `fix --guards-only`.

use groundup_testkit::moves::*;

use super::*;

#[test]
fn a_move_comes_with_a_guard_that_can_be_merged_first() {
    let repository = broken("core/custom-resource-beside-its-chart");
    let root = repository.files.path();
    let before = files_of(root);
    repository.run(&["fix"]).ends(1, &["would delete", "merge in two steps"]);
    repository.run(&["fix", "--write", "--guards-only"]).ends(0, &["wrote the guards"]);

    let guarded = files_of(root);
    assert!(guarded.keys().eq(before.keys()));
    assert!(guarded.values().any(|it| it.contains("kustomize.toolkit.fluxcd.io/prune: disabled")));
    assert!(repository.check(&[]).errors() > 0);
    repository.run(&["fix", "--write"]).ends(0, &["move "]).never_says(&["merge in two steps"]);
    assert_eq!(repository.check(&[]).errors(), 0);
}

#[test]
fn only_the_files_that_move_are_guarded() {
    let repository = Repository::with(&[
        &layer("infra", PRUNES, &[&widget()]),
        &operator("infra/op.yaml"),
        &second_cluster(),
        "#- second/all.yaml",
        &kustomization("other", PRUNES),
        "#- other/all.yaml",
        &crd("Widget"),
        &widget(),
    ]);
    repository.run(&["fix", "--write", "--guards-only"]).ends(0, &["wrote the guards to 1 file"]);
    assert!(repository.read("infra/all.yaml").contains(GUARD));
}
