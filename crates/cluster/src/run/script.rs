//! Running one of the user's scripts against the chosen cluster, and no other.

use std::io::{self, BufRead, BufReader};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use groundup_plan::{Done, Event, Fault, Script, TaskId};
use tokio::process::Command;
use tokio::sync::mpsc;

use super::Run;

/// What a script has left running may hold its output open for ever.
const LAST_WORDS: Duration = Duration::from_millis(500);

impl Run<'_> {
    pub(super) async fn script(&self, task: TaskId, script: &Script) -> Result<Done, Fault> {
        self.lease.held().await;
        // It may change anything.
        self.state.borrow_mut().created.clear();
        match self.spawn(task, script).await {
            Ok(status) if status.success() => Ok(Done::Ran),
            Ok(status) => Err(Fault::new(format!("it failed ({status})"))),
            Err(error) => Err(Fault::new(format!("it cannot be run: {error}"))),
        }
    }

    async fn spawn(&self, task: TaskId, script: &Script) -> io::Result<ExitStatus> {
        let kubeconfig = tempfile::Builder::new().prefix("groundup-kubeconfig-").tempfile()?;
        serde_json::to_writer(kubeconfig.as_file(), &self.connection.kubeconfig)?;
        let (output, input) = io::pipe()?;
        let mut child = Command::new("sh")
            .arg(&script.name)
            .current_dir(&script.folder)
            .envs(script.variables.iter().map(|(name, value)| (name, value)))
            .env("KUBECONFIG", kubeconfig.path())
            .stdin(Stdio::null())
            .stdout(input.try_clone()?)
            .stderr(input)
            .kill_on_drop(true)
            .spawn()?;
        let (sender, mut lines) = mpsc::channel(64);
        std::thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.into_iter().try_for_each(|line| {
                sender.blocking_send(String::from_utf8_lossy(&line).trim_end().to_owned())
            })
        });
        let relay = async {
            while let Some(line) = lines.recv().await {
                (self.tell)(Event::Output(task, line));
            }
        };
        let ended = async {
            _ = child.wait().await;
            tokio::time::sleep(LAST_WORDS).await;
        };
        tokio::select! {
            () = relay => {}
            () = ended => {}
        }
        child.wait().await
    }
}
