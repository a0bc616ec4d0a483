//! Flux's rules, on repositories of a few lines.
#![cfg(test)]

mod baseline;
mod charts;
mod configuration;
mod discovery;
mod distributions;
mod given_sources;
mod kits;
mod kustomizations;
mod needs;
mod programs;
mod releases;
mod resource_sets;
mod sources;
mod spokes;
mod substitution;

use groundup_harness::*;
use groundup_testkit::flux::*;
use groundup_testkit::objects::*;

/// The report on a cluster of these files.
fn check(fixtures: &[&str]) -> Report {
    Repository::with(fixtures).check()
}
