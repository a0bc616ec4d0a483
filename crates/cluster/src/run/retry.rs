//! Trying again, for as long as a refusal may pass.

use std::time::{Duration, Instant};

use groundup_plan::TaskId;

use super::Run;
use crate::api::{Patience, Refusal};

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How long a cache may lag.
const BRIEFLY: Duration = Duration::from_millis(1500);
/// A server that has just started refuses what it later allows, until it has read its own rules.
const WARM_UP: Duration = Duration::from_secs(15);

/// The refusals that one request has met in a row.
pub(super) struct Streak {
    /// When the first came, and when the first of those that are only briefly borne.
    since: Option<Instant>,
    brief_since: Option<Instant>,
    pause: Duration,
    limit: Duration,
    /// What is otherwise borne briefly is borne in full.
    is_stubborn: bool,
}

impl Streak {
    pub(super) fn new(limit: Duration) -> Self {
        Self { since: None, brief_since: None, pause: FIRST_PAUSE, limit, is_stubborn: false }
    }

    pub(super) fn stubborn(self) -> Self {
        Self { is_stubborn: true, ..self }
    }
}

impl Run<'_> {
    /// On kcp, a workspace or a kind that is not there yet looks like one that never will be.
    pub(super) fn streak(&self, task: TaskId) -> Streak {
        let is_on_kcp =
            self.plan.tasks[task].action.target().is_some_and(|it| !it.workspace.is_empty());
        Streak {
            is_stubborn: is_on_kcp && !self.settings.dry_run,
            ..Streak::new(self.settings.timeout)
        }
    }

    /// The first answer to `attempt` that waiting does not change, or the last before the timeout.
    pub(super) async fn patiently<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        task: Option<TaskId>,
        attempt: impl Fn() -> F,
    ) -> Result<T, Refusal> {
        self.persist(
            Streak::new(self.settings.timeout),
            |it| self.waiting(task, &it.to_string()),
            attempt,
        )
        .await
    }

    /// The same, for what must not keep the user waiting.
    pub(super) async fn briefly<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, Refusal> {
        self.persist(Streak::new(super::HOUSEKEEPING_LIMIT), |_| {}, attempt).await
    }

    /// The same, but it takes a 403 at its word: many users may not list everything.
    pub(super) async fn unless_forbidden<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, Refusal> {
        let attempt = async || match attempt().await {
            Err(refusal) if refusal.code() == Some(403) => Ok(Err(refusal)),
            result => result.map(Ok),
        };
        self.briefly(attempt).await?
    }

    pub(super) async fn persist<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        mut streak: Streak,
        report: impl Fn(&Refusal),
        attempt: impl Fn() -> F,
    ) -> Result<T, Refusal> {
        loop {
            match attempt().await {
                Ok(answer) => return Ok(answer),
                Err(refusal) => self.bear(&mut streak, refusal, &report).await?,
            }
        }
    }

    /// Pauses after `refusal`, or returns it if it is final.
    pub(super) async fn bear(
        &self,
        streak: &mut Streak,
        refusal: Refusal,
        report: impl Fn(&Refusal),
    ) -> Result<(), Refusal> {
        let now = Instant::now();
        if matches!(refusal, Refusal::Unreachable(_)) {
            self.outage.set(Some(now));
        }
        let warming_up = self.outage.get().is_some_and(|outage| now - outage < WARM_UP);
        let spent = now - *streak.since.get_or_insert(now);
        let may_pass = match refusal.patience() {
            Patience::None => false,
            Patience::Brief if streak.is_stubborn => true,
            Patience::Brief => warming_up || now - *streak.brief_since.get_or_insert(now) < BRIEFLY,
            Patience::Full => {
                streak.brief_since = None;
                true
            }
        };
        if !may_pass || spent >= streak.limit {
            return Err(refusal);
        }
        // What passes within a blink is not worth a line.
        if spent > FIRST_PAUSE * 10 || refusal.retry_after().is_some() {
            report(&refusal);
        }
        let pause = refusal.retry_after().unwrap_or_default().max(streak.pause);
        tokio::time::sleep(pause.min(streak.limit - spent)).await;
        streak.pause = (streak.pause * 3 / 2).min(LONGEST_PAUSE);
        Ok(())
    }
}
