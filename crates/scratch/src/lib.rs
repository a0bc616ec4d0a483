//! Temporary folders for what must not stay on disk: a kubeconfig, a checkout, a cluster's data.
//!
//! No destructor runs after `kill -9`, but the pipes of the process close. So each folder has a
//! shell beside it, in a process group of its own, that waits for a pipe to close and removes it.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const SWEEP: &str =
    r#"trap '' HUP INT TERM; read -r _; PATH=$PATH:/bin:/usr/bin; sleep "$2"; rm -rf -- "$1""#;
/// It lets the programs that write into the folder die first.
const USUAL_DELAY: Duration = Duration::from_secs(1);

/// A folder that only its owner can read, and that goes when this value or this process does.
pub struct Scratch {
    // The folder goes first, so that there is no moment at which nothing would remove it.
    folder: TempDir,
    _sweeper: Sweeper,
}

impl Scratch {
    /// In the system's temporary folder.
    pub fn new() -> io::Result<Self> {
        Self::create(&std::env::temp_dir(), USUAL_DELAY)
    }

    /// In `parent`, so that what it holds can be renamed to there.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        Self::create(parent, USUAL_DELAY)
    }

    /// In the system's temporary folder. If this process is killed, it stays for `delay`.
    pub fn lingering(delay: Duration) -> io::Result<Self> {
        Self::create(&std::env::temp_dir(), delay)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn create(parent: &Path, delay: Duration) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("groundup-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let sweeper = Command::new("/bin/sh")
            .args(["-c", SWEEP, "groundup"])
            .arg(folder.path())
            .arg(delay.as_secs().to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { folder, _sweeper: Sweeper(sweeper) })
    }
}

struct Sweeper(Child);

impl Drop for Sweeper {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_private_and_goes_when_it_is_dropped() {
        let scratch = Scratch::new().unwrap();
        let path = scratch.path().to_owned();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        drop(scratch);
        assert!(!path.exists());
    }

    #[test]
    fn it_goes_when_only_the_pipe_closes() {
        let mut scratch = Scratch::lingering(Duration::ZERO).unwrap();
        std::fs::write(scratch.path().join("token"), "hunter2").unwrap();
        // Waiting closes the child's input first, as this process's death would.
        scratch._sweeper.0.wait().unwrap();
        assert!(!scratch.path().exists());
    }
}
