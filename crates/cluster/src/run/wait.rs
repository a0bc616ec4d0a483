//! Watching objects until they pass a test.

use std::cell::RefCell;
use std::pin::pin;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use groundup_manifest::ObjectId;
use groundup_plan::{Capture, Done, Event, Fault, Target, TaskId, Until, Wait};
use serde_json::Value;

use super::context::{HOUSEKEEPING_LIMIT, Run, key};
use super::retry::{self, Backoff};
use super::{capture, explain, fault};
use crate::api::{Refusal, text};
use crate::ready::{Health, Test};

/// A watch that lasted this long was working, so the backoff starts afresh when it breaks.
const STEADY: Duration = Duration::from_secs(1);

pub(super) async fn until_ready(
    run: &Run<'_>,
    task: TaskId,
    wait: &Wait,
    has_followers: bool,
) -> Result<Done, Fault> {
    let ended = if run.settings.dry_run {
        check_once(run, wait).await
    } else {
        await_all(run, task, wait, has_followers).await
    };
    let ended = ended.and_then(|(done, objects)| {
        wait.capture
            .iter()
            .zip(objects.last())
            .try_for_each(|(capture, last)| capture::store(run, capture, last))
            .map(|()| done)
    });
    match ended {
        Err(fault) if wait.best_effort || run.settings.dry_run => {
            let cause = run.mask().text(&fault.status.unwrap_or(fault.message));
            let (Wait { target, until, .. }, dry_run) = (wait, run.settings.dry_run);
            let lead = if dry_run { "a real run would wait" } else { "gave up waiting" };
            let order = match until {
                Until::Served => format!("kind {} {until}", target.id.kind),
                _ => format!("{target} {until}"),
            };
            let remark = if dry_run { "" } else { " (best effort)" };
            (run.emit)(Event::Notice(format!("{lead} until {order}{remark}: {cause}")));
            if let Some(Capture { key, fallback: Some(value), .. }) = &wait.capture {
                run.record.note_capture(key, value.clone());
            }
            Ok(Done::Skipped)
        }
        ended => ended,
    }
}

/// Checks once, in place of a wait.
async fn check_once(
    run: &Run<'_>,
    Wait { target, until, .. }: &Wait,
) -> Result<(Done, Vec<Value>), Fault> {
    let look = async || match (until, target.id.name.is_empty()) {
        (Until::Served, _) => run.api.resource(target).await.map(|_| None),
        (_, true) => run.api.list(target, ("labelSelector", "")).await.map(Some),
        (_, false) => run.api.get(target).await.map(|found| Some(Vec::from_iter(found))),
    };
    let Some(objects) = look().await.map_err(|refusal| Fault::new(refusal.to_string()))? else {
        return Ok((Done::Ready, Vec::new()));
    };
    match Test::new(until)
        .map_err(|error| Fault::new(error.to_string()))?
        .judge_all(&target.id, &objects)
    {
        Health::Ready => Ok((Done::Ready, objects)),
        Health::InProgress(reason) | Health::Failed(reason) => Err(Fault::new(reason)),
    }
}

async fn await_all(
    run: &Run<'_>,
    task: TaskId,
    wait: &Wait,
    has_followers: bool,
) -> Result<(Done, Vec<Value>), Fault> {
    let Wait { target, until, .. } = wait;
    if *until == Until::Served {
        let served = retry::with_backoff(
            run,
            retry::backoff_for(run, task).persistent(),
            |refusal| run.waiting(Some(task), &refusal.to_string()),
            || run.api.resource(target),
        );
        return served
            .await
            .map(|_| (Done::Ready, Vec::new()))
            .map_err(|refusal| fault::of_refusal(run, &refusal, &Default::default()));
    }
    let test = Test::new(until).map_err(|error| Fault::new(error.to_string()))?;
    // In an ordered plan, much may have happened since the write.
    let written = run
        .state
        .borrow_mut()
        .written
        .remove(&key(target))
        .filter(|_| run.plan.tasks[task].part.is_none());
    if written.as_ref().is_some_and(|object| test.judge(&target.id, Some(object)) == Health::Ready)
    {
        return Ok((Done::Ready, Vec::from_iter(written)));
    }
    if *until == Until::Usable && binds_on_first_use(run, written.as_ref()).await {
        return Ok((Done::Skipped, Vec::new()));
    }
    let _turn = if has_followers { None } else { Some(run.final_waits.acquire().await) };
    // A Job may be removed the moment that it ends.
    let may_vanish =
        written.is_some_and(|object| !object["spec"]["ttlSecondsAfterFinished"].is_null());
    let judge = |objects: &[Value]| match test.judge_all(&target.id, objects) {
        _ if may_vanish && objects.is_empty() => Health::Ready,
        Health::Failed(reason) if wait.best_effort => Health::InProgress(reason),
        health => health,
    };
    Ok((Done::Ready, watch_until(run, task, target, judge).await?))
}

/// Watches `target` until `judge` finds it ready, and returns its objects as they then are.
pub(super) async fn watch_until(
    run: &Run<'_>,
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
                run.waiting(Some(task), &reason);
                (None, Some(reason))
            }
        };
        last.replace((objects, reason));
        answer
    };
    // Even the shortest timeout allows one check.
    let timeout = run.settings.timeout;
    let watched =
        tokio::time::timeout(timeout.max(HOUSEKEEPING_LIMIT / 4), follow(run, task, target, look))
            .await;
    let (objects, status) = last.take();
    let message = match watched {
        Ok(Ok(true)) => return Ok(objects),
        Ok(Ok(false)) => "it has failed".into(),
        Ok(Err(refusal)) => return Err(Fault::new(refusal.to_string())),
        Err(_) => format!("timed out after {timeout:?}"),
    };
    let status = status.or_else(|| run.state.borrow().waiting.get(&task).cloned());
    Err(explain::explain(run, Fault { status, ..Fault::new(message) }, target, objects.first())
        .await)
}

/// Calls `look` with each state of `target` until it returns a value. A broken watch is reopened.
async fn follow<T>(
    run: &Run<'_>,
    task: TaskId,
    target: &Target,
    look: impl Fn(Vec<Value>) -> Option<T>,
) -> Result<T, Refusal> {
    let fresh = || match run.plan.tasks[task].part {
        Some(_) => Backoff::new(Duration::MAX).persistent(),
        None => Backoff::new(Duration::MAX),
    };
    let mut backoff = fresh();
    loop {
        let opened = Instant::now();
        let session = async {
            let resource = run.api.resource(target).await?;
            let mut states = pin!(run.api.watch(&resource, &target.id));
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
            backoff = fresh();
        }
        if refusal.is_absence()
            && let Some(answer) = look(Vec::new())
        {
            return Ok(answer);
        }
        retry::pause_after(run, &mut backoff, refusal, |refusal| {
            run.waiting(Some(task), &refusal.to_string())
        })
        .await?;
    }
}

async fn binds_on_first_use(run: &Run<'_>, claim: Option<&Value>) -> bool {
    let name = claim.map_or("", |claim| text(&claim["spec"]["storageClassName"]));
    let class = ObjectId::new("storage.k8s.io", "StorageClass", "", name).into();
    !name.is_empty()
        && matches!(retry::briefly(run, || run.api.get(&class)).await, Ok(Some(found)) if found["volumeBindingMode"] == "WaitForFirstConsumer")
}
