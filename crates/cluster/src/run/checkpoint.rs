//! Loading the record of an unfinished run, and saving that of this one.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_plan::Event;

use super::context::Run;
use super::lease::{legacy_name, state_name};
use super::record::{FORMAT, KEY, Progress};
use super::retry;
use crate::api::{text, unless_absent};
use crate::error::CannotRun;

const CHECKPOINT: Duration = Duration::from_secs(1);

/// Reads what the last run left, if it did not finish.
pub(super) async fn load(run: &Run<'_>) -> Result<(), CannotRun> {
    let (record, namespace) = (&run.record, run.lease.namespace().unwrap_or_default());
    let path = |plan| format!("/api/v1/namespaces/{namespace}/secrets/{}", state_name(plan));
    let read = async |path: &str| {
        retry::until_timeout(run, None, || async { unless_absent(record.api.read(path).await) })
            .await
    };
    let own = match read(&path(&run.plan.name)).await {
        Ok(secret) => secret,
        Err(refusal) => {
            (run.emit)(Event::Notice(format!("this run keeps no record: {refusal}")));
            return Ok(());
        }
    };
    record.path.get_or_init(|| path(&run.plan.name));
    let mut legacy = None;
    if let Some(path) = legacy_name(run.plan).map(path) {
        legacy = read(&path).await.ok().flatten();
        record.legacy_path.replace(legacy.is_some().then_some(path));
    }
    let Some(secret) = own.or(legacy) else { return Ok(()) };
    let name = text(&secret["metadata"]["name"]);
    *record.stored.lock().await = Some(String::new());

    let json = STANDARD.decode(text(&secret["data"][KEY])).unwrap_or_default();
    let progress: Progress = serde_json::from_slice(&json).unwrap_or_default();
    if progress.format != FORMAT && !run.settings.from_start {
        return Err(CannotRun::new(format!(
            "Secret {namespace}/{name} holds no record of format {FORMAT}; use the groundup that wrote \
            it, or --from-start"
        )));
    }
    if run.settings.from_start || progress.operation != run.settings.operation {
        // Overwrite the old record, which this run is about to make stale.
        commit(run).await;
        return Ok(());
    }
    (run.emit)(Event::Notice(format!(
        "going on from an unfinished run; tasks recorded: {}",
        progress.done.len()
    )));
    if record.adopt(progress) {
        commit(run).await;
    }
    Ok(())
}

/// Saves the record now and then, for as long as it is polled.
pub(super) async fn save_periodically<T>(run: &Run<'_>) -> T {
    loop {
        tokio::time::sleep(CHECKPOINT).await;
        run.lease.held().await;
        // What is not saved now is saved the next time.
        _ = run.record.save().await;
    }
}

/// Saves the record before anything else happens.
pub(super) async fn commit(run: &Run<'_>) {
    run.record.is_started.set(true);
    run.lease.held().await;
    if let Err(refusal) = retry::until_timeout(run, None, || run.record.save()).await {
        (run.emit)(Event::Notice(format!("could not update the run's record: {refusal}")));
    }
}
