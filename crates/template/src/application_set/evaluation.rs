//! One Go template of an ApplicationSet, whose parameters may be unknown.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use gotmpl::Value;

use super::{MissingKey, open_map};
use crate::fault::{Fault, Result};
use crate::probes::FIELD;
use crate::{Failure, functions, unknown};

/// Functions and keywords that ask a map for one key at most.
const LOOKUPS: [&str; 7] = ["default", "dig", "get", "index", "dict", "list", "with"];

pub(crate) struct SetEvaluation {
    missing_key: MissingKey,
    unknowns: Mutex<Unknowns>,
}

#[derive(Default)]
struct Unknowns {
    /// Some function or keyword was given one.
    were_used: bool,
    undecided: BTreeSet<String>,
}

impl SetEvaluation {
    pub(super) fn new(missing_key: MissingKey) -> Self {
        Self { missing_key, unknowns: Mutex::default() }
    }

    fn unknowns(&self) -> MutexGuard<'_, Unknowns> {
        self.unknowns.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With the true value in place of an unknown one, a template that failed might not.
    pub(super) fn finish<T>(
        &self,
        output: std::result::Result<T, Failure>,
        undecided: &mut BTreeSet<String>,
    ) -> std::result::Result<T, Failure> {
        let mut unknowns = self.unknowns();
        undecided.append(&mut unknowns.undecided);
        output.map_err(|failure| match failure {
            Failure::Invalid(error) if unknowns.were_used => Failure::Unsupported(error),
            failure => failure,
        })
    }

    /// `value`, on its way to the function or keyword `user`.
    pub(crate) fn guard(&self, user: &str, value: &Value) -> Value {
        let open = open_map::name_of(value).filter(|_| !LOOKUPS.contains(&user));
        if let Some(text) = open.or(value.as_str().filter(|text| unknown::is_in(text))) {
            let mut unknowns = self.unknowns();
            unknowns.were_used = true;
            if open.is_some() || unknown::decides(user) {
                unknowns.undecided.insert(text.into());
            }
        }
        open.map_or_else(|| value.clone(), |_| open_map::closed(value))
    }

    pub(crate) fn call(&self, name: &str, args: &[Value]) -> Result<Value> {
        match (name, args) {
            (FIELD, [start, keys @ ..]) => {
                keys.iter().try_fold(start.clone(), |value, key| self.field(&value, key))
            }
            ("index", [start, keys @ ..]) => keys.iter().try_fold(start.clone(), index),
            ("get", [dict, key]) if let Some(found) = unknown_at(dict, key) => Ok(found),
            ("dig", [keys @ .., _, dict]) if let Some(found) = unknown_below(dict, keys) => {
                Ok(found)
            }
            _ => unknown::derive(name, args, || functions::application_set(name, args))
                .unwrap_or_else(|| Err(Fault::invalid("there is no such function"))),
        }
    }

    fn field(&self, value: &Value, key: &Value) -> Result<Value> {
        let name = key.as_str().unwrap_or_default();
        match (value, self.missing_key) {
            _ if let Some(found) = value.field(name).cloned().or(unknown_at(value, key)) => {
                Ok(found)
            }
            (Value::Map(_), MissingKey::Error) => {
                Err(Fault::Invalid(format!("map has no entry for key \"{name}\"")))
            }
            (_, MissingKey::Zero) if holds_strings(value) => Ok("".into()),
            (Value::Map(_) | Value::Nil, _) => Ok(Value::Nil),
            _ => Err(Fault::Invalid(format!(
                "can't evaluate field {name} in type {}",
                value.type_name()
            ))),
        }
    }
}

fn index(value: Value, key: &Value) -> Result<Value> {
    Ok(match unknown_at(&value, key).map_or_else(|| value.index(key), Ok)? {
        Value::Nil if holds_strings(&value) => "".into(),
        found => found,
    })
}

/// What `value` has at `key`, if that is unknown. Any part of an unknown value is.
fn unknown_at(value: &Value, key: &Value) -> Option<Value> {
    let is_unknown = |value: &&Value| value.as_str().is_some_and(unknown::is_in);
    let unlisted = || open_map::unlisted(value, key.as_str()?);
    let by_unknown_key =
        || Some(key).filter(is_unknown).filter(|key| value.field(&key.to_string()).is_none());
    Some(value).filter(is_unknown).cloned().or_else(unlisted).or_else(|| by_unknown_key().cloned())
}

fn unknown_below(dict: &Value, keys: &[Value]) -> Option<Value> {
    let (key, rest) = keys.split_first()?;
    unknown_at(dict, key).or_else(|| unknown_below(dict.field(key.as_str()?)?, rest))
}

/// Whether Go may have it as a `map[string]string`, as it has labels, annotations and `values`.
fn holds_strings(value: &Value) -> bool {
    matches!(value, Value::Map(map) if map.values().all(|value| value.as_str().is_some()))
}
