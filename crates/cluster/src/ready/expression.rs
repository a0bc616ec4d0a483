//! Readiness by CEL, as in Flux's `healthCheckExprs`.

use std::collections::HashMap;
use std::sync::Arc;

use cel::{Context, Env, Program, extensions};
use groundup_manifest::Origin;
use groundup_plan::Expressions;
use serde_json::Value;

use super::health::Health;

/// A readiness expression that cannot be compiled.
#[derive(Debug, thiserror::Error)]
pub(crate) enum InvalidExpression {
    #[error("{origin}: `{expression}` is not CEL: {cause}")]
    Syntax { origin: Origin, expression: String, cause: String },
    /// What the CEL library said when it was set up.
    #[error("{0}")]
    Environment(String),
}

pub(crate) struct Programs {
    env: Arc<Env>,
    /// Each with what it means if it is the first to be true.
    programs: Vec<(Program, Health)>,
    current: String,
}

impl Programs {
    pub(super) fn compile(sources: &Expressions) -> Result<Self, InvalidExpression> {
        let mut env = Env::stdlib().with_optional_support(true);
        env.add_extension(extensions::strings)
            .map_err(|error| InvalidExpression::Environment(error.to_string()))?;
        let holds = |source: &String| format!("`{source}` is true");
        let tried = [
            sources.in_progress.as_ref().map(|source| (source, Health::InProgress(holds(source)))),
            sources.failed.as_ref().map(|source| (source, Health::Failed(holds(source)))),
            Some((&sources.current, Health::Ready)),
        ];
        let compile = |(source, meaning): (&String, Health)| match env.compile(source) {
            Ok(program) => Ok((program, meaning)),
            Err(errors) => {
                let cause = errors.errors.first().map_or("", |error| &error.msg);
                Err(InvalidExpression::Syntax {
                    origin: sources.origin.clone(),
                    expression: source.clone(),
                    cause: cause.into(),
                })
            }
        };
        let programs = tried.into_iter().flatten().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { env: Arc::new(env), programs, current: sources.current.clone() })
    }

    pub(super) fn judge(&self, object: &Value) -> Health {
        let mut context = Context::with_env(Arc::clone(&self.env));
        for (name, value) in object.as_object().into_iter().flatten() {
            context.add_variable_from_value(name, to_cel(value));
        }
        for (program, meaning) in &self.programs {
            match program.execute(&context) {
                Ok(cel::Value::Bool(true)) => return meaning.clone(),
                Ok(cel::Value::Bool(false)) => {}
                Ok(_) => {
                    return Health::Failed("an expression gives neither true nor false".into());
                }
                // Other errors may quote the object's values.
                Err(
                    cel::ExecutionError::NoSuchKey(name)
                    | cel::ExecutionError::UndeclaredReference(name),
                ) => {
                    return Health::InProgress(format!("it has no `{name}`"));
                }
                Err(_) => {
                    return Health::InProgress("an expression cannot be evaluated on it".into());
                }
            }
        }
        Health::InProgress(format!("`{}` is false", self.current))
    }
}

/// The crate's own conversion makes most numbers unsigned, which Kubernetes does not.
fn to_cel(value: &Value) -> cel::Value {
    match value {
        Value::Null => cel::Value::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Into::into),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => items.iter().map(to_cel).collect::<Vec<_>>().into(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), to_cel(field)))
            .collect::<HashMap<_, _>>()
            .into(),
    }
}
