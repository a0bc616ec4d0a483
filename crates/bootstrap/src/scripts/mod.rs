//! Shell scripts, and the files that hold them.

use std::collections::BTreeMap;

use groundup_manifest::{Origin, Tree};

use crate::Program;

pub(crate) fn read(_: &Tree) -> Vec<Program> {
    Vec::new()
}

/// Adds what the shell `script`, which starts at `origin`, does to `program`. `written` has the files
/// that exist when it starts and are not the repository's, each with its text and where that begins.
#[allow(dead_code)]
pub(crate) fn follow(
    _tree: &Tree,
    _script: &str,
    _origin: &Origin,
    _written: BTreeMap<String, (String, Origin)>,
    _program: &mut Program,
) {
}
