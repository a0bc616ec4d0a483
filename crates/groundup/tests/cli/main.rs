//! groundup as its users run it.
#![cfg(test)]

mod argo;
mod base;
mod baseline;
mod cases;
mod charts;
#[path = "../common/mod.rs"]
mod common;
mod configuration;
mod confinement;
mod discovery;
mod docs;
mod doctor;
mod fetching;
mod fix;
mod forgery;
mod formats;
mod graph;
mod ignored;
mod integrations;
mod kits;
mod kustomizations;
mod limits;
mod manifests;
mod messy;
mod needs;
mod nickel;
mod output;
mod page;
mod readers;
mod releases;
mod resource_sets;
mod secrets;
mod sets;
mod sources;
mod substitution;
mod why;
