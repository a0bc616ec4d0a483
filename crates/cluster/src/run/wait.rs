//! Watching objects until they pass a test.

use std::cell::RefCell;
use std::pin::pin;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use groundup_manifest::ObjectId;
use groundup_plan::{Capture, Done, Event, Fault, Target, TaskId, Until, Wait};
use serde_json::Value;

use super::retry::Streak;
use super::{HOUSEKEEPING_LIMIT, Run, key};
use crate::api::{Refusal, text};
use crate::ready::{Health, Test};

/// A watch that lasted this long was working, and its break is the first of a new streak.
const STEADY: Duration = Duration::from_secs(1);

impl Run<'_> {
    pub(super) async fn wait(
        &self,
        task: TaskId,
        wait: &Wait,
        holds_back: bool,
    ) -> Result<Done, Fault> {
        let ended = if self.settings.dry_run {
            self.glance(wait).await
        } else {
            self.await_all(task, wait, holds_back).await
        };
        let ended = ended.and_then(|(done, objects)| {
            wait.capture
                .iter()
                .zip(objects.last())
                .try_for_each(|(capture, last)| self.capture(capture, last))
                .map(|()| done)
        });
        match ended {
            Err(fault) if wait.best_effort || self.settings.dry_run => {
                let cause = self.mask().text(&fault.status.unwrap_or(fault.message));
                let (Wait { target, until, .. }, dry_run) = (wait, self.settings.dry_run);
                let lead = if dry_run { "a real run would wait" } else { "gave up waiting" };
                let order = match until {
                    Until::Served => format!("kind {} {until}", target.id.kind),
                    _ => format!("{target} {until}"),
                };
                let remark = if dry_run { "" } else { " (best effort)" };
                (self.tell)(Event::Notice(format!("{lead} until {order}{remark}: {cause}")));
                if let Some(Capture { key, fallback: Some(value), .. }) = &wait.capture {
                    self.record.note_capture(key, value.clone());
                }
                Ok(Done::Skipped)
            }
            ended => ended,
        }
    }

    /// One look, in place of a wait.
    async fn glance(&self, Wait { target, until, .. }: &Wait) -> Result<(Done, Vec<Value>), Fault> {
        let look = async || match (until, target.id.name.is_empty()) {
            (Until::Served, _) => self.api.resource(target).await.map(|_| None),
            (_, true) => self.api.list(target, ("labelSelector", "")).await.map(Some),
            (_, false) => self.api.get(target).await.map(|it| Some(Vec::from_iter(it))),
        };
        let Some(objects) = look().await.map_err(|it| Fault::new(it.to_string()))? else {
            return Ok((Done::Ready, Vec::new()));
        };
        match Test::new(until).map_err(Fault::new)?.judge_all(&target.id, &objects) {
            Health::Ready => Ok((Done::Ready, objects)),
            Health::InProgress(reason) | Health::Failed(reason) => Err(Fault::new(reason)),
        }
    }

    async fn await_all(
        &self,
        task: TaskId,
        wait: &Wait,
        holds_back: bool,
    ) -> Result<(Done, Vec<Value>), Fault> {
        let Wait { target, until, .. } = wait;
        if *until == Until::Served {
            let served = self.persist(
                self.streak(task).stubborn(),
                |it| self.waiting(Some(task), &it.to_string()),
                || self.api.resource(target),
            );
            return served
                .await
                .map(|_| (Done::Ready, Vec::new()))
                .map_err(|it| self.refused(&it, &Default::default()));
        }
        let test = Test::new(until).map_err(Fault::new)?;
        // In an order of the user's, much may have happened since the write.
        let written = self
            .state
            .borrow_mut()
            .written
            .remove(&key(target))
            .filter(|_| self.plan.tasks[task].part.is_none());
        if written.as_ref().is_some_and(|it| test.judge(&target.id, Some(it)) == Health::Ready) {
            return Ok((Done::Ready, Vec::from_iter(written)));
        }
        if *until == Until::Usable && self.binds_on_first_use(written.as_ref()).await {
            return Ok((Done::Skipped, Vec::new()));
        }
        let _turn = if holds_back { None } else { Some(self.last_waits.acquire().await) };
        // A Job may be removed the moment that it ends.
        let is_fleeting =
            written.is_some_and(|it| !it["spec"]["ttlSecondsAfterFinished"].is_null());
        let judge = |objects: &[Value]| match test.judge_all(&target.id, objects) {
            _ if is_fleeting && objects.is_empty() => Health::Ready,
            Health::Failed(reason) if wait.best_effort => Health::InProgress(reason),
            health => health,
        };
        Ok((Done::Ready, self.watch_until(task, target, judge).await?))
    }

    /// The objects of `target` as they were when `judge` was content.
    pub(super) async fn watch_until(
        &self,
        task: TaskId,
        target: &Target,
        judge: impl Fn(&[Value]) -> Health,
    ) -> Result<Vec<Value>, Fault> {
        let last: RefCell<(Vec<Value>, Option<String>)> = RefCell::default();
        let look = |objects: Vec<Value>| {
            let (answer, reason) = match judge(&objects) {
                Health::Ready => (Some(true), None),
                Health::Failed(reason) => (Some(false), Some(reason)),
                Health::InProgress(reason) => {
                    self.waiting(Some(task), &reason);
                    (None, Some(reason))
                }
            };
            last.replace((objects, reason));
            answer
        };
        // Even the shortest wait gets one look.
        let timeout = self.settings.timeout;
        let watched = tokio::time::timeout(
            timeout.max(HOUSEKEEPING_LIMIT / 4),
            self.follow(task, target, look),
        )
        .await;
        let (objects, status) = last.take();
        let message = match watched {
            Ok(Ok(true)) => return Ok(objects),
            Ok(Ok(false)) => "it has failed".into(),
            Ok(Err(refusal)) => return Err(Fault::new(refusal.to_string())),
            Err(_) => format!("timed out after {timeout:?}"),
        };
        let status = status.or_else(|| self.state.borrow().waiting.get(&task).cloned());
        Err(self.explain(Fault { status, ..Fault::new(message) }, target, objects.first()).await)
    }

    /// Shows `look` each state of `target` until it has an answer, through any break in the watch.
    async fn follow<T>(
        &self,
        task: TaskId,
        target: &Target,
        look: impl Fn(Vec<Value>) -> Option<T>,
    ) -> Result<T, Refusal> {
        let fresh = || match self.plan.tasks[task].part {
            Some(_) => Streak::new(Duration::MAX).stubborn(),
            None => Streak::new(Duration::MAX),
        };
        let mut streak = fresh();
        loop {
            let opened = Instant::now();
            let session = async {
                let resource = self.api.resource(target).await?;
                let mut states = pin!(self.api.watch(&resource, &target.id));
                while let Some(state) = states.try_next().await? {
                    if let Some(answer) = look(state) {
                        return Ok(answer);
                    }
                }
                Err(Refusal::Unreachable("the watch ended".into()))
            };
            let refusal = match session.await {
                Ok(answer) => return Ok(answer),
                Err(refusal) => refusal,
            };
            if opened.elapsed() > STEADY {
                streak = fresh();
            }
            if refusal.is_absence()
                && let Some(answer) = look(Vec::new())
            {
                return Ok(answer);
            }
            self.bear(&mut streak, refusal, |it| self.waiting(Some(task), &it.to_string())).await?;
        }
    }

    async fn binds_on_first_use(&self, claim: Option<&Value>) -> bool {
        let name = claim.map_or("", |claim| text(&claim["spec"]["storageClassName"]));
        let class = ObjectId::new("storage.k8s.io", "StorageClass", "", name).into();
        !name.is_empty()
            && matches!(self.briefly(|| self.api.get(&class)).await, Ok(Some(it)) if it["volumeBindingMode"] == "WaitForFirstConsumer")
    }
}
