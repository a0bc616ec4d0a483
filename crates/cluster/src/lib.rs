//! Carries out plans on a cluster, and reads a running one.
//!
//! Every request to an API server goes through [`api`], and [`ready`] says whether an object is
//! ready. This crate never prints: a run reports events to its caller.

pub mod api;
mod body;
mod connect;
mod error;
pub mod live;
pub mod ready;
mod run;

pub use body::body;
pub use connect::{Choice, Connection};
pub use error::CannotRun;
pub use run::{Settings, review, run};
