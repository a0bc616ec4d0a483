//! Scheduling: each task starts as soon as those before it are done.

use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use groundup_plan::{Action, Done, Event, Fault, TaskId};

use super::context::Run;
use super::{capture, checkpoint, remove, restart, resume, script, wait, write};

pub(super) async fn run_all(run: &Run<'_>) {
    let followers = run.plan.followers();
    let mut open: Vec<usize> = run.plan.tasks.iter().map(|task| task.after.len()).collect();
    let start = |id: TaskId| {
        let has_followers = !followers[id].is_empty();
        async move { (id, run_one(run, id, has_followers).await) }
    };
    let mut running: FuturesUnordered<_> =
        (0..open.len()).filter(|&id| open[id] == 0).map(start).collect();
    while let Some((id, succeeded)) = running.next().await {
        for &follower in followers[id].iter().filter(|_| succeeded) {
            open[follower] -= 1;
            if open[follower] == 0 {
                running.push(start(follower));
            }
        }
    }
}

async fn run_one(run: &Run<'_>, id: TaskId, has_followers: bool) -> bool {
    let task = &run.plan.tasks[id];
    if !task.is_work() {
        return true;
    }
    let result = match task.action {
        _ if resume::is_skipped(run, id) => Ok(Done::Resumed),
        Action::Run(_) | Action::Delay(_) if run.settings.dry_run => Ok(Done::Skipped),
        _ => {
            (run.emit)(Event::Started(id));
            perform(run, id, has_followers).await
        }
    };
    let state = &mut *run.state.borrow_mut();
    state.waiting.remove(&id);
    state.unfinished[id] = result.is_err();
    match result {
        Ok(done) => {
            *state.summary.done.entry(done).or_default() += 1;
            (run.emit)(Event::Finished(id, done));
        }
        Err(fault) => {
            state.summary.failed.push(id);
            (run.emit)(Event::Failed(id, run.mask().fault(fault)));
        }
    }
    !state.unfinished[id]
}

async fn perform(run: &Run<'_>, id: TaskId, has_followers: bool) -> Result<Done, Fault> {
    let (task, dry_run) = (&run.plan.tasks[id], run.settings.dry_run);
    let action = match capture::fill_in(run, &task.action) {
        Ok(action) => action,
        Err(_) if dry_run => return Ok(Done::Skipped),
        Err(error) => return Err(Fault::new(error.to_string())),
    };
    if resume::is_once_only(&action) {
        resume::invalidate_later_tasks(run, id).await;
    }
    let done = match &*action {
        Action::Apply(manifest) => return write::apply(run, id, manifest).await,
        Action::Join | Action::Skip(_) => return Ok(Done::Skipped),
        Action::Unread(cause) => return Err(Fault::new(cause)),
        // A wait that the user did not write would only say that nothing was written.
        Action::Await(_) if dry_run && task.part.is_none() => return Ok(Done::Skipped),
        Action::Await(wait) => wait::until_ready(run, id, wait, has_followers).await?,
        Action::Delete(deletion) => match remove::delete(run, id, deletion).await? {
            // The next run may have the flag that it takes.
            Done::Kept => return Ok(Done::Kept),
            done => done,
        },
        Action::Release(target) => remove::release(run, id, target).await?,
        Action::Restart(target) => restart::restart(run, id, target).await?,
        Action::Run(script) => script::execute(run, id, script).await?,
        Action::Delay(duration) => tokio::time::sleep(*duration).map(|()| Done::Ran).await,
    };
    run.record.note_done(id, "");
    if resume::is_once_only(&action) {
        checkpoint::commit(run).await;
    }
    Ok(done)
}

pub(super) fn not_reached(run: &Run<'_>, failed: &[TaskId]) -> Vec<TaskId> {
    let unfinished = &run.state.borrow().unfinished;
    let is_left =
        |&id: &TaskId| unfinished[id] && run.plan.tasks[id].is_work() && !failed.contains(&id);
    (0..unfinished.len()).filter(is_left).collect()
}
