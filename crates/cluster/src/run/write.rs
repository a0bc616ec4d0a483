//! Server-side apply of one object.

use std::borrow::Cow;

use groundup_manifest::ObjectId;
use groundup_needs::namespace_id;
use groundup_plan::{Done, Event, Fault, Manifest, TaskId};
use serde_json::Value;

use super::body::{body, without_refused_nulls};
use super::mask::Mask;
use super::retry::Streak;
use super::{Run, diff};
use crate::api::{Answer, MANAGER, Patience, Refusal, Resource, Write, text, unless_absent};

/// How a write went, with the object before and after it.
struct Exchange {
    done: Done,
    before: Option<Value>,
    after: Value,
}

impl Run<'_> {
    pub(super) async fn apply(&self, task: TaskId, manifest: &Manifest) -> Result<Done, Fault> {
        let (id, mask) = (&manifest.target.id, Mask::of(manifest));
        let body = body(&manifest.object);
        let report = |refusal: &Refusal| self.waiting(Some(task), &mask.text(&refusal.to_string()));
        let attempt = async || match self.exchange(task, manifest, &body).await {
            // The server cannot judge what rests on something that was only pretended.
            Err(refusal) if self.settings.dry_run && self.follows_a_creation(task, &refusal) => {
                Ok(Exchange { done: Done::Created, before: None, after: body.clone() })
            }
            exchange => exchange,
        };
        let exchange = self.persist(Streak::new(self.settings.timeout), report, &attempt).await;
        let Exchange { done, before, after } = exchange.map_err(|it| self.refused(&it, &mask))?;

        if !self.settings.dry_run {
            self.record.note_write(task, version(&after));
        } else if let Some(diff) = diff::between(before.as_ref(), &after, manifest.confidential) {
            (self.tell)(Event::Diff(task, diff));
        }
        let state = &mut *self.state.borrow_mut();
        state.created.extend((done == Done::Created).then(|| id.clone()));
        state.written.insert(id.clone(), after);
        Ok(done)
    }

    async fn exchange(
        &self,
        task: TaskId,
        manifest: &Manifest,
        body: &Value,
    ) -> Result<Exchange, Refusal> {
        let (id, dry_run) = (&manifest.target.id, self.settings.dry_run);
        let resource = self.api.resource(&manifest.target).await?;
        let path = resource.path(id);
        let found = match self.is_surely_new(&resource, id) {
            true => None,
            false => unless_absent(self.api.read(&path).await)?,
        };
        let Some(mut live) = found else {
            let Answer { created, object: after } = self.send(&path, body, dry_run).await?;
            let done = if created { Done::Created } else { Done::Configured };
            return Ok(Exchange { done, before: None, after });
        };
        if !live["metadata"]["deletionTimestamp"].is_null() {
            return Err(Refusal::Dying);
        }
        if self.record.has_written(task, version(&live)) {
            return Ok(Exchange { done: Done::Resumed, before: None, after: live });
        }

        // A write that changes nothing can still make a new version, and so is rehearsed first.
        let mut after = self.send(&path, body, true).await?.object;
        if version(&after) != version(&live) {
            live = self.api.read(&path).await?;
        }
        if diff::is_nil(&live, &after) {
            return Ok(Exchange { done: Done::Unchanged, before: Some(after), after: live });
        }
        if !dry_run {
            after = self.send(&path, body, false).await?.object;
        }
        Ok(Exchange { done: Done::Configured, before: Some(live), after })
    }

    async fn send(&self, path: &str, body: &Value, dry_run: bool) -> Result<Answer, Refusal> {
        // An apply refuses unknown fields anyway; this spares the server a second parse.
        let mut path = format!("{path}?fieldManager={MANAGER}&fieldValidation=Ignore");
        path.extend(self.settings.force_conflicts.then_some("&force=true"));
        path.extend(dry_run.then_some("&dryRun=All"));
        let mut body = Cow::Borrowed(body);
        self.lease.held().await;
        loop {
            match self.api.write(&path, Write::Apply(&body)).await {
                Err(refusal) if let Some(pruned) = without_refused_nulls(&body, &refusal) => {
                    body = Cow::Owned(pruned);
                }
                answer => return answer,
            }
        }
    }

    /// Whether this run created the object's namespace or its kind.
    fn is_surely_new(&self, resource: &Resource, id: &ObjectId) -> bool {
        let name = format!("{}.{}", resource.names.plural, id.group);
        let definition =
            ObjectId::new("apiextensions.k8s.io", "CustomResourceDefinition", "", &name);
        let created = &self.state.borrow().created;
        created.contains(&definition)
            || (resource.namespaced && created.contains(&namespace_id(&id.namespace)))
    }

    /// Whether `refusal` may be for want of something that an earlier task would have created.
    fn follows_a_creation(&self, task: TaskId, refusal: &Refusal) -> bool {
        let (created, said) = (&self.state.borrow().created, refusal.to_string());
        let is_unserved = matches!(refusal, Refusal::Unserved { .. });
        let earlier = self.plan.tasks[..task].iter().filter_map(|it| it.action.target());
        let mut pretended = earlier.filter(|it| created.contains(&it.id));
        refusal.patience() != Patience::None
            && pretended.any(|it| is_unserved || said.contains(it.id.name.as_str()))
    }

    pub(super) fn refused(&self, refusal: &Refusal, mask: &Mask) -> Fault {
        let said = mask.text(&refusal.to_string());
        let help = "`--force-conflicts` takes these fields over; or leave them out of the manifest";
        let message = match refusal.patience() {
            Patience::Full => format!("timed out after {:?}: {said}", self.settings.timeout),
            _ => said,
        };
        Fault { help: refusal.is_field_conflict().then(|| help.into()), ..Fault::new(message) }
    }
}

fn version(object: &Value) -> &str {
    text(&object["metadata"]["resourceVersion"])
}
