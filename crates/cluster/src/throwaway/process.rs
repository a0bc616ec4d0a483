//! Child processes that cannot outlive this one.
//!
//! No handler runs after `kill -9`, but the pipes of the process close. So each server has a shell
//! beside it, in a process group of their own, that waits for a pipe to close and then kills the group.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::StartError;

const TETHERED: &str = r#"exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-"#;
/// The pause lets the servers die first.
const SWEEP: &str = r#"read -r _; sleep 1; rm -rf -- "$1""#;
const LINES_QUOTED: usize = 3;

pub(super) struct Server {
    name: &'static str,
    program: PathBuf,
    flags: Vec<OsString>,
    folder: PathBuf,
    child: Child,
}

impl Server {
    /// Starts `program`, with its log in `folder`.
    pub(super) fn start(
        name: &'static str,
        program: &Path,
        flags: Vec<OsString>,
        folder: &Path,
    ) -> io::Result<Self> {
        let log = File::create(folder.join(name).with_extension("log"))?;
        let mut command = shell(TETHERED);
        // The user's ETCD_* or proxy settings are not meant for it.
        command.env_clear().arg(program).args(&flags).stdout(log.try_clone()?).stderr(log);
        Ok(Self {
            name,
            program: program.into(),
            flags,
            folder: folder.into(),
            child: command.spawn()?,
        })
    }

    pub(super) fn again(&self) -> io::Result<Self> {
        Self::start(self.name, &self.program, self.flags.clone(), &self.folder)
    }

    /// Fails if it has ended.
    pub(super) fn check(&mut self) -> Result<(), StartError> {
        let Some(status) = self.child.try_wait()? else { return Ok(()) };
        let log = fs::read_to_string(self.folder.join(self.name).with_extension("log"))?;
        let lines: Vec<&str> = log.lines().collect();
        let last = lines[lines.len().saturating_sub(LINES_QUOTED)..].join(" ");
        Err(StartError::Failed { name: self.name, said: format!("{status}: {last}") })
    }

    pub(super) fn stop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Removes a folder if this process dies before it can.
pub(super) struct Janitor(Child);

impl Janitor {
    pub(super) fn watch(folder: &Path) -> io::Result<Self> {
        shell(SWEEP).arg(folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A shell that Ctrl-C does not reach, and whose input is a pipe that only this process holds.
fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "groundup"]).stdin(Stdio::piped()).process_group(0);
    command
}
