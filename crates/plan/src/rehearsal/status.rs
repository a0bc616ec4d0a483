//! The status that a controller would have written, for a cluster that is kept.

use serde_json::{Value, json};

use super::{Ending, Move, Payload, Routine};

/// Writes the status of a unit as its own controller would, if that writes any.
pub type StatusWriter = fn(&Progress) -> Option<Value>;

/// How far one unit has come.
pub struct Progress<'a> {
    /// What it was to do.
    pub routine: &'a Routine,
    /// How many of those moves were made.
    pub made: usize,
    /// Whether its failures had begun to count.
    pub committed: bool,
    /// How it ended.
    pub ending: &'a Ending,
    /// What the status is about.
    pub stamp: Stamp<'a>,
}

/// The generation that a status is about, and the time at which it is written.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    /// The object's `metadata.generation`.
    pub generation: &'a Value,
    /// The time, as RFC 3339 writes it.
    pub now: &'a str,
}

impl Stamp<'_> {
    /// A status with only a `Ready` condition.
    pub fn ready(self, status: &str, reason: &str, message: &str) -> Value {
        let ready = self.condition("Ready", status, reason, message);
        json!({"observedGeneration": self.generation, "conditions": [ready]})
    }

    /// One condition of a status.
    pub fn condition(self, kind: &str, status: &str, reason: &str, message: &str) -> Value {
        json!({
            "type": kind,
            "status": status,
            "reason": reason,
            "message": message,
            "observedGeneration": self.generation,
            "lastTransitionTime": self.now,
        })
    }
}

impl Move {
    /// The objects that it applies.
    pub fn payloads(&self) -> &[Payload] {
        match self {
            Self::ApplyAllOrNone(payloads) | Self::ApplyEach(payloads) => payloads,
            _ => &[],
        }
    }
}
