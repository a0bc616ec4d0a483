//! What a resumed run leaves out of an order of the user's, and what it does again.

use groundup_plan::{Action, Capture, Target, TaskId};

use super::{Run, remove};

/// Whether doing it twice differs from doing it once, or undoes what came after it.
pub(super) fn is_once_only(action: &Action) -> bool {
    matches!(action, Action::Run(_) | Action::Restart(_))
}

impl Run<'_> {
    /// Whether `task` is left out, whatever the cluster holds.
    pub(super) fn is_settled(&self, task: TaskId) -> bool {
        if self.plan.tasks[task].part.is_none() {
            return false;
        }
        let is_finished = self.record.has_finished(task);
        let is_captured = |it: &Capture| self.record.captured(&it.key).is_some();
        match self.action(task) {
            Action::Apply(it) => is_finished && self.was_deleted_after(task, &it.target),
            Action::Await(it) if self.was_deleted_after(task, &it.target) => true,
            Action::Await(it) => match &it.capture {
                Some(capture) => is_finished && is_captured(capture),
                None => self.was_built_upon(task),
            },
            Action::Restart(target) => is_finished || self.was_deleted_after(task, target),
            Action::Delete(deletion) => is_finished && !self.clears_the_way(task, &deletion.target),
            Action::Run(_) | Action::Delay(_) => is_finished,
            Action::Release(_) | Action::Skip(_) | Action::Unread(_) | Action::Join => false,
        }
    }

    /// Whether an earlier run finished `task` and then a script or a restart, which may have changed
    /// its object on purpose.
    pub(super) fn was_built_upon(&self, task: TaskId) -> bool {
        let mut later = self.record.finished_after(task).into_iter();
        self.record.has_finished(task) && later.any(|it| is_once_only(self.action(it)))
    }

    /// Forgets the later tasks that rested on what `task` is about to change. That is saved first:
    /// if this run died after the change, the next could not tell that there was one.
    pub(super) async fn before_a_change(&self, task: TaskId) {
        if self.plan.tasks[task].part.is_none() || !self.record.is_inherited() {
            return;
        }
        let changed = self.action(task).target();
        let is_outdated = |later: &TaskId| match self.action(*later) {
            Action::Restart(_) | Action::Await(_) | Action::Delay(_) => true,
            Action::Delete(deletion) => {
                changed.is_some_and(|target| remove::takes(&deletion.target, target))
            }
            _ => false,
        };
        let mut is_news = false;
        for later in (task + 1..self.plan.tasks.len()).filter(is_outdated) {
            is_news |= self.record.forget(later);
            if let Some(key) = self.captured_by(later)
                && !(0..task).any(|it| self.captured_by(it) == Some(key))
            {
                self.record.forget_capture(key);
            }
        }
        if is_news {
            self.commit().await;
        }
    }

    fn was_deleted_after(&self, task: TaskId, target: &Target) -> bool {
        let deletes = |it| matches!(self.action(it), Action::Delete(deletion) if remove::takes(&deletion.target, target));
        self.record.finished_after(task).into_iter().any(deletes)
    }

    /// Whether the deletion `task` makes room for a write that is still to do, as after an edit of an
    /// immutable object. What a script has made in between must not be lost.
    fn clears_the_way(&self, task: TaskId, deleted: &Target) -> bool {
        let writes = |it: &TaskId| matches!(self.action(*it), Action::Apply(it) if it.target.id == deleted.id);
        (task + 1..self.plan.tasks.len())
            .take_while(|it| !matches!(self.action(*it), Action::Run(_)))
            .find(writes)
            .is_some_and(|write| !self.record.has_finished(write))
    }

    fn captured_by(&self, task: TaskId) -> Option<&str> {
        let Action::Await(wait) = self.action(task) else { return None };
        wait.capture.as_ref().map(|it| it.key.as_str())
    }

    fn action(&self, task: TaskId) -> &Action {
        &self.plan.tasks[task].action
    }
}
