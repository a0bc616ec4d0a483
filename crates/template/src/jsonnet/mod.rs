//! Jsonnet, with its files served by the caller.
//!
//! The library cannot count steps or memory, so a caller that does not trust the files must
//! evaluate them in a process that it can stop.

mod errors;
mod imports;
mod origins;

use std::collections::BTreeMap;

use groundup_manifest::{Error, Origin};
use rsjsonnet_lang::arena::Arena;
use rsjsonnet_lang::interner::InternedStr;
use rsjsonnet_lang::program::{EvalError, EvalErrorKind, Program, Thunk, Value};
use serde::{Deserialize, Serialize};

use self::imports::Files;
pub use self::origins::jsonnet_output;
use crate::Failure;

/// The library counts more frames for one call than go-jsonnet, which allows 500.
const MAX_FRAMES: usize = 5_000;
const MAX_UNKNOWN_VARIABLES: usize = 100;
const MAX_OUTPUT: usize = 64 << 20;

/// One run of the `jsonnet` command. Paths are from the top of the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Jsonnet {
    /// The file to evaluate.
    pub file: String,
    /// Where an import is looked for if it is not beside its importer. The last is tried first.
    pub libraries: Vec<String>,
    /// What `std.extVar` gives.
    pub external_variables: BTreeMap<String, JsonnetValue>,
    /// What the file is called with, if it is a function.
    pub arguments: BTreeMap<String, JsonnetValue>,
    /// Any other external variable is an unknown value, and not an error.
    pub may_get_more: bool,
}

/// A value from outside the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum JsonnetValue {
    /// A string.
    Text(String),
    /// An expression.
    Code(String),
}

impl Jsonnet {
    /// The file's value as JSON. `read` gives the text of a file, if there is one.
    pub fn evaluate(
        &self,
        read: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Result<String, Failure> {
        let mut variables = self.external_variables.clone();
        // The library asks nobody for a variable, so each that is unset takes another attempt.
        for _ in 0..MAX_UNKNOWN_VARIABLES {
            if let Some(json) = self.attempt(&mut variables, read)? {
                return Ok(json);
            }
        }
        Err(self.too_large())
    }

    /// `None` if it has added to `variables`.
    fn attempt(
        &self,
        variables: &mut BTreeMap<String, JsonnetValue>,
        read: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Result<Option<String>, Failure> {
        let arena = Arena::new();
        let mut program = Program::new(&arena);
        program.set_max_stack(MAX_FRAMES);
        let mut files = Files::new(self, read);
        for (name, value) in thunks(variables, &mut program, &mut files)? {
            program.add_ext_var(name, &value);
        }
        let main = files.load(&mut program, &self.file)?;
        let mut value = program.eval_value(&main, &mut files);
        if value.as_ref().is_ok_and(|value| value.is_function()) {
            let arguments = thunks(&self.arguments, &mut program, &mut files)?;
            value = program.eval_call(&main, &[], &arguments, &mut files);
        }
        match value.and_then(|value| program.manifest_json(&value, false)) {
            Ok(json) if json.len() <= MAX_OUTPUT => Ok(Some(json)),
            Ok(_) => Err(self.too_large()),
            Err(EvalError { kind: EvalErrorKind::UnknownExtVar { name }, .. })
                if self.may_get_more =>
            {
                variables.insert(name.clone(), JsonnetValue::Text(format!("${{{name}}}")));
                Ok(None)
            }
            Err(error) => Err(files.failure(&program, &error)),
        }
    }

    /// The failure of an evaluation that was stopped.
    pub fn too_large(&self) -> Failure {
        Failure::Unsupported(Error::new(&self.origin(), "the Jsonnet does too much work"))
    }

    fn origin(&self) -> Origin {
        Origin::new(self.file.as_str(), 1)
    }
}

fn thunks<'p>(
    values: &BTreeMap<String, JsonnetValue>,
    program: &mut Program<'p>,
    files: &mut Files<'_, 'p>,
) -> Result<Vec<(InternedStr<'p>, Thunk<'p>)>, Failure> {
    let thunk = |(name, value): (&String, &JsonnetValue)| {
        let thunk = match value {
            JsonnetValue::Text(text) => program.value_to_thunk(&Value::string(text)),
            JsonnetValue::Code(code) => files.load_variable(program, name, code)?,
        };
        Ok((program.intern_str(name), thunk))
    };
    values.iter().map(thunk).collect()
}
