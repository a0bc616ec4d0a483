//! Every tree of `tests/cases` is rehearsed, and ends as `check` says.

use std::fs;

use super::rehearse::{causes, rehearsed};
use super::reused::ReusedPlane;
use super::*;

/// The units that check calls blocked are stuck, and no other is unless a prerequisite is open.
fn agrees(case: &Path, tree: &str, plane: &mut ReusedPlane) {
    let described: Value =
        serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
    let entry = described["entry"].as_str().map(|it| format!("--entry={it}"));
    let (tree, cache) = (case.join(tree), groundup_testkit::folder(""));
    let run = |verb| {
        Run::of(command(
            &tree,
            cache.path(),
            &[&[verb, "--format=json"], &Vec::from_iter(entry.as_deref())[..]].concat(),
        ))
    };
    let check = run("check").report();
    // Only the binary can be given the pinned helm, on its `PATH`.
    let rehearsal = match has_a_chart(&tree) {
        true => rehearsed(run("rehearse")),
        false => plane.rehearse(&tree, described["entry"].as_str()),
    };
    let in_state = |units: &[Value], state: &str| -> Vec<Value> {
        units.iter().filter(|it| it["state"] == state).map(|it| it["id"].clone()).collect()
    };
    let (blocked, stuck) = (
        in_state(check.list("units"), "blocked"),
        in_state(rehearsal["units"].as_array().unwrap(), "stuck"),
    );
    let has_a_prerequisite = check
        .list("findings")
        .iter()
        .any(|it| it["class"] == "missing" && it["severity"] == "warning");
    let said =
        format!("{}: {:#?} {:#}", tree.display(), causes(&rehearsal), rehearsal["disagreements"]);
    assert!(
        stuck == blocked || (has_a_prerequisite && blocked.iter().all(|it| stuck.contains(it))),
        "{said}"
    );
    assert_eq!(rehearsal["disagreements"], Value::Array(Vec::new()), "{said}");
    assert_eq!(causes(&rehearsal).is_empty(), stuck.is_empty(), "{said}");
}

fn has_a_chart(tree: &Path) -> bool {
    walkdir::WalkDir::new(tree).into_iter().flatten().any(|file| file.file_name() == "Chart.yaml")
}

fn all_agree(group: &str, tree: &str, count: usize) {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(group));
    let cases = cases.unwrap().map(|it| it.unwrap().path()).filter(|it| it.join(tree).is_dir());
    let mut plane = ReusedPlane::default();
    assert_eq!(cases.map(|case| agrees(&case, tree, &mut plane)).count(), count);
}

#[test]
fn every_case_sticks_as_check_says_core() {
    all_agree("core", "broken", 13);
}

#[test]
fn every_case_sticks_as_check_says_flux() {
    all_agree("flux", "broken", 18);
}

#[test]
fn every_repair_comes_up_core() {
    all_agree("core", "fixed", 14);
}

#[test]
fn every_repair_comes_up_flux() {
    all_agree("flux", "fixed", 23);
}

#[test]
fn every_case_sticks_as_check_says_argo() {
    all_agree("argo", "broken", 5);
}

#[test]
fn every_repair_comes_up_argo() {
    all_agree("argo", "fixed", 6);
}
