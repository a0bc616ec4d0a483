//! The record of an unfinished run, from which the next goes on. `docs/apply.md` has the format.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_plan::{Action, Event, Plan, TaskId};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::lease::state_name;
use super::{Run, Settings};
use crate::CannotRun;
use crate::api::{Api, MANAGER, Refusal, Write, text, unless_absent};

const FORMAT: u32 = 1;
const KEY: &str = "record.json";
const CHECKPOINT: Duration = Duration::from_secs(1);

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Progress {
    format: u32,
    operation: String,
    /// The fingerprint of each finished task. For a write, with the `resourceVersion` that it left.
    done: BTreeMap<String, String>,
}

/// It is kept in a Secret, since a fingerprint lets a weak password be guessed.
pub(super) struct Record<'a> {
    api: &'a Api,
    plan: &'a Plan,
    /// Set once it is known that the user may keep one.
    path: OnceCell<String>,
    earlier: OnceCell<Progress>,
    /// What this run has finished. Fingerprints are taken only if it comes to saving.
    finished: RefCell<BTreeMap<TaskId, String>>,
    fingerprints: Vec<OnceCell<String>>,
    operation: &'a str,
    unsaved: Cell<bool>,
    stored: Cell<bool>,
}

impl Run<'_> {
    /// Reads what the last run left, if it did not finish.
    pub(super) async fn resume(&self) -> Result<(), CannotRun> {
        let (record, namespace) = (&self.record, self.lease.namespace().unwrap_or_default());
        let name = state_name(self.plan);
        let path = format!("/api/v1/namespaces/{namespace}/secrets/{name}");
        let secret = match self
            .patiently(None, || async { unless_absent(record.api.read(&path).await) })
            .await
        {
            Ok(secret) => secret,
            Err(refusal) => {
                (self.tell)(Event::Notice(format!("this run keeps no record: {refusal}")));
                return Ok(());
            }
        };
        record.path.get_or_init(|| path);
        record.stored.set(secret.is_some());
        let Some(secret) = secret.filter(|_| !self.settings.from_start) else { return Ok(()) };

        let json = STANDARD.decode(text(&secret["data"][KEY])).unwrap_or_default();
        let progress: Progress = serde_json::from_slice(&json).unwrap_or_default();
        if progress.format != FORMAT {
            return Err(CannotRun(format!(
                "Secret {namespace}/{name} holds no record of format {FORMAT}; use the groundup that wrote \
                it, or --from-start"
            )));
        }
        if progress.operation == record.operation {
            let news =
                format!("going on from an unfinished run; tasks recorded: {}", progress.done.len());
            (self.tell)(Event::Notice(news));
            record.earlier.get_or_init(|| progress);
        }
        Ok(())
    }

    /// Saves the record now and then, for as long as it is polled.
    pub(super) async fn checkpoints<T>(&self) -> T {
        loop {
            tokio::time::sleep(CHECKPOINT).await;
            self.lease.held().await;
            // What is not saved now is saved the next time.
            _ = self.record.save().await;
        }
    }
}

impl<'a> Record<'a> {
    pub(super) fn new(api: &'a Api, plan: &'a Plan, settings: &'a Settings) -> Self {
        let (path, earlier, finished, unsaved, stored) = Default::default();
        let fingerprints = vec![OnceCell::new(); plan.tasks.len()];
        Self {
            api,
            plan,
            path,
            earlier,
            finished,
            fingerprints,
            operation: &settings.operation,
            unsaved,
            stored,
        }
    }

    /// Whether an earlier run wrote just this, and nothing has touched the object since.
    pub(super) fn has_written(&self, task: TaskId, version: &str) -> bool {
        let left = self.earlier.get().and_then(|it| it.done.get(self.fingerprint(task)));
        left.is_some_and(|left| left == version)
    }

    pub(super) fn note_write(&self, task: TaskId, version: &str) {
        self.finished.borrow_mut().insert(task, version.into());
        self.unsaved.set(true);
    }

    pub(super) async fn save(&self) -> Result<(), Refusal> {
        let Some(path) = self.path.get().filter(|_| self.unsaved.get()) else { return Ok(()) };
        let mut done = self.earlier.get().map(|it| it.done.clone()).unwrap_or_default();
        let count = self.finished.borrow().len();
        done.extend(
            self.finished
                .borrow()
                .iter()
                .map(|(&task, it)| (self.fingerprint(task).into(), it.clone())),
        );
        let progress = json!(Progress { format: FORMAT, operation: self.operation.into(), done });
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": state_name(self.plan), "labels": {"app.kubernetes.io/managed-by": MANAGER}},
            "type": "groundup/record",
            "data": {KEY: STANDARD.encode(progress.to_string())},
        });
        self.stored.set(true);
        self.api
            .write(&format!("{path}?fieldManager={MANAGER}&force=true"), Write::Apply(&secret))
            .await?;
        self.unsaved.set(self.finished.borrow().len() != count);
        Ok(())
    }

    pub(super) async fn remove(&self) -> Result<(), Refusal> {
        if let Some(path) = self.path.get().filter(|_| self.stored.get()) {
            unless_absent(self.api.write(path, Write::Delete(&json!({}))).await)?;
        }
        Ok(())
    }

    /// What tells a task from every other, and from itself before an edit.
    fn fingerprint(&self, task: TaskId) -> &str {
        self.fingerprints[task].get_or_init(|| {
            let task = &self.plan.tasks[task];
            let mut hash = Sha256::new_with_prefix(task.to_string());
            if let Action::Apply(manifest) = &task.action {
                hash.update(manifest.object.to_json().to_string());
            }
            hex::encode(&hash.finalize()[..12])
        })
    }
}
