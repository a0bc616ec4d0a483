//! Server-side apply of one object.

use groundup_manifest::ObjectId;
use groundup_needs::namespace_id;
use groundup_plan::{Done, Event, Fault, Manifest, Policy, TaskId};
use serde_json::Value;

use super::context::{Run, key};
use super::mask::Mask;
use super::send::{self, Exchange, version};
use super::{diff, fault, kcp, owners, resume, retry, update};
use crate::api::{Answer, Patience, Refusal, Resource, items, text, unless_absent};
use crate::body::{body, traceable};

pub(super) async fn apply(run: &Run<'_>, task: TaskId, manifest: &Manifest) -> Result<Done, Fault> {
    let (key, body) = (key(&manifest.target), traceable(body(&manifest.object)));
    let mask =
        || Mask::of(manifest, &[run.plan.inputs.clone(), run.record.all_captured()].concat());
    let report = |refusal: &Refusal| run.waiting(Some(task), &mask().text(&refusal.to_string()));
    let attempt = async || match try_apply(run, task, manifest, &body).await {
        // The server cannot validate an object that depends on one which the dry run did not
        // create.
        Err(refusal) if run.settings.dry_run && follows_a_creation(run, task, &refusal) => {
            Ok(Exchange { done: Done::Created, before: None, after: body.clone() })
        }
        exchange => exchange,
    };
    let exchange = retry::with_backoff(run, retry::backoff_for(run, task), report, &attempt).await;
    let Exchange { done, before, after } =
        exchange.map_err(|refusal| fault::of_refusal(run, &refusal, &mask()))?;

    if !run.settings.dry_run {
        run.inventory.note_written(&manifest.target);
        run.record.note_done(task, version(&after));
    } else if let Some(diff) = diff::between(before.as_ref(), &after, manifest) {
        (run.emit)(Event::Diff(task, Mask::removed_lines(run.plan, &diff)));
    }
    let state = &mut *run.state.borrow_mut();
    state.created.extend((done == Done::Created).then(|| key.clone()));
    state.applied.extend((done != Done::Skipped).then(|| key.clone()));
    state.written.insert(key, after);
    Ok(done)
}

async fn try_apply(
    run: &Run<'_>,
    task: TaskId,
    manifest: &Manifest,
    body: &Value,
) -> Result<Exchange, Refusal> {
    let (id, dry_run) = (&manifest.target.id, run.settings.dry_run);
    if run.is_deleted_in_dry_run(&manifest.target) {
        // The server would judge it as a change of the object that is still there.
        return Ok(Exchange { done: Done::Created, before: None, after: body.clone() });
    }
    let resource = run.api.resource(&manifest.target).await?;
    let path = resource.path(id);
    let found = match is_surely_new(run, &resource, manifest) {
        true => None,
        false => unless_absent(run.api.read(&path).await)?,
    };
    let owned = kcp::with_owner(run, id, body, found.as_ref()).await?;
    let body = owned.as_ref().unwrap_or(body);
    let Some(live) = found else {
        resume::invalidate_later_tasks(run, task).await;
        let Answer { created, object: after } = match kcp::is_a_schema(id) {
            true => send::create(run, &resource.collection(""), body).await?,
            false => {
                send::send(
                    run,
                    &path,
                    body,
                    &owners::field_manager(run),
                    send::forces(run, manifest),
                    dry_run,
                )
                .await?
            }
        };
        let done = if created { Done::Created } else { Done::Configured };
        return Ok(Exchange { done, before: None, after });
    };
    if !live["metadata"]["deletionTimestamp"].is_null() {
        return Err(Refusal::Terminating);
    }
    if let Some(done) = skip_reason(run, task, manifest, body, &live)? {
        return Ok(Exchange { done, before: Some(live.clone()), after: live });
    }
    update::apply_to_existing(run, task, manifest, &path, body, live).await
}

/// Why `live` is not written, if it is not. Fails if it needs a write that is not allowed.
fn skip_reason(
    run: &Run<'_>,
    task: TaskId,
    manifest: &Manifest,
    body: &Value,
    live: &Value,
) -> Result<Option<Done>, Refusal> {
    let mut managers =
        items(&live["metadata"]["managedFields"]).iter().map(|entry| text(&entry["manager"]));
    match manifest.policy {
        _ if resume::was_built_upon(run, task) => Ok(Some(Done::Resumed)),
        Policy::IfAbsent => Ok(Some(Done::Skipped)),
        Policy::UnlessByHand
            if let Some(manager) = managers.find(|name| name.starts_with("kubectl")) =>
        {
            Err(Refusal::Hopeless(format!(
                "`{manager}` has written it, and what is made by hand is not taken over"
            )))
        }
        _ if kcp::is_a_schema(&manifest.target.id) => {
            kcp::same_schema(body, live).map(|()| Some(Done::Unchanged))
        }
        // What was captured since may have changed it.
        _ => Ok((run.captures.is_empty() && run.record.has_written(task, version(live)))
            .then_some(Done::Resumed)),
    }
}

/// Whether this run has just created the object's namespace or its kind. In an ordered plan, the
/// object may have been written since.
fn is_surely_new(
    run: &Run<'_>,
    resource: &Resource,
    Manifest { target, policy, .. }: &Manifest,
) -> bool {
    let name = format!("{}.{}", resource.names.plural, target.id.group);
    let definition = ObjectId::new("apiextensions.k8s.io", "CustomResourceDefinition", "", &name);
    let is_created = |id| run.state.borrow().created.contains(&target.beside(id));
    *policy == Policy::Polite
        && (is_created(definition)
            || (resource.namespaced && is_created(namespace_id(&target.id.namespace))))
}

/// Whether `refusal` may be for want of something that an earlier task would have created.
fn follows_a_creation(run: &Run<'_>, task: TaskId, refusal: &Refusal) -> bool {
    let (created, said) = (&run.state.borrow().created, refusal.to_string());
    let is_on_kcp =
        run.plan.tasks[task].action.target().is_some_and(|target| !target.workspace.is_empty());
    let is_vague = is_on_kcp || matches!(refusal, Refusal::Unserved { .. });
    let earlier = run.plan.tasks[..task].iter().filter_map(|task| task.action.target());
    let mut pretended = earlier.filter(|target| created.contains(&key(target)));
    refusal.patience() != Patience::None
        && pretended.any(|target| is_vague || said.contains(target.id.name.as_str()))
}
