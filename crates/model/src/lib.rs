//! Facts, steps and the solver that finds why a cold start fails.
//!
//! Every input is lowered to one [`Graph`]. This crate knows no engine and does no I/O.

mod boot_order;
mod diagnosis;
mod fact;
mod finding;
mod graph;
mod identity;
mod need;
mod retained;
mod snapshot;
mod solver;

pub use boot_order::{BootOrder, Chain, Costs, Edge, Explanation, Idle, Placed, Wait};
pub use diagnosis::{Ailment, Diagnosis, Prospect, RootCause, Standing};
pub use fact::{Api, Fact};
pub use finding::{ChainLink, Class, Finding, Outcome, Severity, UnitState, Verdict};
pub use graph::{Graph, Link, Pace, Step, Unit, UnitId, Unseen, Yield};
pub use need::{Absent, Basis, Need, NeedKind, Unmet};
pub use snapshot::Snapshot;
pub use solver::{Gate, schedule, solve};
