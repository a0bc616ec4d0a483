//! Copies of the trees in `crates/groundup/tests`, and checks on a tree that was edited.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::checkout::{tool, workspace};
use crate::repository::Repository;

/// The text of each file below `root`, but for those of Git.
pub fn files_of(root: &Path) -> BTreeMap<String, String> {
    let entries =
        walkdir::WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let files = entries.flatten().filter(|it| it.path().is_file());
    let name =
        |path: &Path| path.strip_prefix(root).expect("a path below the root").display().to_string();
    files
        .map(|it| (name(it.path()), fs::read_to_string(it.path()).expect("a file of text")))
        .collect()
}

/// A copy of `tree`, each file of which has gone through `save`.
pub fn copy_of(tree: &str, save: impl Fn(&str) -> String) -> Repository {
    let copy = Repository::of(&[]);
    for (name, content) in files_of(&workspace().join("crates/groundup/tests").join(tree)) {
        copy.write(&name, &save(&content));
    }
    copy
}

/// A copy of the broken tree of a case.
pub fn broken(case: &str) -> Repository {
    copy_of(&format!("cases/{case}/broken"), str::to_owned)
}

/// Asserts that the real kustomize builds every kustomization below `root`.
pub fn kustomize_builds_all(root: &Path) {
    for index in files_of(root).keys().filter(|it| it.ends_with("kustomization.yaml")) {
        let mut build = tool("kustomize");
        build
            .args(["build", "--load-restrictor=LoadRestrictionsNone"])
            .arg(root.join(index).with_file_name(""));
        let output = build.output().expect("kustomize runs");
        assert!(output.status.success(), "{index}: {}", String::from_utf8_lossy(&output.stderr));
    }
}
