//! groundup's findings as text and JSON. This crate does no I/O.

mod json;
mod text;

use groundup_model::{Outcome, Verdict};

pub use json::json;
pub use text::{Detail, printable, text};

/// The worst verdict of any cluster.
pub fn verdict(outcomes: &[Outcome]) -> Verdict {
    outcomes.iter().map(Outcome::verdict).max().unwrap_or_default()
}
