//! Taking the Lease of a plan, or finding the run that holds it.

use std::time::{Duration, Instant};

use groundup_plan::Event;
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tokio::time::sleep;

use super::context::Run;
use super::lease::{DURATION, Lease, RENEWAL, collection, legacy_name};
use super::retry;
use crate::api::{Refusal, text, unless_absent};
use crate::error::CannotRun;

/// Two machines' clocks are trusted to agree to within this.
const CLOCK_SKEW: Duration = Duration::from_secs(120);

/// A run that is under way.
struct OtherRun {
    holder: String,
    lease: String,
}

/// Where the plan's state may be: in `default`, which every machine agrees on, or else in the
/// user's namespace.
pub(super) fn state_namespaces<'a>(run: &Run<'a>) -> Vec<&'a str> {
    let mut namespaces = match &run.settings.state_namespace {
        Some(chosen) => vec![chosen.as_str()],
        None => vec!["default", run.connection.namespace()],
    };
    namespaces.dedup();
    namespaces
}

/// Takes the Lease in the first of those namespaces that allows it.
pub(super) async fn acquire(run: &Run<'_>) -> Result<(), CannotRun> {
    let mut refusals = Vec::new();
    for namespace in state_namespaces(run) {
        let locked = match clear_legacy_lease(run, namespace).await {
            Ok(None) => acquire_in(run, &run.lease, namespace).await,
            other => other,
        };
        match locked {
            Ok(None) => return Ok(()),
            Ok(Some(OtherRun { holder, lease })) => {
                return Err(CannotRun::new(format!(
                    "another run of this plan is under way: {holder} holds Lease {namespace}/{lease}"
                )));
            }
            Err(refusal) => refusals.push(refusal.to_string()),
        }
    }
    Err(CannotRun::new(format!(
        "cannot take the Lease that keeps runs apart; --state-namespace chooses its place: {}",
        refusals.join("; ")
    )))
}

/// Removes a Lease that groundup 0.1 has left, or returns the run that still holds it.
async fn clear_legacy_lease(run: &Run<'_>, namespace: &str) -> Result<Option<OtherRun>, Refusal> {
    let Some(name) = legacy_name(run.plan) else { return Ok(None) };
    let legacy = Lease::new(run.lease.api, name);
    let path = format!("{}/{}", collection(namespace), legacy.name);
    let read = async || match legacy.api.read(&path).await {
        // A role may allow only the plan's own Lease.
        Err(refusal) if refusal.code() == Some(403) => Ok(None),
        found => unless_absent(found),
    };
    if retry::until_timeout(run, None, read).await?.is_none() {
        return Ok(None);
    }
    let other_run = acquire_in(run, &legacy, namespace).await?;
    if other_run.is_none() {
        retry::until_timeout(run, None, || legacy.release()).await?;
    }
    Ok(other_run)
}

/// Takes `lease`, or returns the run that holds it.
async fn acquire_in(
    run: &Run<'_>,
    lease: &Lease<'_>,
    namespace: &str,
) -> Result<Option<OtherRun>, Refusal> {
    let mut watched: Option<(Value, Instant)> = None;
    loop {
        let Some(found) = retry::until_timeout(run, None, || lease.take(namespace, None)).await?
        else {
            return Ok(None);
        };
        let (spec, now) = (&found["spec"], Instant::now());
        let holder = text(&spec["holderIdentity"]);
        // Only our own clock can tell that a holder has stopped, so it is watched for a while.
        let (first, since) = watched.get_or_insert_with(|| (spec.clone(), now));
        if first != spec && !holder.is_empty() {
            return Ok(Some(OtherRun { holder: holder.into(), lease: lease.name.clone() }));
        }
        if holder.is_empty() || now - *since >= DURATION || is_long_past(&spec["renewTime"]) {
            match retry::until_timeout(run, None, || lease.take(namespace, Some(&found))).await? {
                None => return Ok(None),
                Some(_) => continue,
            }
        }
        if *since == now {
            let news = format!(
                "{holder} holds the Lease; waiting up to {DURATION:?} to see if it still runs"
            );
            (run.emit)(Event::Notice(news));
        }
        sleep(RENEWAL / 4).await;
    }
}

fn is_long_past(time: &Value) -> bool {
    text(time)
        .parse::<Timestamp>()
        .is_ok_and(|time| time + DURATION + CLOCK_SKEW < Timestamp::now())
}
