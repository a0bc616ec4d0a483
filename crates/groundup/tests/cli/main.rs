//! groundup as its users run it.
#![cfg(test)]

mod baseline;
mod cases;
mod charts;
mod cluster;
mod common;
mod configuration;
mod discovery;
mod fetching;
mod fix;
mod kits;
mod kustomizations;
mod manifests;
mod needs;
mod nickel;
mod output;
mod plans;
mod releases;
mod resource_sets;
mod sets;
mod sources;
mod substitution;
