//! What an engine reads a running cluster with: an index of a snapshot, and the answers to why a fact
//! does not hold there.

pub mod claims;
mod contents;
mod controllers;
mod end;
mod examiner;
mod index;
pub mod messages;
pub mod next;
pub mod status;
pub mod workloads;

pub use self::contents::Contents;
pub use self::controllers::Controllers;
pub use self::end::{Answer, End, Outlook};
pub use self::examiner::{Examiner, PATIENCE};
pub use self::index::{Live, has_labels, is_warning};
