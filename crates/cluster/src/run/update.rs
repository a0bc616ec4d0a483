//! Applying an object that exists, without harm to what others have written.

use groundup_plan::{Done, Event, Manifest, Policy, TaskId};
use serde_json::Value;

use super::adopt::{self, Handover};
use super::context::Run;
use super::owners::{self, Role, engine, entries};
use super::send::{self, Exchange, version};
use super::{diff, field_set, resume, secret};
use crate::api::Refusal;

/// A write of an object that exists.
struct Update<'a> {
    path: &'a str,
    body: &'a Value,
    manager: &'a str,
    force: bool,
}

pub(super) async fn apply_to_existing(
    run: &Run<'_>,
    task: TaskId,
    manifest: &Manifest,
    path: &str,
    body: &Value,
    live: Value,
) -> Result<Exchange, Refusal> {
    if manifest.policy != Policy::Polite {
        refuse_if_managed(run, &live)?;
    }
    let (with_data, manager) =
        (secret::keeping_other_keys(run, &live, body), owners::manager_for(run, &live));
    let update = Update {
        path,
        body: with_data.as_ref().unwrap_or(body),
        manager: &manager,
        force: send::forces(run, manifest),
    };
    let handover = adopt::plan_handover(run, &live, update.body, &manager);
    refuse_conflicts(run, &update, &live, handover.as_ref()).await?;
    let is_adopted = handover.as_ref().is_some_and(|handover| !handover.adopted.is_empty());
    if !is_adopted
        && !owners::has_applied(run, &live)
        && !owners::other_manager_names(run, &live).is_empty()
    {
        run.inventory.note_found(&manifest.target);
    }
    let Some(handover) = handover else { return rewrite(run, task, &update, live).await };

    let after = match run.settings.dry_run {
        true => adopt::predict(run, path, (&live, update.body), &handover, &manager).await?,
        false => {
            rewrite(
                run,
                task,
                &update,
                adopt::set_managers(run, path, &live, &handover.entries).await?,
            )
            .await?
            .after
        }
    };
    let contents = (diff::content(&live), diff::content(&after));
    let removed = field_set::removed(&contents.0, &contents.1);
    if let Some(from) =
        handover.adopted.first().filter(|_| handover.is_from_kubectl || !removed.is_empty())
    {
        let loss = match removed.is_empty() {
            true => String::new(),
            false => format!("; not in the manifest, and so removed: {}", removed.join(", ")),
        };
        (run.emit)(Event::Notice(format!("taking over {} from `{from}`{loss}", manifest.target)));
    }
    let is_changed = handover.is_from_kubectl || contents.0 != contents.1;
    let done = if is_changed { Done::Configured } else { Done::Unchanged };
    Ok(Exchange { done, before: Some(live), after })
}

async fn rewrite(
    run: &Run<'_>,
    task: TaskId,
    update: &Update<'_>,
    mut live: Value,
) -> Result<Exchange, Refusal> {
    let &Update { path, body, manager, force } = update;
    // A write that changes nothing can still make a new version, so a dry run comes first.
    let mut after = send::send(run, path, body, manager, force, true).await?.object;
    if version(&after) != version(&live) {
        live = run.api.read(path).await?;
    }
    if diff::is_unchanged(&live, &after, manager) {
        return Ok(Exchange { done: Done::Unchanged, before: Some(after), after: live });
    }
    if !run.settings.dry_run {
        resume::invalidate_later_tasks(run, task).await;
        after = send::send(run, path, body, manager, force, false).await?.object;
    }
    Ok(Exchange { done: Done::Configured, before: Some(live), after })
}

/// Fails if an engine manages `live`, unless the user allows the write.
pub(super) fn refuse_if_managed(run: &Run<'_>, live: &Value) -> Result<(), Refusal> {
    match engine(live) {
        Some(engine) if !run.settings.overwrite_managed => Err(Refusal::Managed(engine)),
        _ => Ok(()),
    }
}

/// Fails over the conflicts that the write itself would not, or only after the `handover`.
async fn refuse_conflicts(
    run: &Run<'_>,
    update: &Update<'_>,
    live: &Value,
    handover: Option<&Handover>,
) -> Result<(), Refusal> {
    if run.settings.force_conflicts {
        return Ok(());
    }
    let mut conflicts = secret::conflicts(run, live, update.body);
    let is_another_plan = |manager: &str| owners::role_of(run, manager) == Role::OtherPlan;
    let needs_asking = match update.force {
        true => entries(live).any(|entry| is_another_plan(entry.manager())),
        false => handover.is_some(),
    };
    if needs_asking && conflicts.is_empty() {
        conflicts =
            match send::send(run, update.path, update.body, update.manager, false, true).await {
                // It may be invalid only for a field that the handover is about to remove.
                Err(refusal) if refusal.is_field_conflict() || refusal.code() == Some(422) => {
                    refusal.conflicts()
                }
                answer => answer.map(|_| Vec::new())?,
            };
        let adopted = handover.map_or(&[][..], |handover| &handover.adopted);
        conflicts.retain(|conflict| match update.force {
            true => is_another_plan(&conflict.manager),
            false => !adopted.contains(&conflict.manager),
        });
    }
    if conflicts.is_empty() { Ok(()) } else { Err(Refusal::Conflicts(conflicts)) }
}
