//! Which tasks of an ordered plan a resumed run skips, and which it repeats.

use groundup_plan::{Action, Capture, Target, TaskId};

use super::checkpoint;
use super::context::{Run, deletion_removes};

/// Whether doing it twice differs from doing it once, or undoes what came after it.
pub(super) fn is_once_only(action: &Action) -> bool {
    matches!(action, Action::Run(_) | Action::Restart(_))
}

/// Whether a resumed run skips `task`, whatever the cluster holds.
pub(super) fn is_skipped(run: &Run<'_>, task: TaskId) -> bool {
    if run.plan.tasks[task].part.is_none() {
        return false;
    }
    let is_finished = run.record.has_finished(task);
    let is_captured = |capture: &Capture| run.record.captured(&capture.key).is_some();
    match action_of(run, task) {
        Action::Apply(manifest) => is_finished && was_deleted_after(run, task, &manifest.target),
        Action::Await(wait) if was_deleted_after(run, task, &wait.target) => true,
        Action::Await(wait) => match &wait.capture {
            Some(capture) => is_finished && is_captured(capture),
            None => was_built_upon(run, task),
        },
        Action::Restart(target) => is_finished || was_deleted_after(run, task, target),
        Action::Delete(deletion) => is_finished && !precedes_a_rewrite(run, task, &deletion.target),
        Action::Run(_) | Action::Delay(_) => is_finished,
        Action::Release(_) | Action::Skip(_) | Action::Unread(_) | Action::Join => false,
    }
}

/// Whether an earlier run finished `task` and then a script or a restart, which may have changed
/// its object on purpose.
pub(super) fn was_built_upon(run: &Run<'_>, task: TaskId) -> bool {
    let mut later = run.record.finished_after(task).into_iter();
    run.record.has_finished(task) && later.any(|other| is_once_only(action_of(run, other)))
}

/// Removes from the record the later tasks that depend on what `task` is about to change. That is
/// saved first: if this run died after the change, the next could not tell that there was one.
pub(super) async fn invalidate_later_tasks(run: &Run<'_>, task: TaskId) {
    if run.plan.tasks[task].part.is_none() || !run.record.is_inherited() {
        return;
    }
    let changed = action_of(run, task).target();
    let is_outdated = |later: &TaskId| match action_of(run, *later) {
        Action::Restart(_) | Action::Await(_) | Action::Delay(_) => true,
        Action::Delete(deletion) => {
            changed.is_some_and(|target| deletion_removes(&deletion.target, target))
        }
        _ => false,
    };
    let mut has_changed = false;
    for later in (task + 1..run.plan.tasks.len()).filter(is_outdated) {
        has_changed |= run.record.forget(later);
        if let Some(key) = captured_by(run, later)
            && !(0..task).any(|earlier| captured_by(run, earlier) == Some(key))
        {
            run.record.forget_capture(key);
        }
    }
    if has_changed {
        checkpoint::commit(run).await;
    }
}

fn was_deleted_after(run: &Run<'_>, task: TaskId, target: &Target) -> bool {
    let deletes = |later| matches!(action_of(run, later), Action::Delete(deletion) if deletion_removes(&deletion.target, target));
    run.record.finished_after(task).into_iter().any(deletes)
}

/// Whether the deletion `task` makes room for a write that is still to do, as after an edit of an
/// immutable object. What a script has made in between must not be lost.
fn precedes_a_rewrite(run: &Run<'_>, task: TaskId, deleted: &Target) -> bool {
    let writes = |later: &TaskId| matches!(action_of(run, *later), Action::Apply(manifest) if manifest.target.id == deleted.id);
    (task + 1..run.plan.tasks.len())
        .take_while(|later| !matches!(action_of(run, *later), Action::Run(_)))
        .find(writes)
        .is_some_and(|write| !run.record.has_finished(write))
}

fn captured_by<'a>(run: &Run<'a>, task: TaskId) -> Option<&'a str> {
    let Action::Await(wait) = action_of(run, task) else { return None };
    wait.capture.as_ref().map(|capture| capture.key.as_str())
}

fn action_of<'a>(run: &Run<'a>, task: TaskId) -> &'a Action {
    &run.plan.tasks[task].action
}
