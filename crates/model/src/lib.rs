//! Facts, steps and the solver that finds why a cold start fails.
//!
//! Every input is lowered to one [`Graph`]. This crate knows no engine and does no I/O.

mod diagnosis;
mod fact;
mod finding;
mod graph;
mod need;
mod snapshot;
mod solver;

pub use diagnosis::{Ailment, Diagnosis, Prospect, RootCause, Standing};
pub use fact::{Api, Fact};
pub use finding::{ChainLink, Class, Finding, Outcome, Severity, UnitState, Verdict};
pub use graph::{Graph, Link, Step, Unit, UnitId, Unseen, Yield};
pub use need::{Absent, Basis, Need, NeedKind, Unmet};
pub use snapshot::Snapshot;
pub use solver::{Gate, schedule, solve};
