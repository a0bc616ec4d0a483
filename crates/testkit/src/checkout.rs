//! Where the checkout and its pinned tools are.

use std::path::{Path, PathBuf};
use std::process::Command;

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
