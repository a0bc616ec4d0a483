//! groundup as its users run it.
#![cfg(test)]

mod argo;
mod base;
mod baseline;
mod cases;
mod charts;
mod cluster;
mod common;
mod configuration;
mod discovery;
mod docs;
mod doctor;
mod fetching;
mod fix;
mod formats;
mod graph;
mod integrations;
mod kits;
mod kustomizations;
mod manifests;
mod needs;
mod nickel;
mod output;
mod page;
mod plans;
mod readers;
mod releases;
mod resource_sets;
mod sets;
mod sources;
mod substitution;
mod why;
