//! Deleting one object, and seeing it go.

use groundup_manifest::ObjectId;
use groundup_needs::built_in_group;
use groundup_plan::{Deletion, Done, Event, Fault, Retention, Target, TaskId};
use serde_json::{Value, json};

use super::context::{Run, key};
use super::holdings::Survey;
use super::mask::Mask;
use super::verdict::{self, Progress};
use super::{adopt, fault, resume, retry, wait};
use crate::api::{Refusal, Write, items, text, unless_absent};
use crate::ready::Health;

pub(super) async fn delete(
    run: &Run<'_>,
    task: TaskId,
    deletion: &Deletion,
) -> Result<Done, Fault> {
    let target = &deletion.target;
    let refused = |refusal| fault::of_refusal(run, &refusal, &Mask::default());
    if run.settings.dry_run {
        if run.state.borrow_mut().created.remove(&key(target)) {
            return Ok(Done::Deleted);
        }
        if run.is_deleted_in_dry_run(target) {
            return Ok(Done::Absent);
        }
    }
    let found =
        retry::until_timeout(run, Some(task), || find(run, target)).await.map_err(refused)?;
    let Some((target, live)) = &found else { return Ok(Done::Absent) };
    // The cluster may have changed since the review, and in an ordered plan it has.
    if let Some(why) = retention_now(run, task, deletion, live).await {
        run.state.borrow_mut().kept.push(deletion.target.id.clone());
        if matches!(why, Retention::Shared(_)) {
            release(run, task, target).await?;
        }
        (run.emit)(Event::Kept(task, why));
        return Ok(Done::Kept);
    }
    resume::invalidate_later_tasks(run, task).await;

    // The foreground would wait for a garbage collector, which not every server has.
    let mut options = json!({
        "propagationPolicy": "Background",
        "preconditions": {"uid": live["metadata"]["uid"]},
    });
    if run.settings.dry_run {
        options["dryRun"] = json!(["All"]);
    }
    let request = async || {
        let path = run.api.resource(target).await?.path(&target.id);
        run.lease.held().await;
        run.api.write(&path, Write::Delete(&options)).await
    };
    let answer =
        retry::until_timeout(run, Some(task), || async { unless_absent(request().await) }).await;
    let Some(answer) = answer.map_err(refused)? else { return Ok(Done::Absent) };
    run.state.borrow_mut().created.remove(&key(target));
    run.state.borrow_mut().deleted.extend(run.settings.dry_run.then(|| target.clone()));
    let dying = &answer.object["metadata"];
    if !run.settings.dry_run && !dying["deletionTimestamp"].is_null() {
        // A controller may put another of the same name in its place.
        let judge = |objects: &[Value]| match objects.first() {
            Some(object) if object["metadata"]["uid"] == dying["uid"] => lingering(object),
            _ => Health::Ready,
        };
        wait::watch_until(run, task, target, judge).await?;
    }
    Ok(Done::Deleted)
}

async fn retention_now(
    run: &Run<'_>,
    task: TaskId,
    deletion: &Deletion,
    live: &Value,
) -> Option<Retention> {
    let (fresh, target) = (Survey::default(), &deletion.target);
    let survey = if run.plan.tasks[task].part.is_some() { &fresh } else { &run.survey };
    let is_written = run.state.borrow().applied.contains(&key(target));
    let is_gone = |id: &ObjectId| run.is_deleted_in_dry_run(&target.beside(id.clone()));
    verdict::retention(run, survey, deletion, live, &Progress { is_written, is_gone: &is_gone })
        .await
}

/// Removes the plan from the field managers of `target`, and changes none of its values.
pub(super) async fn release(run: &Run<'_>, task: TaskId, target: &Target) -> Result<Done, Fault> {
    let request = async || {
        let Some((target, live)) = find(run, target).await? else { return Ok(Done::Absent) };
        if let Some(others) = adopt::other_managers(run, &live).filter(|_| !run.settings.dry_run) {
            let path = run.api.resource(&target).await?.path(&target.id);
            adopt::set_managers(run, &path, &live, &others).await?;
        }
        Ok(Done::Released)
    };
    let released = retry::until_timeout(run, Some(task), request).await;
    released.map_err(|refusal| fault::of_refusal(run, &refusal, &Mask::default()))
}

/// `target` at a version that is served, and the object, if it exists.
pub(super) async fn find(
    run: &Run<'_>,
    target: &Target,
) -> Result<Option<(Target, Value)>, Refusal> {
    let target = as_served(run, target).await?;
    Ok(run.api.get(&target).await?.map(|live| (target, live)))
}

/// An object outlives the version that it was written in, and is then at the preferred one.
pub(super) async fn as_served(run: &Run<'_>, target: &Target) -> Result<Target, Refusal> {
    if unless_absent(run.api.resource(target).await)?.is_some() {
        return Ok(target.clone());
    }
    let id = &target.id;
    // The kinds of this group have all moved to others.
    let moved = built_in_group(&id.kind).filter(|_| id.group == "extensions");
    Ok(target.beside(ObjectId { group: moved.unwrap_or(&id.group).into(), ..id.clone() }))
}

fn lingering(object: &Value) -> Health {
    let finalizers: Vec<&str> = items(&object["metadata"]["finalizers"]).iter().map(text).collect();
    // A Namespace says in its conditions what is left in it.
    let remains = items(&object["status"]["conditions"]).iter();
    let mut remains = remains.filter(|condition| {
        text(&condition["type"]).starts_with("Namespace") && condition["status"] == "True"
    });
    Health::InProgress(match remains.next() {
        Some(condition) => text(&condition["message"]).into(),
        None if finalizers.is_empty() => "it is terminating".into(),
        None => format!("its finalizers are not done: {}", finalizers.join(", ")),
    })
}
