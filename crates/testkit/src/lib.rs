//! What groundup's tests share: fixtures of several files in one string, and the real tools.

pub mod checkpoint;
pub mod fuzz;
pub mod kcp_stand_in;
pub mod proxy;
pub mod servers;
mod upstream;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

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

/// The root of the checkout.
pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The folder of the pinned tools.
pub fn tools() -> PathBuf {
    workspace().join(".tools/bin")
}

/// Where the pinned build of a tool is. Panics if it is absent, so that no test passes without it.
pub fn tool_path(name: &str) -> PathBuf {
    let path = tools().join(name);
    assert!(path.is_file(), "{name} is not installed: run scripts/test, which installs it");
    path
}

/// A command that runs the pinned build of a tool.
pub fn tool(name: &str) -> Command {
    Command::new(tool_path(name))
}

/// The first answer of `probe`. Panics if there is none for two minutes, which is a hang.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = probe() {
            return answer;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "{what} never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}
