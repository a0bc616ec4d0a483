//! The example plans, and short ways to write a Nickel plan.

use std::fs;

use super::Repository;

const HEAD: &str = "#- manifest_plan.ncl\nlet mp = import \"schemas/lib/manifest_plan.ncl\" in { manifest_plan | mp.ManifestPlan = {";

/// A copy of one of the plans in `tests/plans`.
pub(crate) fn example(name: &str) -> Repository {
    let folder = groundup_testkit::workspace().join("crates/groundup/tests/plans").join(name);
    let fixture = |entry: walkdir::DirEntry| {
        let text = fs::read_to_string(entry.path()).ok()?;
        Some(format!("#- {}\n{text}", entry.path().strip_prefix(&folder).unwrap().display()))
    };
    let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
    Repository::of(&[&files.filter_map(fixture).collect::<String>()])
}

/// A Nickel plan of these operations.
pub(crate) fn plan_of(operations: &str) -> String {
    format!("{HEAD}\n{operations}\n}} }}")
}

pub(crate) fn steps(steps: &[&str]) -> String {
    let step = |words: &&str| match words.split_once(' ') {
        Some((action, file)) => format!("{{ action = '{action}, file = \"{file}\" }}"),
        None => format!("{{ action = '{words} }}"),
    };
    format!("[{}]", steps.iter().map(step).collect::<Vec<_>>().join(",\n"))
}
