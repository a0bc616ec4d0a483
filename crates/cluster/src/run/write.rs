//! Server-side apply of one object.

use std::borrow::Cow;

use groundup_manifest::ObjectId;
use groundup_needs::namespace_id;
use groundup_plan::{Done, Event, Fault, Manifest, Policy, TaskId};
use serde_json::Value;

use super::body::{body, traceable, without_refused_nulls};
use super::mask::Mask;
use super::owners::plan_of;
use super::{Run, diff, kcp, key};
use crate::api::{Answer, Patience, Refusal, Resource, Write, items, text, unless_absent};

/// How a write went, with the object before and after it.
pub(super) struct Exchange {
    pub done: Done,
    pub before: Option<Value>,
    pub after: Value,
}

impl Run<'_> {
    pub(super) async fn apply(&self, task: TaskId, manifest: &Manifest) -> Result<Done, Fault> {
        let (key, body) = (key(&manifest.target), traceable(body(&manifest.object)));
        let mask =
            || Mask::of(manifest, &[self.plan.inputs.clone(), self.record.all_captured()].concat());
        let report =
            |refusal: &Refusal| self.waiting(Some(task), &mask().text(&refusal.to_string()));
        let attempt = async || match self.exchange(task, manifest, &body).await {
            // The server cannot judge what rests on something that was only pretended.
            Err(refusal) if self.settings.dry_run && self.follows_a_creation(task, &refusal) => {
                Ok(Exchange { done: Done::Created, before: None, after: body.clone() })
            }
            exchange => exchange,
        };
        let exchange = self.persist(self.streak(task), report, &attempt).await;
        let Exchange { done, before, after } = exchange.map_err(|it| self.refused(&it, &mask()))?;

        if !self.settings.dry_run {
            self.note_written(&manifest.target);
            self.record.note_done(task, version(&after));
        } else if let Some(diff) = diff::between(before.as_ref(), &after, manifest) {
            (self.tell)(Event::Diff(task, Mask::removed_lines(self.plan, &diff)));
        }
        let state = &mut *self.state.borrow_mut();
        state.created.extend((done == Done::Created).then(|| key.clone()));
        state.applied.extend((done != Done::Skipped).then(|| key.clone()));
        state.written.insert(key, after);
        Ok(done)
    }

    async fn exchange(
        &self,
        task: TaskId,
        manifest: &Manifest,
        body: &Value,
    ) -> Result<Exchange, Refusal> {
        let (id, dry_run) = (&manifest.target.id, self.settings.dry_run);
        if self.is_pretended_gone(&manifest.target) {
            // The server would judge it as a change of the object that is still there.
            return Ok(Exchange { done: Done::Created, before: None, after: body.clone() });
        }
        let resource = self.api.resource(&manifest.target).await?;
        let path = resource.path(id);
        let found = match self.is_surely_new(&resource, manifest) {
            true => None,
            false => unless_absent(self.api.read(&path).await)?,
        };
        let owned = self.with_owner(id, body, found.as_ref()).await?;
        let body = owned.as_ref().unwrap_or(body);
        let Some(live) = found else {
            self.before_a_change(task).await;
            let Answer { created, object: after } = match kcp::is_a_schema(id) {
                true => self.create(&resource.collection(""), body).await?,
                false => {
                    self.send(&path, body, &self.manager(), self.forces(manifest), dry_run).await?
                }
            };
            let done = if created { Done::Created } else { Done::Configured };
            return Ok(Exchange { done, before: None, after });
        };
        if !live["metadata"]["deletionTimestamp"].is_null() {
            return Err(Refusal::Dying);
        }
        if let Some(done) = self.needless(task, manifest, body, &live)? {
            return Ok(Exchange { done, before: Some(live.clone()), after: live });
        }
        self.update(task, manifest, &path, body, live).await
    }

    pub(super) fn forces(&self, manifest: &Manifest) -> bool {
        self.settings.force_conflicts || manifest.policy != Policy::Polite
    }

    /// Why `live` is left as it is, if it is. It fails if it may not be written, and should be.
    fn needless(
        &self,
        task: TaskId,
        manifest: &Manifest,
        body: &Value,
        live: &Value,
    ) -> Result<Option<Done>, Refusal> {
        let mut managers =
            items(&live["metadata"]["managedFields"]).iter().map(|it| text(&it["manager"]));
        match manifest.policy {
            _ if self.was_built_upon(task) => Ok(Some(Done::Resumed)),
            Policy::IfAbsent => Ok(Some(Done::Skipped)),
            Policy::UnlessByHand
                if let Some(manager) = managers.find(|it| it.starts_with("kubectl")) =>
            {
                Err(Refusal::Hopeless(format!(
                    "`{manager}` has written it, and what is made by hand is not taken over"
                )))
            }
            _ if kcp::is_a_schema(&manifest.target.id) => {
                kcp::same_schema(body, live).map(|()| Some(Done::Unchanged))
            }
            // What was captured since may have changed it.
            _ => Ok((self.captures.is_empty() && self.record.has_written(task, version(live)))
                .then_some(Done::Resumed)),
        }
    }

    async fn create(&self, collection: &str, body: &Value) -> Result<Answer, Refusal> {
        let mode = if self.settings.dry_run { "&dryRun=All" } else { "" };
        self.lease.held().await;
        let path = format!("{collection}?fieldManager={}{mode}", self.manager());
        self.api.write(&path, Write::Create(body)).await
    }

    pub(super) async fn send(
        &self,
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

    /// Whether this run has just created the object's namespace or its kind. In an order of the user's,
    /// the object may have been written since.
    fn is_surely_new(
        &self,
        resource: &Resource,
        Manifest { target, policy, .. }: &Manifest,
    ) -> bool {
        let name = format!("{}.{}", resource.names.plural, target.id.group);
        let definition =
            ObjectId::new("apiextensions.k8s.io", "CustomResourceDefinition", "", &name);
        let is_created = |id| self.state.borrow().created.contains(&target.beside(id));
        *policy == Policy::Polite
            && (is_created(definition)
                || (resource.namespaced && is_created(namespace_id(&target.id.namespace))))
    }

    /// Whether `refusal` may be for want of something that an earlier task would have created.
    fn follows_a_creation(&self, task: TaskId, refusal: &Refusal) -> bool {
        let (created, said) = (&self.state.borrow().created, refusal.to_string());
        let is_on_kcp =
            self.plan.tasks[task].action.target().is_some_and(|it| !it.workspace.is_empty());
        let is_vague = is_on_kcp || matches!(refusal, Refusal::Unserved { .. });
        let earlier = self.plan.tasks[..task].iter().filter_map(|it| it.action.target());
        let mut pretended = earlier.filter(|it| created.contains(&key(it)));
        refusal.patience() != Patience::None
            && pretended.any(|it| is_vague || said.contains(it.id.name.as_str()))
    }

    pub(super) fn refused(&self, refusal: &Refusal, mask: &Mask) -> Fault {
        let said = mask.text(&refusal.to_string());
        let message = match refusal.patience() {
            Patience::Full => format!("timed out after {:?}: {said}", self.settings.timeout),
            _ => said,
        };
        Fault { help: help(refusal), ..Fault::new(message) }
    }
}

fn help(refusal: &Refusal) -> Option<String> {
    if matches!(refusal, Refusal::Managed(_)) {
        return Some(
            "`--overwrite-managed` writes it all the same; or leave it out of the plan".into(),
        );
    }
    let conflicts = refusal.conflicts();
    let moved = conflicts.iter().find_map(|conflict| plan_of(&conflict.manager)).map(|plan| {
        let name = plan.split_once('.').map_or(plan, |(name, _namespace)| name);
        format!(". If that plan is this one, from before it was moved, `--plan-name {name}` goes on with it")
    });
    let help = "`--force-conflicts` takes these fields over; or leave them out of the manifest";
    (!conflicts.is_empty()).then(|| format!("{help}{}", moved.unwrap_or_default()))
}

pub(super) fn version(object: &Value) -> &str {
    text(&object["metadata"]["resourceVersion"])
}
