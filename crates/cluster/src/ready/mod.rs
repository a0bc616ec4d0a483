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
    Expressions(Box<Programs>),
}

impl<'a> Test<'a> {
    /// Fails, with the place and the cause, if an expression does not compile.
    pub(crate) fn new(until: &'a Until) -> Result<Self, String> {
        Ok(match until {
            Until::Exists => Self::Exists,
            Until::Current | Until::Usable => Self::Current,
            Until::Condition(condition) => Self::Condition(condition),
            Until::Expressions(sources) => Self::Expressions(Box::new(Programs::compile(sources)?)),
        })
    }

    pub(crate) fn judge(&self, id: &ObjectId, object: Option<&Value>) -> Health {
        let Some(object) = object else { return Health::InProgress("it does not exist".into()) };
        match self {
            Self::Exists => Health::Ready,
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
