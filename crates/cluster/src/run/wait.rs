//! Watching an object until it passes a test.

use std::cell::RefCell;
use std::pin::pin;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use groundup_manifest::ObjectId;
use groundup_plan::{Done, Fault, Target, TaskId, Until};
use serde_json::Value;

use super::Run;
use super::retry::Streak;
use crate::api::{Refusal, text};
use crate::ready::{Health, Test};

/// A watch that lasted this long was working, and its break is the first of a new streak.
const STEADY: Duration = Duration::from_secs(1);

impl Run<'_> {
    pub(super) async fn wait(
        &self,
        task: TaskId,
        target: &Target,
        until: &Until,
        holds_back: bool,
    ) -> Result<Done, Fault> {
        let test = Test::new(until).map_err(Fault::new)?;
        let written = self.state.borrow_mut().written.remove(&target.id);
        if written.as_ref().is_some_and(|it| test.judge(&target.id, Some(it)) == Health::Ready) {
            return Ok(Done::Ready);
        }
        if *until == Until::Usable && self.binds_on_first_use(written.as_ref()).await {
            return Ok(Done::Skipped);
        }
        let _turn = if holds_back { None } else { Some(self.last_waits.acquire().await) };
        // A Job may be removed the moment that it ends.
        let is_fleeting =
            written.is_some_and(|it| !it["spec"]["ttlSecondsAfterFinished"].is_null());
        let judge = |object: Option<&Value>| match object {
            None if is_fleeting => Health::Ready,
            object => test.judge(&target.id, object),
        };
        self.watch_until(task, target, judge).await.map(|_| Done::Ready)
    }

    /// The object as it was when `judge` was content.
    pub(super) async fn watch_until(
        &self,
        task: TaskId,
        target: &Target,
        judge: impl Fn(Option<&Value>) -> Health,
    ) -> Result<Option<Value>, Fault> {
        let last: RefCell<(Option<Value>, Option<String>)> = RefCell::default();
        let look = |object: Option<Value>| {
            let health = judge(object.as_ref());
            last.borrow_mut().0 = object;
            match health {
                Health::Ready => Some(true),
                Health::Failed(reason) => {
                    last.borrow_mut().1 = Some(reason);
                    Some(false)
                }
                Health::InProgress(reason) => {
                    self.waiting(Some(task), &reason);
                    last.borrow_mut().1 = Some(reason);
                    None
                }
            }
        };
        let timeout = self.settings.timeout;
        let watched = tokio::time::timeout(timeout, self.follow(task, target, look)).await;
        let (object, status) = last.take();
        let message = match watched {
            Ok(Ok(true)) => return Ok(object),
            Ok(Ok(false)) => "it has failed".into(),
            Ok(Err(refusal)) => return Err(Fault::new(refusal.to_string())),
            Err(_) => format!("timed out after {timeout:?}"),
        };
        let status = status.or_else(|| self.state.borrow().waiting.get(&task).cloned());
        Err(self
            .explain(Fault { status, ..Fault::new(message) }, &target.id, object.as_ref())
            .await)
    }

    /// Shows `look` each state of `target` until it has an answer, through any break in the watch.
    async fn follow<T>(
        &self,
        task: TaskId,
        target: &Target,
        look: impl Fn(Option<Value>) -> Option<T>,
    ) -> Result<T, Refusal> {
        let fresh = || Streak::new(self.settings.timeout * 2);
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
                && let Some(answer) = look(None)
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
