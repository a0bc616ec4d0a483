//! The edits that `fix` finds, and whole checks of garbled input.
#![cfg(test)]

mod fuzz;
mod monitors;
mod references;

use groundup_harness::*;
use groundup_testkit::flux::*;
use groundup_testkit::objects::*;
