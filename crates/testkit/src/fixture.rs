//! Several files in one string.

use std::fs;

use groundup_manifest::{File, Tree};
use tempfile::TempDir;

/// Splits a fixture into paths and contents. Each file starts with a line `#- path`.
pub fn files(fixture: &str) -> Vec<(&str, String)> {
    let mut files: Vec<(&str, String)> = Vec::new();
    for line in fixture.split_inclusive('\n') {
        match (line.strip_prefix("#- "), files.last_mut()) {
            (Some(path), _) => files.push((path.trim_end(), String::new())),
            (None, Some((_, content))) => content.push_str(line),
            (None, None) => {}
        }
    }
    files
}

/// A fixture in memory.
pub fn tree(fixture: &str) -> Tree {
    files(fixture).into_iter().map(|(path, content)| (path, File::new(path, content))).collect()
}

/// A fixture in a temporary folder.
pub fn folder(fixture: &str) -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    for (path, content) in files(fixture) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a writable folder");
        fs::write(path, content).expect("a writable file");
    }
    folder
}
