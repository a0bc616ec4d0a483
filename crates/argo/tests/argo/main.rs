//! Argo CD's rules, on repositories of a few lines.
#![cfg(test)]

mod clusters;
mod discovery;
mod edits;
mod jsonnet;
mod refusals;
mod sets;
mod settings;
mod sources;
mod syncs;

use groundup_harness::*;
use groundup_testkit::argo::*;
use groundup_testkit::objects::*;

/// The report on a root Application of these files.
fn check(fixtures: &[&str]) -> Report {
    rooted(fixtures).check()
}
