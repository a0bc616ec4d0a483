//! Carries out plans on a cluster, and starts throwaway control planes.
//!
//! This is the only crate that talks to an API server. It never prints: a run tells its caller.

mod api;
mod connect;
pub mod live;
mod ready;
mod rehearse;
mod run;
pub mod throwaway;

pub use connect::{Choice, Connection};
pub use rehearse::Rehearser;
pub use run::{Settings, review, run};

/// Why a run could not begin. Nothing of the plan was written.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct CannotRun {
    /// One line.
    pub cause: String,
    /// A line for each of the things that it is about.
    pub items: Vec<String>,
}

impl CannotRun {
    fn new(cause: String) -> Self {
        Self { cause, items: Vec::new() }
    }
}
