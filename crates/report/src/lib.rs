//! groundup's findings, plans and runs, as text and JSON. This crate does no I/O.

pub mod doctor;
mod json;
pub mod mending;
pub mod plan;
pub mod run;
mod text;

use groundup_model::{Outcome, Verdict};

pub use json::json;
pub use text::{Detail, printable, text};

/// The worst verdict of any cluster.
pub fn verdict(outcomes: &[Outcome]) -> Verdict {
    outcomes.iter().map(Outcome::verdict).max().unwrap_or_default()
}
