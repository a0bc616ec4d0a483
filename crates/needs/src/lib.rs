//! What a Kubernetes object needs and yields, whichever engine applies it.
//!
//! An [`Inventory`] of all the objects answers, for each one: what writing it needs
//! ([`Inventory::write_needs`]), what that yields ([`Inventory::write_yields`]), what follows by
//! itself ([`Inventory::aftermath`]), and what a health check of it waits for
//! ([`Inventory::health_need`]). [`settle`] then matches what the finished graph wants against what
//! wildcards yield, or unread parts may.
//!
//! This crate does no I/O. What it knows of particular charts and operators is in the
//! [`Catalogue`].

mod admission;
mod built_in;
mod cascade;
mod catalogue;
mod config;
mod controller;
mod crd;
mod guard;
mod health;
mod init_wait;
mod inventory;
mod kinds;
mod namespace;
mod network;
mod operator;
mod owner;
mod pod_security;
mod preference;
mod provided;
mod registry;
mod release;
mod selector;
mod service;
mod settle;
mod states;
mod storage;
pub mod symbol;
mod upkeep;
mod wanted;
mod webhook;
mod workload;

pub use admission::rights;
pub use cascade::{
    Cascade, Loss, contains, defined_kind, is_container, is_volume, own_data, owner_references,
    uninstaller,
};
pub use catalogue::{Catalogue, ChartRelease, Homes, Outline, PRODUCT_MARK, Remedy};
pub use config::config_need;
pub use controller::Evidence;
pub use guard::{Engine, Guard};
pub use health::Judge;
pub use inventory::{Inventory, Platform};
pub use kinds::is_built_in;
pub use namespace::{defaulted, is_built_in_namespace, namespace_id};
pub use owner::Owner;
pub use pod_security::Level;
pub use provided::provided;
pub use release::{ReleasePods, release_pods};
pub use selector::selects;
pub use service::answers;
pub use settle::{BlindSpot, Contents, settle};
pub use states::{built_in_group, states};
pub use storage::{default_class, is_default_class};
pub use workload::{containers, runs_pods, template};
