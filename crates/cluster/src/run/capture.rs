//! Values that are learned on the cluster, and filled in where their symbols stand.

use std::borrow::Cow;

use groundup_manifest::secret::{self, HIDDEN};
use groundup_manifest::{Object, ObjectId};
use groundup_plan::{Action, Capture, Fault, Manifest, Target, Wait};
use serde_json::Value;

use super::captured::Captured;
use super::context::Run;

/// A task uses a value that no earlier task has captured.
#[derive(Debug, thiserror::Error)]
#[error("it needs {0}, which was not captured")]
pub(super) struct NotCaptured(String);

pub(super) fn store(run: &Run<'_>, capture: &Capture, object: &Value) -> Result<(), Fault> {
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
    run.record.note_capture(&capture.key, value);
    Ok(())
}

/// `action` with what has been captured in place of its symbols.
pub(super) fn fill_in<'t>(
    run: &Run<'_>,
    action: &'t Action,
) -> Result<Cow<'t, Action>, NotCaptured> {
    if run.captures.is_empty() {
        return Ok(Cow::Borrowed(action));
    }
    let lacking = std::cell::OnceCell::new();
    let fill = |text: &str| {
        run.captures.iter().fold(text.to_owned(), |text, &Captured { key, is_secret }| {
            let symbol = Capture::symbol(key);
            match run.record.captured(key) {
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
        Action::Apply(manifest) => Action::Apply(Manifest {
            target: place(&manifest.target),
            object: Object(manifest.object.respelled(&fill)),
            ..manifest.clone()
        }),
        Action::Await(wait) => Action::Await(Wait { target: place(&wait.target), ..wait.clone() }),
        other => return Ok(Cow::Borrowed(other)),
    };
    lacking.get().map_or(Ok(Cow::Owned(filled)), |key| Err(NotCaptured(key.to_string())))
}
