//! The requests that write one object.

use std::borrow::Cow;

use groundup_plan::{Done, Manifest, Policy};
use serde_json::Value;

use super::context::Run;
use super::owners;
use crate::api::{Answer, Refusal, Write, text};
use crate::body::without_refused_nulls;

/// How a write went, with the object before and after it.
pub(super) struct Exchange {
    pub done: Done,
    pub before: Option<Value>,
    pub after: Value,
}

pub(super) async fn send(
    run: &Run<'_>,
    path: &str,
    body: &Value,
    manager: &str,
    force: bool,
    dry_run: bool,
) -> Result<Answer, Refusal> {
    // An apply refuses unknown fields anyway; this spares the server a second parse.
    let mut path = format!("{path}?fieldManager={manager}&fieldValidation=Ignore");
    path.extend(force.then_some("&force=true"));
    path.extend(dry_run.then_some("&dryRun=All"));
    let mut body = Cow::Borrowed(body);
    run.lease.held().await;
    loop {
        match run.api.write(&path, Write::Apply(&body)).await {
            Err(refusal) if let Some(pruned) = without_refused_nulls(&body, &refusal) => {
                body = Cow::Owned(pruned);
            }
            answer => return answer,
        }
    }
}

pub(super) async fn create(
    run: &Run<'_>,
    collection: &str,
    body: &Value,
) -> Result<Answer, Refusal> {
    let mode = if run.settings.dry_run { "&dryRun=All" } else { "" };
    run.lease.held().await;
    let path = format!("{collection}?fieldManager={}{mode}", owners::field_manager(run));
    run.api.write(&path, Write::Create(body)).await
}

pub(super) fn forces(run: &Run<'_>, manifest: &Manifest) -> bool {
    run.settings.force_conflicts || manifest.policy != Policy::Polite
}

pub(super) fn version(object: &Value) -> &str {
    text(&object["metadata"]["resourceVersion"])
}
