//! Running one of the user's scripts against the chosen cluster, and no other.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use groundup_plan::{Done, Event, Fault, Script, TaskId};
use rustix::process::{Signal, kill_process_group};
use tokio::sync::mpsc;

use super::context::Run;
use super::processes::{GRACE, Processes};

/// What a script has left running may hold its output open for ever.
const OUTPUT_GRACE: Duration = Duration::from_millis(500);

pub(super) async fn execute(run: &Run<'_>, task: TaskId, script: &Script) -> Result<Done, Fault> {
    run.lease.held().await;
    // It may change anything.
    run.state.borrow_mut().created.clear();
    match supervise(run, task, script).await {
        Ok(status) if status.success() => Ok(Done::Ran),
        Ok(status) => Err(Fault::new(format!("it failed ({status})"))),
        Err(error) => Err(Fault::new(format!("it cannot be run: {error}"))),
    }
}

/// Ends the script of a run that was cut short, with its children, before the next run may begin.
pub(super) async fn stop(run: &Run<'_>) {
    let Some(mut processes) = run.script.lock().await.take() else { return };
    let Processes { task, script, group, lines, .. } = &mut processes;
    _ = kill_process_group(*group, Signal::TERM);
    let ended = futures::future::join(forward_output(run, *task, lines), script.wait());
    _ = tokio::time::timeout(GRACE, ended).await;
    _ = kill_process_group(*group, Signal::KILL);
    _ = script.wait().await;
}

async fn supervise(run: &Run<'_>, task: TaskId, script: &Script) -> io::Result<ExitStatus> {
    let mut slot = run.script.lock().await;
    let Processes { script, watchdog, lines, .. } =
        slot.insert(Processes::spawn(run.connection, task, script)?);
    let ended = async {
        _ = script.wait().await;
        tokio::time::sleep(OUTPUT_GRACE).await;
    };
    tokio::select! {
        () = forward_output(run, task, lines) => {}
        () = ended => {}
    }
    let status = script.wait().await;
    // What a finished script has left running is meant to stay.
    _ = watchdog.kill().await;
    *slot = None;
    status
}

async fn forward_output(run: &Run<'_>, task: TaskId, lines: &mut mpsc::Receiver<String>) {
    while let Some(line) = lines.recv().await {
        (run.emit)(Event::Output(task, run.mask().text(&line)));
    }
}
