//! Values that are learned on the cluster, and filled in where their symbols stand.

use std::borrow::Cow;

use groundup_manifest::secret::{self, HIDDEN};
use groundup_manifest::{Object, ObjectId};
use groundup_plan::{Action, Capture, Fault, Manifest, Plan, Target, Wait};
use serde_json::Value;

use super::Run;

/// One value that a plan captures.
pub(super) struct Captured<'a> {
    key: &'a str,
    /// It is read from a Secret, and so is marked wherever it is filled in.
    is_secret: bool,
}

/// All that `plan` captures.
pub(super) fn all(plan: &Plan) -> Vec<Captured<'_>> {
    let captures = plan.tasks.iter().filter_map(|task| match &task.action {
        Action::Await(wait) => Some((&wait.target.id, wait.capture.as_ref()?)),
        _ => None,
    });
    captures
        .map(|(id, Capture { key, path, .. })| {
            let is_data = path.first().is_some_and(|field| field == "data");
            Captured { key, is_secret: id.is("", "Secret") && is_data }
        })
        .collect()
}

impl Run<'_> {
    pub(super) fn capture(&self, capture: &Capture, object: &Value) -> Result<(), Fault> {
        let step = |value: &'_ Value, key: &String| match key.parse::<usize>() {
            Ok(index) if value.is_array() => value[index].clone(),
            _ => value[key].clone(),
        };
        let value = match capture.path.iter().fold(object.clone(), |value, key| step(&value, key)) {
            Value::String(text) if !text.is_empty() => text,
            scalar @ (Value::Number(_) | Value::Bool(_)) => scalar.to_string(),
            _ => {
                return Err(Fault::new(format!(
                    "`.{}` is empty or no single value",
                    capture.path.join(".")
                )));
            }
        };
        self.record.note_capture(&capture.key, value);
        Ok(())
    }

    /// `action` with what has been captured in place of its symbols. It fails with the key of one that
    /// has not been.
    pub(super) fn with_captures<'t>(&self, action: &'t Action) -> Result<Cow<'t, Action>, String> {
        if self.captures.is_empty() {
            return Ok(Cow::Borrowed(action));
        }
        let lacking = std::cell::OnceCell::new();
        let fill = |text: &str| {
            self.captures.iter().fold(text.to_owned(), |text, &Captured { key, is_secret }| {
                let symbol = Capture::symbol(key);
                match self.record.captured(key) {
                    Some(value) if is_secret => {
                        return text.replace(&symbol, &secret::mark(&value, HIDDEN));
                    }
                    Some(value) => return text.replace(&symbol, &value),
                    None if text.contains(&symbol) => _ = lacking.set(key),
                    None => {}
                }
                text
            })
        };
        let place = |Target { id, version, workspace }: &Target| Target {
            id: ObjectId {
                namespace: fill(&id.namespace).into(),
                name: fill(&id.name).into(),
                ..id.clone()
            },
            version: version.clone(),
            workspace: fill(workspace).into(),
        };
        let filled = match action {
            Action::Apply(it) => Action::Apply(Manifest {
                target: place(&it.target),
                object: Object(it.object.respelled(&fill)),
                ..it.clone()
            }),
            Action::Await(it) => Action::Await(Wait { target: place(&it.target), ..it.clone() }),
            other => return Ok(Cow::Borrowed(other)),
        };
        lacking.get().map_or(Ok(Cow::Owned(filled)), |key| Err(key.to_string()))
    }
}
