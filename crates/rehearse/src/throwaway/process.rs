//! Child processes that cannot outlive this one.
//!
//! No handler runs after `kill -9`, but the pipes of the process close. So each server has a shell
//! beside it, in a process group of their own, that waits for a pipe to close and then kills the group.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use super::error::StartError;

const WITH_WATCHDOG: &str =
    r#"exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-"#;
const LINES_QUOTED: usize = 3;

pub(crate) struct Server {
    name: &'static str,
    command: Command,
    log: PathBuf,
    child: Child,
}

impl Server {
    /// Starts `command`, with its log in `folder` and no environment but its own.
    pub(crate) fn start(name: &'static str, command: Command, folder: &Path) -> io::Result<Self> {
        let log = folder.join(name).with_extension("log");
        Ok(Self { name, child: spawn_with_watchdog(&command, &log)?, command, log })
    }

    pub(super) fn start_again(&mut self) -> io::Result<()> {
        self.child = spawn_with_watchdog(&self.command, &self.log)?;
        Ok(())
    }

    /// How it ended and all that it said, if it has.
    pub(crate) fn ended(&mut self) -> io::Result<Option<(ExitStatus, String)>> {
        self.child
            .try_wait()?
            .map(|status| Ok((status, fs::read_to_string(&self.log)?)))
            .transpose()
    }

    /// Fails if it has ended.
    pub(super) fn check(&mut self) -> Result<(), StartError> {
        let Some((status, log)) = self.ended()? else { return Ok(()) };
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

fn spawn_with_watchdog(command: &Command, log: &Path) -> io::Result<Child> {
    let (mut shell, log) = (shell(WITH_WATCHDOG), File::create(log)?);
    // The user's ETCD_* or proxy settings are not meant for it.
    shell.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
        .arg(command.get_program())
        .args(command.get_args())
        .stdout(log.try_clone()?)
        .stderr(log)
        .spawn()
}

/// A shell that Ctrl-C does not reach, and whose input is a pipe that only this process holds.
fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "groundup"]).stdin(Stdio::piped()).process_group(0);
    command
}
