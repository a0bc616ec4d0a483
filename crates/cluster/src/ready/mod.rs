//! Whether an object is ready: pure tests, apart from the loop that waits.

mod expression;
mod kstatus;

use groundup_manifest::ObjectId;
use groundup_plan::Until;
use serde_json::Value;

use self::expression::Programs;
use crate::api::{items, text};

/// What a test makes of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Health {
    Ready,
    InProgress(String),
    /// Waiting longer will not help.
    Failed(String),
}

pub(crate) enum Test<'a> {
    Exists,
    Current,
    Condition(&'a str),
    State(&'a str),
    Expressions(Box<Programs>),
}

impl<'a> Test<'a> {
    /// Fails, with the place and the cause, if an expression does not compile.
    pub(crate) fn new(until: &'a Until) -> Result<Self, String> {
        Ok(match until {
            Until::Exists | Until::Served => Self::Exists,
            Until::State(word) => Self::State(word),
            Until::Current | Until::Usable => Self::Current,
            Until::Condition(condition) => Self::Condition(condition),
            Until::Expressions(sources) => Self::Expressions(Box::new(Programs::compile(sources)?)),
        })
    }

    /// The health of the first of `objects` that is not ready. With none at all, there is nothing ready.
    pub(crate) fn judge_all(&self, id: &ObjectId, objects: &[Value]) -> Health {
        let named = |object: &Value| match self.judge(id, Some(object)) {
            Health::InProgress(reason) if id.name.is_empty() => {
                Health::InProgress(format!("{}: {reason}", text(&object["metadata"]["name"])))
            }
            health => health,
        };
        let unready = objects.iter().map(named).find(|it| *it != Health::Ready);
        unready.unwrap_or_else(|| self.judge(id, objects.first()))
    }

    pub(crate) fn judge(&self, id: &ObjectId, object: Option<&Value>) -> Health {
        let Some(object) = object else { return Health::InProgress("it does not exist".into()) };
        match self {
            Self::Exists => Health::Ready,
            Self::State(word) => state(object, word),
            _ if let Some(unsettled) = kstatus::unsettled(object) => unsettled,
            Self::Current => kstatus::judge(id, object),
            Self::Condition(wanted) => match condition(object, wanted) {
                Some(it) if is_true(it) && !is_stale(it, object) => Health::Ready,
                _ if let Some(stall) = kstatus::stalled(object) => stall,
                Some(it) => Health::InProgress(describe(it)),
                None => Health::InProgress(format!("it has no condition {wanted}")),
            },
            Self::Expressions(programs) => programs.judge(object),
        }
    }
}

/// A wait of `sets.yaml`.
fn state(object: &Value, word: &str) -> Health {
    let (status, found) = (&object["status"], condition(object, word));
    match (found, status["phase"].as_str()) {
        (Some(it), _) if is_true(it) => Health::Ready,
        (None, phase) if phase == Some(word) || (word == "Ready" && status["ready"] == true) => {
            Health::Ready
        }
        (_, Some("Failed")) if !is_stale(status, object) => {
            Health::Failed(format!("its phase is Failed: {}", text(&status["message"])))
        }
        (Some(it), _) => Health::InProgress(describe(it)),
        (None, Some(phase)) => {
            let cause = items(&status["conditions"]).iter().find(|it| it["status"] == "False");
            Health::InProgress(format!(
                "its phase is {phase}{}",
                cause.map(|it| format!("; {}", describe(it))).unwrap_or_default()
            ))
        }
        (None, None) => Health::InProgress(format!("it has no condition {word}")),
    }
}

pub(crate) fn condition<'v>(object: &'v Value, kind: &str) -> Option<&'v Value> {
    items(&object["status"]["conditions"]).iter().find(|it| it["type"] == kind)
}

pub(crate) fn is_true(condition: &Value) -> bool {
    condition["status"] == "True"
}

/// Whether `report` is about an earlier generation of `object`.
fn is_stale(report: &Value, object: &Value) -> bool {
    let generations =
        report["observedGeneration"].as_i64().zip(object["metadata"]["generation"].as_i64());
    generations.is_some_and(|(observed, current)| observed < current)
}

/// "Ready is False: Pending: no issuer".
pub(crate) fn describe(condition: &Value) -> String {
    let state = format!("{} is {}", text(&condition["type"]), text(&condition["status"]));
    let parts = [state.as_str(), text(&condition["reason"]), text(&condition["message"])];
    parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(": ")
}

#[cfg(test)]
mod tests;
