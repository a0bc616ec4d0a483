//! groundup as its users run it.
#![cfg(test)]

mod argo;
mod base;
mod cases;
mod charts;
#[path = "../common/mod.rs"]
mod common;
mod confinement;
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
mod limits;
mod manifests;
mod messy;
mod nickel;
mod options;
mod output;
mod page;
mod readers;
mod secrets;
mod sets;
mod why;
mod workspace;
