//! Deleting one object, and seeing it go.

use groundup_plan::{Done, Fault, Target, TaskId};
use serde_json::{Value, json};

use super::Run;
use super::mask::Mask;
use crate::api::{Write, items, text, unless_absent};
use crate::ready::Health;

impl Run<'_> {
    pub(super) async fn delete(&self, task: TaskId, target: &Target) -> Result<Done, Fault> {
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
        let Some(answer) = answer.map_err(|refusal| self.refused(&refusal, &Mask::default()))?
        else {
            return Ok(Done::Absent);
        };
        self.state.borrow_mut().created.remove(&super::key(target));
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
