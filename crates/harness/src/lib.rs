//! Runs groundup in a test's own process: fixtures in, a [`Report`] out.
//!
//! It has every engine, as the binary does, so that a test also proves which one takes a repository.

mod input;
mod printed;

pub use expect_test::expect;
pub use groundup_fix::with_help_for_errors;
pub use groundup_testkit::{Report, Repository};

pub use crate::input::{ENGINES, InProcess, Input};
pub use crate::printed::Printed;
