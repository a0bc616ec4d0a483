//! groundup as its users run it.
#![cfg(test)]

mod baseline;
mod cases;
mod charts;
mod common;
mod configuration;
mod discovery;
mod fetching;
mod kits;
mod kustomizations;
mod needs;
mod output;
mod releases;
mod resource_sets;
mod sources;
mod substitution;
