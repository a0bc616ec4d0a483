//! Carries out plans on a cluster, and starts throwaway control planes.
//!
//! This is the only crate that talks to an API server. It never prints: a run tells its caller.

pub mod api;
mod body;
mod connect;
mod error;
pub mod live;
pub mod ready;
mod rehearse;
mod run;
pub mod throwaway;

pub use body::body;
pub use connect::{Choice, Connection};
pub use error::CannotRun;
pub use rehearse::Rehearser;
pub use run::{Settings, review, run};
