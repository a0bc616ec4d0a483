//! The record of an unfinished run, from which the next resumes. `docs/apply.md` has the format.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_manifest::secret::expose;
use groundup_plan::{Action, Plan, TaskId, Wait};
use k8s_openapi::jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

use super::lease::state_name;
use super::settings::Settings;
use crate::api::{Api, MANAGER, Refusal, Write, unless_absent};

pub(super) const FORMAT: u32 = 1;
pub(super) const KEY: &str = "record.json";

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Progress {
    pub format: u32,
    pub operation: String,
    /// The fingerprint of each finished task. For a write, with the `resourceVersion` that it left.
    pub done: BTreeMap<String, String>,
    /// The fingerprint of each restart that was begun, with its time.
    restarts: BTreeMap<String, String>,
    captures: BTreeMap<String, String>,
}

/// It is kept in a Secret, since a capture may be one, and a fingerprint lets a password be guessed.
pub(super) struct Record<'a> {
    pub api: &'a Api,
    plan: &'a Plan,
    /// Set once it is known that the user may keep one.
    pub path: OnceCell<String>,
    /// Where groundup 0.1 has left one, until that is removed.
    pub legacy_path: RefCell<Option<String>>,
    progress: RefCell<Progress>,
    /// What the earlier run had finished, as far as that still counts.
    earlier: RefCell<BTreeMap<TaskId, String>>,
    /// What this run has finished since the last save. A quick run never takes fingerprints.
    finished: RefCell<Vec<(TaskId, String)>>,
    fingerprints: OnceCell<Vec<String>>,
    /// What the cluster holds, if it may hold anything.
    pub stored: Mutex<Option<String>>,
    pub is_started: Cell<bool>,
}

impl<'a> Record<'a> {
    pub(super) fn new(api: &'a Api, plan: &'a Plan, settings: &Settings) -> Self {
        let (path, legacy_path, earlier, finished, fingerprints, stored, is_started) =
            Default::default();
        let progress = Progress {
            format: FORMAT,
            operation: settings.operation.clone(),
            ..Progress::default()
        }
        .into();
        Self {
            api,
            plan,
            path,
            legacy_path,
            progress,
            earlier,
            finished,
            fingerprints,
            stored,
            is_started,
        }
    }

    /// Takes over what is recorded of tasks that the plan still has, and says whether there was more.
    /// The rest must go: if an edit is taken back, the cluster no longer holds what was recorded.
    pub(super) fn adopt(&self, mut progress: Progress) -> bool {
        let tasks = 0..self.plan.tasks.len();
        let current: FxHashSet<&str> = tasks.clone().map(|task| self.fingerprint(task)).collect();
        let count = progress.done.len();
        progress.done.retain(|fingerprint, _| current.contains(fingerprint.as_str()));
        let finished = |task| Some((task, progress.done.get(self.fingerprint(task))?.clone()));
        self.earlier.replace(tasks.filter_map(finished).collect());
        let had_more = progress.done.len() < count;
        self.progress.replace(progress);
        had_more
    }

    /// Whether there is anything that an earlier run finished or began.
    pub(super) fn is_inherited(&self) -> bool {
        !self.earlier.borrow().is_empty() || !self.progress.borrow().restarts.is_empty()
    }

    /// Whether an earlier run finished `task`.
    pub(super) fn has_finished(&self, task: TaskId) -> bool {
        self.earlier.borrow().contains_key(&task)
    }

    /// The tasks after `task` that an earlier run finished.
    pub(super) fn finished_after(&self, task: TaskId) -> Vec<TaskId> {
        self.earlier.borrow().range(task + 1..).map(|(later, _)| *later).collect()
    }

    /// Whether an earlier run wrote just this, and nothing has touched the object since.
    pub(super) fn has_written(&self, task: TaskId, version: &str) -> bool {
        self.earlier.borrow().get(&task).is_some_and(|left| left == version)
    }

