//! Running one of the user's scripts against the chosen cluster, and no other.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::OpenOptionsExt;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use groundup_plan::{Done, Event, Fault, Script, TaskId};
use groundup_scratch::Scratch;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;

use super::Run;

/// What a script has left running may hold its output open for ever.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// How long a script has to clean up. It must be over before the Lease lapses.
const GRACE: Duration = Duration::from_secs(5);
/// No handler runs after `kill -9`, but the pipe that this reads closes.
const TETHER: &str = r#"trap '' TERM; read -r _; kill -s TERM 0; sleep "$1"; kill -s KILL 0"#;

/// A script and all that it starts, in a process group of their own.
pub(super) struct Processes {
    task: TaskId,
    script: Child,
    /// It leads the group, and ends it if groundup dies.
    tether: Child,
    group: Pid,
    lines: mpsc::Receiver<String>,
    _kubeconfig: Scratch,
}

impl Run<'_> {
    pub(super) async fn script(&self, task: TaskId, script: &Script) -> Result<Done, Fault> {
        self.lease.held().await;
        // It may change anything.
        self.state.borrow_mut().created.clear();
        match self.attend(task, script).await {
            Ok(status) if status.success() => Ok(Done::Ran),
            Ok(status) => Err(Fault::new(format!("it failed ({status})"))),
            Err(error) => Err(Fault::new(format!("it cannot be run: {error}"))),
        }
    }

    /// Ends the script of a run that was cut short, with its children, before the next run may begin.
    pub(super) async fn stop_the_script(&self) {
        let Some(mut processes) = self.script.lock().await.take() else { return };
        let Processes { task, script, group, lines, .. } = &mut processes;
        _ = kill_process_group(*group, Signal::TERM);
        let ended = futures::future::join(self.relay(*task, lines), script.wait());
        _ = tokio::time::timeout(GRACE, ended).await;
        _ = kill_process_group(*group, Signal::KILL);
        _ = script.wait().await;
    }

    async fn attend(&self, task: TaskId, script: &Script) -> io::Result<ExitStatus> {
        let mut slot = self.script.lock().await;
        let Processes { script, tether, lines, .. } = slot.insert(self.spawn(task, script)?);
        let ended = async {
            _ = script.wait().await;
            tokio::time::sleep(LAST_WORDS).await;
        };
        tokio::select! {
            () = self.relay(task, lines) => {}
            () = ended => {}
        }
        let status = script.wait().await;
        // What a finished script has left running is meant to stay.
        _ = tether.kill().await;
        *slot = None;
        status
    }

    async fn relay(&self, task: TaskId, lines: &mut mpsc::Receiver<String>) {
        while let Some(line) = lines.recv().await {
            (self.tell)(Event::Output(task, self.mask().text(&line)));
        }
    }

    fn spawn(&self, task: TaskId, script: &Script) -> io::Result<Processes> {
        // A script that cleans up after groundup's death still needs it.
        let folder = Scratch::lingering(GRACE)?;
        let kubeconfig = folder.path().join("kubeconfig");
        let file = File::options().write(true).create_new(true).mode(0o600).open(&kubeconfig)?;
        serde_json::to_writer(file, &self.connection.kubeconfig)?;
        let tether = Command::new("sh")
            .args(["-c", TETHER, "groundup", &GRACE.as_secs().to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = tether.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        let group = group.ok_or_else(|| io::Error::other("its process group is gone"))?;
        let (output, input) = io::pipe()?;
        let script = Command::new("sh")
            .arg(&script.name)
            .current_dir(&script.folder)
            .envs(script.variables.iter().map(|(name, value)| (name, value)))
            .env("KUBECONFIG", &kubeconfig)
            .stdin(Stdio::null())
            .stdout(input.try_clone()?)
            .stderr(input)
            .process_group(group.as_raw_nonzero().get())
            .spawn()?;
        let (sender, lines) = mpsc::channel(64);
        std::thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.into_iter().try_for_each(|line| {
                sender.blocking_send(String::from_utf8_lossy(&line).trim_end().to_owned())
            })
        });
        Ok(Processes { task, script, tether, group, lines, _kubeconfig: folder })
    }
}
