//! What the tests of the output formats share: other people's readers, and repositories to show.

use std::path::Path;
use std::process::Command;

use groundup_testkit::{folder, workspace};
use serde_json::Value;

use crate::common::*;

/// A name that means something in each format. It goes within single quotes in YAML.
pub(crate) const MARKUP: &str =
    r#"</script><img src=x onerror=alert(1)>"]; *a* `b` [c](d) &lt; \N %0A @team"#;

/// What `tests/node/read.mjs` makes of `text`.
pub(crate) fn read_as(format: &str, text: &str, arguments: &[&str]) -> Value {
    let installed = workspace().join("node_modules").is_dir();
    assert!(installed, "the npm packages are not installed: run scripts/test, which installs them");
    let scratch = folder("");
    let file = scratch.path().join(format!("output.{format}"));
    std::fs::write(&file, text).unwrap();
    let mut node = Command::new("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/node/read.mjs"));
    node.arg(format).arg(file).args(arguments);
    serde_json::from_str(&Run::of(node).ends(0, &[]).stdout).unwrap()
}

/// `first` waits for a pod whose Secret comes with `second`, which comes after it; then `third`.
pub(crate) fn deadlocked() -> Repository {
    Repository::with(&[
        &layer("first", WAITS, &[&deployment("web", "", &reads("login"))]),
        &layer("second", &after("first"), &[&secret("default/login", "")]),
        &layer("third", &after("second"), &[&config_map("default/c", "")]),
    ])
}

/// A unit named [`MARKUP`], which waits for itself.
pub(crate) fn with_markup() -> Repository {
    let unit = kustomization(MARKUP, &format!("path: ./a, {}", after(&format!("'{MARKUP}'"))));
    Repository::with(&["#- cluster/a.yaml", &unit, "#- a/all.yaml", &config_map("default/c", "")])
}

/// A unit and an object that are named after the value of a Secret, `hunter2`.
pub(crate) fn with_a_secret_name() -> Repository {
    let spec = "postBuild: {substituteFrom: [{kind: Secret, name: settings}]}";
    let child = kustomization("team-${TEAM}", "path: ./b, dependsOn: [{name: absent}]");
    Repository::with(&[
        "#- cluster/settings.yaml",
        &secret("flux-system/settings", "TEAM: hunter2"),
        &layer("a", spec, &[&child, &deployment("web", "", &reads("'login-${TEAM}'"))]),
        "#- b/all.yaml",
        &config_map("default/c", ""),
    ])
}