    /// Removes `task` from the record, and returns whether it was there.
    pub(super) fn forget(&self, task: TaskId) -> bool {
        let (progress, fingerprint) = (&mut *self.progress.borrow_mut(), self.fingerprint(task));
        self.earlier.borrow_mut().remove(&task);
        let time = progress.restarts.remove(fingerprint);
        progress.done.remove(fingerprint).or(time).is_some()
    }

    pub(super) fn note_done(&self, task: TaskId, version: &str) {
        self.finished.borrow_mut().push((task, version.into()));
        self.is_started.set(true);
    }

    pub(super) fn note_capture(&self, key: &str, value: String) {
        self.progress.borrow_mut().captures.insert(key.into(), value);
    }

    pub(super) fn forget_capture(&self, key: &str) {
        self.progress.borrow_mut().captures.remove(key);
    }

    pub(super) fn all_captured(&self) -> Vec<String> {
        self.progress.borrow().captures.values().cloned().collect()
    }

    pub(super) fn captured(&self, key: &str) -> Option<String> {
        self.progress.borrow().captures.get(key).cloned()
    }

    /// When the restart `task` was first begun.
    pub(super) fn time_of(&self, task: TaskId) -> String {
        let restarts = &mut self.progress.borrow_mut().restarts;
        restarts
            .entry(self.fingerprint(task).into())
            .or_insert_with(|| Timestamp::now().to_string())
            .clone()
    }

    pub(super) async fn save(&self) -> Result<(), Refusal> {
        let Some(path) = self.path.get().filter(|_| self.is_started.get()) else { return Ok(()) };
        let mut stored = self.stored.lock().await;
        let finished = self
            .finished
            .take()
            .into_iter()
            .map(|(task, version)| (self.fingerprint(task).into(), version));
        self.progress.borrow_mut().done.extend(finished);
        let progress = json!(self.progress).to_string();
        if stored.as_ref() != Some(&progress) {
            let secret = json!({
                "apiVersion": "v1",
                "kind": "Secret",
                "metadata": {"name": state_name(&self.plan.name), "labels": {"app.kubernetes.io/managed-by": MANAGER}},
                "type": "groundup/record",
                "data": {KEY: STANDARD.encode(&progress)},
            });
            *stored = Some(String::new());
            self.api
                .write(&format!("{path}?fieldManager={MANAGER}&force=true"), Write::Apply(&secret))
                .await?;
            *stored = Some(progress);
        }
        self.remove_legacy().await
    }

    pub(super) async fn remove(&self) -> Result<(), Refusal> {
        if let (Some(path), Some(_)) = (self.path.get(), &*self.stored.lock().await) {
            unless_absent(self.api.write(path, Write::Delete(&json!({}))).await)?;
        }
        self.remove_legacy().await
    }

    async fn remove_legacy(&self) -> Result<(), Refusal> {
        let Some(path) = self.legacy_path.borrow().clone() else { return Ok(()) };
        unless_absent(self.api.write(&path, Write::Delete(&json!({}))).await)?;
        self.legacy_path.take();
        Ok(())
    }

    /// A hash of the task's content. Its position in the plan does not count, so that a step can be
    /// added.
    fn fingerprint(&self, task: TaskId) -> &str {
        let all = self.fingerprints.get_or_init(|| {
            let mut seen: FxHashMap<String, usize> = FxHashMap::default();
            let fingerprint = |task: &groundup_plan::Task| {
                let mut hash = Sha256::new_with_prefix(&*expose(&task.to_string()));
                match &task.action {
                    Action::Apply(manifest) => {
                        hash.update(manifest.object.exposed().to_json().to_string())
                    }
                    Action::Run(script) => {
                        hash.update(json!([script.variables, script.source]).to_string())
                    }
                    Action::Await(Wait { capture: Some(capture), .. }) => {
                        hash.update(capture.path.join("."))
                    }
                    _ => {}
                }
                let hash = hex::encode(&hash.finalize()[..12]);
                match *seen.entry(hash.clone()).and_modify(|count| *count += 1).or_default() {
                    0 => hash,
                    repeat => format!("{hash}+{repeat}"),
                }
            };
            self.plan.tasks.iter().map(fingerprint).collect()
        });
        &all[task]
    }
}
