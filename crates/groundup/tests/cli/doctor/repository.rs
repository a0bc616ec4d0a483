//! `doctor --entry`.

use super::*;

#[test]
fn the_cluster_is_picked_by_its_units() {
    let repository = Repository::with(&[&SYNC.replace("cluster", "staging")]);
    assert_eq!(compare(&repository, &[]).0["entry"], "cluster");
    let other = doctor(&repository, &[".", "--entry=staging", "--format=json"], &[]).report();
    assert_eq!(other.0["entry"], "staging");
    let neither = Repository::of(&[&SYNC.replace("cluster", "a"), &SYNC.replace("cluster", "b")]);
    doctor(&neither, &["."], &[]).refused("name one with --entry: a, b");
}
