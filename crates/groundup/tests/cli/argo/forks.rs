//! Roots that follow a branch of another remote than the checkout's.

use super::*;

#[test]
fn the_checkout_is_not_the_branch_of_a_fork() {
    let with_branch_of = |url: &str| {
        let at =
            |path| format!("source: {{repoURL: '{url}', path: {path}, targetRevision: trial}}");
        let trial = format!(
            "#- trial.yaml\n{}#- trial/gone.yaml\n{}",
            application("root", &at("trial")),
            application("gone", &at("gone"))
        );
        let repository = rooted(&[&app("shop", "", &[&config_map("a", "")]), &trial]).committed();
        repository.git(&["remote", "add", "origin", URL]);
        repository.check(&["--min-coverage=0"]).errors()
    };
    assert_eq!(with_branch_of(&URL.replace("team", "visitor")), 0);
    assert_eq!(with_branch_of(URL), 1);
}
