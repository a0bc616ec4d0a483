//! Applying an object that exists, without harm to what others have written.

use groundup_plan::{Done, Event, Manifest, Policy, TaskId};
use serde_json::Value;

use super::adopt::Handover;
use super::owners::{Role, engine, entries};
use super::write::{Exchange, version};
use super::{Run, diff, field_set};
use crate::api::Refusal;

/// A write of an object that exists.
struct Update<'a> {
    path: &'a str,
    body: &'a Value,
    manager: &'a str,
    force: bool,
}

impl Run<'_> {
    pub(super) async fn update(
        &self,
        task: TaskId,
        manifest: &Manifest,
        path: &str,
        body: &Value,
        live: Value,
    ) -> Result<Exchange, Refusal> {
        if manifest.policy != Policy::Polite {
            self.refuse_if_managed(&live)?;
        }
        let (with_data, manager) = (self.keeping_other_keys(&live, body), self.manager_for(&live));
        let update = Update {
            path,
            body: with_data.as_ref().unwrap_or(body),
            manager: &manager,
            force: self.forces(manifest),
        };
        let handover = self.handover(&live, update.body, &manager);
        self.refuse_conflicts(&update, &live, handover.as_ref()).await?;
        let is_adopted = handover.as_ref().is_some_and(|handover| !handover.adopted.is_empty());
        if !is_adopted && !self.has_applied(&live) && !self.others(&live).is_empty() {
            self.note_found(&manifest.target);
        }
        let Some(handover) = handover else { return self.rewrite(task, &update, live).await };

        let after = match self.settings.dry_run {
            true => self.predict(path, (&live, update.body), &handover, &manager).await?,
            false => {
                self.rewrite(task, &update, self.hand_over(path, &live, &handover).await?)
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
            (self.tell)(Event::Notice(format!(
                "taking over {} from `{from}`{loss}",
                manifest.target
            )));
        }
        let is_changed = handover.is_from_kubectl || contents.0 != contents.1;
        let done = if is_changed { Done::Configured } else { Done::Unchanged };
        Ok(Exchange { done, before: Some(live), after })
    }

    async fn rewrite(
        &self,
        task: TaskId,
        update: &Update<'_>,
        mut live: Value,
    ) -> Result<Exchange, Refusal> {
        let &Update { path, body, manager, force } = update;
        // A write that changes nothing can still make a new version, and so is rehearsed first.
        let mut after = self.send(path, body, manager, force, true).await?.object;
        if version(&after) != version(&live) {
            live = self.api.read(path).await?;
        }
        if diff::is_nil(&live, &after, manager) {
            return Ok(Exchange { done: Done::Unchanged, before: Some(after), after: live });
        }
        if !self.settings.dry_run {
            self.before_a_change(task).await;
            after = self.send(path, body, manager, force, false).await?.object;
        }
        Ok(Exchange { done: Done::Configured, before: Some(live), after })
    }

    /// Fails if an engine manages `live`, unless the user allows the write.
    pub(super) fn refuse_if_managed(&self, live: &Value) -> Result<(), Refusal> {
        match engine(live) {
            Some(engine) if !self.settings.overwrite_managed => Err(Refusal::Managed(engine)),
            _ => Ok(()),
        }
    }

    /// Fails over the conflicts that the write itself would not, or only after the `handover`.
    async fn refuse_conflicts(
        &self,
        update: &Update<'_>,
        live: &Value,
        handover: Option<&Handover>,
    ) -> Result<(), Refusal> {
        if self.settings.force_conflicts {
            return Ok(());
        }
        let mut conflicts = self.secret_conflicts(live, update.body);
        let is_another_plan = |manager: &str| self.role(manager) == Role::OtherPlan;
        let needs_asking = match update.force {
            true => entries(live).any(|entry| is_another_plan(entry.manager())),
            false => handover.is_some(),
        };
        if needs_asking && conflicts.is_empty() {
            conflicts = match self.send(update.path, update.body, update.manager, false, true).await
            {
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
}
