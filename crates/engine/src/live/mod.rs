//! What engines use to read a running cluster: an index of a snapshot, and the types that say why a
//! fact does not hold there.

mod contents;
mod controllers;
mod examiner;
mod index;
mod issue;
pub mod kubectl;
pub mod messages;
pub mod status;
pub mod workloads;

pub use self::contents::Contents;
pub use self::controllers::Controllers;
pub use self::examiner::{Examiner, PROGRESS_DEADLINE};
pub use self::index::{Live, has_labels, is_claim, is_warning};
pub use self::issue::{Blockers, Issue};
