//! What a wait waits for.

use std::fmt;

use groundup_manifest::{Origin, SmolStr};

/// A test of an object. It displays as what follows the object's name: "is ready".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Until {
    /// Its kind is served.
    Served,
    /// It exists.
    Exists,
    /// The rules of kstatus call it current.
    Current,
    /// As [`Self::Current`], but a claim passes if its class binds only on first use.
    Usable,
    /// The condition of this type is true, of the current generation.
    Condition(SmolStr),
    /// The condition of this type is true; or, with no such condition, this is its phase.
    State(SmolStr),
    /// The user's own expressions say so.
    Expressions(Expressions),
}

impl fmt::Display for Until {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Served => f.write_str("is served"),
            Self::Exists => f.write_str("exists"),
            Self::Condition(word) | Self::State(word) => write!(f, "is {word}"),
            Self::Current | Self::Usable | Self::Expressions(_) => f.write_str("is ready"),
        }
    }
}

/// CEL expressions over an object's top-level fields. They are tried in this order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expressions {
    /// True while it is not ready.
    pub in_progress: Option<String>,
    /// True if it never will be.
    pub failed: Option<String>,
    /// True once it is ready.
    pub current: String,
    /// Where they are written.
    pub origin: Origin,
}
