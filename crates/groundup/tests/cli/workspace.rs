//! The manifests of the workspace leave no test out.

use std::fs;

use groundup_testkit::cases::files_of;
use groundup_testkit::workspace;

#[test]
fn a_crate_that_builds_no_unit_tests_has_none() {
    for member in fs::read_dir(workspace().join("crates")).unwrap() {
        let member = member.unwrap().path();
        let manifest = fs::read_to_string(member.join("Cargo.toml")).unwrap();
        if manifest.lines().any(|line| line == "test = false") {
            for (name, source) in files_of(&member.join("src")) {
                let has_tests = ["#[test]", "#[tokio::test", "#[cfg(test)]"]
                    .iter()
                    .any(|mark| source.contains(mark));
                assert!(
                    !has_tests,
                    "{name} has tests: remove `test = false` in {}",
                    member.display()
                );
            }
        }
    }
}
