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

/// The object before a write, and the answer to it. There is no answer if no write was needed.
type Exchange = (Option<Value>, Option<Answer>);

impl Run<'_> {
    pub(super) async fn apply(&self, task: TaskId, manifest: &Manifest) -> Result<Done, Fault> {
        let (id, mask) = (&manifest.target.id, Mask::of(manifest));
        let body = body(&manifest.object);
        let report = |refusal: &Refusal| self.waiting(Some(task), &mask.text(&refusal.to_string()));
        let attempt = || self.attempt(task, manifest, &body);
        let exchange = self.persist(Streak::new(self.settings.timeout), report, attempt).await;
        let (before, answer) = exchange.map_err(|refusal| self.refused(&refusal, &mask))?;
        let Some(Answer { created, object: after }) = answer else { return Ok(Done::Resumed) };

        let version = |object: &Value| text(&object["metadata"]["resourceVersion"]).to_owned();
        let changed = if self.settings.dry_run {
            let diff = diff::between(before.as_ref(), &after, manifest.confidential);
            diff.map(|diff| (self.tell)(Event::Diff(task, diff))).is_some()
        } else {
            self.record.note_write(task, &version(&after));
            before.is_none_or(|before| version(&before) != version(&after))
        };
        let state = &mut *self.state.borrow_mut();
        state.created.extend(created.then(|| id.clone()));
        state.written.insert(id.clone(), after);
        Ok(match (created, changed) {
            (true, _) => Done::Created,
            (false, true) => Done::Configured,
            (false, false) => Done::Unchanged,
        })
    }

    async fn attempt(
        &self,
        task: TaskId,
        manifest: &Manifest,
        body: &Value,
    ) -> Result<Exchange, Refusal> {
        let exchange = self.exchange(task, manifest, body).await;
        match exchange {
            // The server cannot judge what rests on something that was only pretended.
            Err(refusal)
                if self.settings.dry_run
                    && refusal.patience() != Patience::None
                    && self.follows_a_creation(task, &refusal) =>
            {
                Ok((None, Some(Answer { created: true, object: body.clone() })))
            }
            exchange => exchange,
        }
    }

    async fn exchange(
        &self,
        task: TaskId,
        manifest: &Manifest,
        body: &Value,
    ) -> Result<Exchange, Refusal> {
        let resource = self.api.resource(&manifest.target).await?;
        let path = resource.path(&manifest.target.id);
        let before = match self.is_surely_new(&resource, &manifest.target.id) {
            true => None,
            false => unless_absent(self.api.read(&path).await)?,
        };
        if let Some(metadata) = before.as_ref().map(|it| &it["metadata"]) {
            if !metadata["deletionTimestamp"].is_null() {
                return Err(Refusal::Dying);
            }
            if self.record.has_written(task, text(&metadata["resourceVersion"])) {
                return Ok((before, None));
            }
        }
        // An apply refuses unknown fields anyway; this spares the server a second parse.
        let mut query = format!("fieldManager={MANAGER}&fieldValidation=Ignore");
        query.extend(self.settings.force_conflicts.then_some("&force=true"));
        query.extend(self.settings.dry_run.then_some("&dryRun=All"));
        let (path, mut body) = (format!("{path}?{query}"), Cow::Borrowed(body));
        self.lease.held().await;
        loop {
            match self.api.write(&path, Write::Apply(&body)).await {
                Err(refusal) if let Some(pruned) = without_refused_nulls(&body, &refusal) => {
                    body = Cow::Owned(pruned)
                }
                answer => return Ok((before, Some(answer?))),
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
        pretended.any(|it| is_unserved || said.contains(it.id.name.as_str()))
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
