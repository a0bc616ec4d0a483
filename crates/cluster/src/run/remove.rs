//! Deleting one object, and seeing it go.

use groundup_manifest::ObjectId;
use groundup_needs::{built_in_group, namespace_id};
use groundup_plan::{Deletion, Done, Event, Fault, Retention, Target, TaskId};
use serde_json::{Value, json};

use super::mask::Mask;
use super::survey::Survey;
use super::verdict::Progress;
use super::{Run, key};
use crate::api::{Refusal, Write, items, text, unless_absent};
use crate::ready::Health;

/// Whether deleting `deleted` ends `target`.
pub(super) fn takes(deleted: &Target, target: &Target) -> bool {
    deleted.workspace == target.workspace
        && (deleted.id == target.id || deleted.id == namespace_id(&target.id.namespace))
}

impl Run<'_> {
    pub(super) async fn delete(&self, task: TaskId, deletion: &Deletion) -> Result<Done, Fault> {
        let target = &deletion.target;
        let refused = |refusal| self.refused(&refusal, &Mask::default());
        if self.settings.dry_run {
            if self.state.borrow_mut().created.remove(&key(target)) {
                return Ok(Done::Deleted);
            }
            if self.is_pretended_gone(target) {
                return Ok(Done::Absent);
            }
        }
        let found = self.patiently(Some(task), || self.find(target)).await.map_err(refused)?;
        let Some((target, live)) = &found else { return Ok(Done::Absent) };
        // The cluster may have changed since the review, and in an order of the user's it has.
        if let Some(why) = self.retention_now(task, deletion, live).await {
            self.state.borrow_mut().kept.push(deletion.target.id.clone());
            if matches!(why, Retention::Shared(_)) {
                self.release(task, target).await?;
            }
            (self.tell)(Event::Kept(task, why));
            return Ok(Done::Kept);
        }
        self.before_a_change(task).await;

        // The foreground would wait for a garbage collector, which not every server has.
        let mut options = json!({
            "propagationPolicy": "Background",
            "preconditions": {"uid": live["metadata"]["uid"]},
        });
        if self.settings.dry_run {
            options["dryRun"] = json!(["All"]);
        }
        let request = async || {
            let path = self.api.resource(target).await?.path(&target.id);
            self.lease.held().await;
            self.api.write(&path, Write::Delete(&options)).await
        };
        let answer = self.patiently(Some(task), || async { unless_absent(request().await) }).await;
        let Some(answer) = answer.map_err(refused)? else { return Ok(Done::Absent) };
        self.state.borrow_mut().created.remove(&key(target));
        self.state.borrow_mut().deleted.extend(self.settings.dry_run.then(|| target.clone()));
        let dying = &answer.object["metadata"];
        if !self.settings.dry_run && !dying["deletionTimestamp"].is_null() {
            // A controller may put another of the same name in its place.
            let judge = |objects: &[Value]| match objects.first() {
                Some(object) if object["metadata"]["uid"] == dying["uid"] => lingering(object),
                _ => Health::Ready,
            };
            self.watch_until(task, target, judge).await?;
        }
        Ok(Done::Deleted)
    }

    async fn retention_now(
        &self,
        task: TaskId,
        deletion: &Deletion,
        live: &Value,
    ) -> Option<Retention> {
        let (fresh, target) = (Survey::default(), &deletion.target);
        let survey = if self.plan.tasks[task].part.is_some() { &fresh } else { &self.survey };
        let is_written = self.state.borrow().applied.contains(&key(target));
        let is_gone = |id: &ObjectId| self.is_pretended_gone(&target.beside(id.clone()));
        self.retention(survey, deletion, live, &Progress { is_written, is_gone: &is_gone }).await
    }

    /// Removes the plan from the field managers of `target`, and changes none of its values.
    pub(super) async fn release(&self, task: TaskId, target: &Target) -> Result<Done, Fault> {
        let request = async || {
            let Some((target, live)) = self.find(target).await? else { return Ok(Done::Absent) };
            if let Some(others) = self.without_us(&live).filter(|_| !self.settings.dry_run) {
                let path = self.api.resource(&target).await?.path(&target.id);
                self.set_managers(&path, &live, &others).await?;
            }
            Ok(Done::Released)
        };
        let released = self.patiently(Some(task), request).await;
        released.map_err(|refusal| self.refused(&refusal, &Mask::default()))
    }

    /// Whether a dry run would have deleted `target` by now.
    pub(super) fn is_pretended_gone(&self, target: &Target) -> bool {
        self.state.borrow().deleted.iter().any(|deleted| takes(deleted, target))
    }

    /// `target` at a version that is served, and the object, if it exists.
    pub(super) async fn find(&self, target: &Target) -> Result<Option<(Target, Value)>, Refusal> {
        let target = self.as_served(target).await?;
        Ok(self.api.get(&target).await?.map(|live| (target, live)))
    }

    /// An object outlives the version that it was written in, and is then at the preferred one.
    pub(super) async fn as_served(&self, target: &Target) -> Result<Target, Refusal> {
        if unless_absent(self.api.resource(target).await)?.is_some() {
            return Ok(target.clone());
        }
        let id = &target.id;
        // The kinds of this group have all moved to others.
        let moved = built_in_group(&id.kind).filter(|_| id.group == "extensions");
        Ok(target.beside(ObjectId { group: moved.unwrap_or(&id.group).into(), ..id.clone() }))
    }
}

fn lingering(object: &Value) -> Health {
    let finalizers: Vec<&str> = items(&object["metadata"]["finalizers"]).iter().map(text).collect();
    // A Namespace says in its conditions what is left in it.
    let remains = items(&object["status"]["conditions"]).iter();
    let mut remains =
        remains.filter(|it| text(&it["type"]).starts_with("Namespace") && it["status"] == "True");
    Health::InProgress(match remains.next() {
        Some(condition) => text(&condition["message"]).into(),
        None if finalizers.is_empty() => "it is terminating".into(),
        None => format!("its finalizers are not done: {}", finalizers.join(", ")),
    })
}
