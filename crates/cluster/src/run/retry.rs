//! Retrying with backoff, for as long as a refusal may be transient.

use std::time::{Duration, Instant};

use groundup_plan::TaskId;

use super::context::{HOUSEKEEPING_LIMIT, Run};
use crate::api::{Patience, Refusal};

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How long a cache may lag.
const BRIEFLY: Duration = Duration::from_millis(1500);
/// A server that has just started refuses what it later allows, until it has read its own rules.
const WARM_UP: Duration = Duration::from_secs(15);

/// The retry state of one request.
pub(super) struct Backoff {
    /// When the first refusal came, and the first of those that are retried only briefly.
    since: Option<Instant>,
    brief_since: Option<Instant>,
    pause: Duration,
    limit: Duration,
    /// Refusals that are otherwise retried briefly are retried until `limit`.
    is_persistent: bool,
}

impl Backoff {
    pub(super) fn new(limit: Duration) -> Self {
        Self { since: None, brief_since: None, pause: FIRST_PAUSE, limit, is_persistent: false }
    }

    pub(super) fn persistent(self) -> Self {
        Self { is_persistent: true, ..self }
    }
}

/// On kcp, a workspace or a kind that is not there yet looks like one that never will be.
pub(super) fn backoff_for(run: &Run<'_>, task: TaskId) -> Backoff {
    let is_on_kcp =
        run.plan.tasks[task].action.target().is_some_and(|target| !target.workspace.is_empty());
    Backoff {
        is_persistent: is_on_kcp && !run.settings.dry_run,
        ..Backoff::new(run.settings.timeout)
    }
}

/// Retries `attempt` until it succeeds, fails for good, or the run's timeout passes.
pub(super) async fn until_timeout<T, F: Future<Output = Result<T, Refusal>>>(
    run: &Run<'_>,
    task: Option<TaskId>,
    attempt: impl Fn() -> F,
) -> Result<T, Refusal> {
    with_backoff(
        run,
        Backoff::new(run.settings.timeout),
        |refusal| run.waiting(task, &refusal.to_string()),
        attempt,
    )
    .await
}

/// Retries for a few seconds at most, and reports nothing.
pub(super) async fn briefly<T, F: Future<Output = Result<T, Refusal>>>(
    run: &Run<'_>,
    attempt: impl Fn() -> F,
) -> Result<T, Refusal> {
    with_backoff(run, Backoff::new(HOUSEKEEPING_LIMIT), |_| {}, attempt).await
}

/// Like [`briefly`], but a 403 is final: many users may not list everything.
pub(super) async fn unless_forbidden<T, F: Future<Output = Result<T, Refusal>>>(
    run: &Run<'_>,
    attempt: impl Fn() -> F,
) -> Result<T, Refusal> {
    let attempt = async || match attempt().await {
        Err(refusal) if refusal.code() == Some(403) => Ok(Err(refusal)),
        result => result.map(Ok),
    };
    briefly(run, attempt).await?
}

pub(super) async fn with_backoff<T, F: Future<Output = Result<T, Refusal>>>(
    run: &Run<'_>,
    mut backoff: Backoff,
    report: impl Fn(&Refusal),
    attempt: impl Fn() -> F,
) -> Result<T, Refusal> {
    loop {
        match attempt().await {
            Ok(answer) => return Ok(answer),
            Err(refusal) => pause_after(run, &mut backoff, refusal, &report).await?,
        }
    }
}

/// Pauses after `refusal`, or returns it if it is final.
pub(super) async fn pause_after(
    run: &Run<'_>,
    backoff: &mut Backoff,
    refusal: Refusal,
    report: impl Fn(&Refusal),
) -> Result<(), Refusal> {
    let now = Instant::now();
    if matches!(refusal, Refusal::Unreachable(_)) {
        run.outage.set(Some(now));
    }
    let warming_up = run.outage.get().is_some_and(|outage| now - outage < WARM_UP);
    let spent = now - *backoff.since.get_or_insert(now);
    let may_pass = match refusal.patience() {
        Patience::None => false,
        Patience::Brief if backoff.is_persistent => true,
        Patience::Brief => warming_up || now - *backoff.brief_since.get_or_insert(now) < BRIEFLY,
        Patience::Full => {
            backoff.brief_since = None;
            true
        }
    };
    if !may_pass || spent >= backoff.limit {
        return Err(refusal);
    }
    // A refusal that clears at once is not worth reporting.
    if spent > FIRST_PAUSE * 10 || refusal.retry_after().is_some() {
        report(&refusal);
    }
    let pause = refusal.retry_after().unwrap_or_default().max(backoff.pause);
    tokio::time::sleep(pause.min(backoff.limit - spent)).await;
    backoff.pause = (backoff.pause * 3 / 2).min(LONGEST_PAUSE);
    Ok(())
}
