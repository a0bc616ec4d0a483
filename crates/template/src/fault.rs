//! Why evaluation stopped, before the place is known.

use std::io;

use gotmpl::TemplateError;
use groundup_manifest::{Error, Origin};

use crate::Failure;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Unsupported(String),
    /// Reaches the caller only once too many files were read.
    #[error("the template does too much work")]
    NeedsFile(String),
}

/// The library's messages that name only types. Some of its others quote values.
const SAFE_MESSAGES: [&str; 6] = [
    "can't evaluate field",
    "can't give argument",
    "cannot index",
    "incompatible types",
    "index of untyped nil",
    "non-comparable type",
];

impl Fault {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::Unsupported(message.into())
    }

    pub(crate) fn too_large() -> Self {
        Self::unsupported("the template does too much work")
    }

    /// Names the function that was called, unless it is a probe.
    pub(crate) fn within(self, function: &str) -> Self {
        match self {
            Self::Invalid(message) if !function.starts_with('#') => {
                Self::Invalid(format!("`{function}`: {message}"))
            }
            other => other,
        }
    }

    pub(crate) fn at(self, origin: &Origin) -> Failure {
        match self {
            Self::Invalid(message) => Failure::Invalid(Error::new(origin, message)),
            other => Failure::Unsupported(Error::new(origin, other.to_string())),
        }
    }
}

/// `Io` is the library's only error that can carry one of ours.
impl From<Fault> for TemplateError {
    fn from(fault: Fault) -> Self {
        Self::Io(io::Error::other(fault))
    }
}

impl From<TemplateError> for Fault {
    fn from(error: TemplateError) -> Self {
        use TemplateError::*;
        match error {
            Io(error) => error.downcast().unwrap_or_else(|_| Self::too_large()),
            Parse { message, .. } if message.contains("nesting depth") => Self::too_large(),
            Parse { message, .. } | Lex { message, .. } => {
                Self::Invalid(format!("bad template: {message}"))
            }
            MissingKey { key } => Self::Invalid(format!("map has no entry for key \"{key}\"")),
            IndexOutOfRange { .. } => Self::invalid("index out of range"),
            Exec(message) if SAFE_MESSAGES.iter().any(|safe| message.starts_with(safe)) => {
                Self::Invalid(message)
            }
            FuncPanic { name, .. } => Self::Unsupported(format!("`{name}` panicked")),
            TypeMismatch { .. }
            | UndefinedTemplate(_)
            | UndefinedVariable(_)
            | ArgCount { .. }
            | NotIterable(_) => Self::Invalid(error.to_string()),
            RecursionLimit | RangeIterLimit | Write => Self::too_large(),
            _ => Self::unsupported("cannot evaluate this action"),
        }
    }
}
