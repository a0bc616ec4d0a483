//! Deleting one object, and seeing it go.

use groundup_manifest::ObjectId;
use groundup_needs::{built_in_group, namespace_id};
use groundup_plan::{Done, Event, Fault, Target, TaskId};
use serde_json::{Value, json};

use super::mask::Mask;
use super::{Run, key};
use crate::api::{MANAGER, Refusal, Write, items, text, unless_absent};
use crate::ready::Health;

/// Whether deleting `deleted` ends `target`.
pub(super) fn takes(deleted: &Target, target: &Target) -> bool {
    deleted.workspace == target.workspace
        && (deleted.id == target.id || deleted.id == namespace_id(&target.id.namespace))
}

impl Run<'_> {
    pub(super) async fn delete(&self, task: TaskId, target: &Target) -> Result<Done, Fault> {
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
        if let Some(writers) = foreign_writers(live) {
            let news = format!("deleting {target}, which groundup never wrote; {writers} did");
            (self.tell)(Event::Notice(news));
        }
        self.before_a_change(task).await;

        // The foreground would wait for a garbage collector, which not every server has.
        let mut options = json!({"propagationPolicy": "Background"});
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

    /// Whether a dry run would have deleted `target` by now.
    pub(super) fn is_pretended_gone(&self, target: &Target) -> bool {
        self.state.borrow().deleted.iter().any(|deleted| takes(deleted, target))
    }

    /// `target` at a version that is served, if it exists, and the object if the user may read it.
    async fn find(&self, target: &Target) -> Result<Option<(Target, Value)>, Refusal> {
        let target = self.as_served(target).await?;
        let live = match self.api.get(&target).await {
            Err(refusal) if refusal.code() == Some(403) => Some(Value::Null),
            live => live?,
        };
        Ok(live.map(|live| (target, live)))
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

/// Who has written `object`, if that is known and groundup is not among them.
fn foreign_writers(object: &Value) -> Option<String> {
    let entries = items(&object["metadata"]["managedFields"]);
    let mut managers: Vec<&str> = entries.iter().map(|it| text(&it["manager"])).collect();
    managers.sort_unstable();
    managers.dedup();
    (!managers.is_empty() && !managers.contains(&MANAGER))
        .then(|| format!("`{}`", managers.join("`, `")))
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
