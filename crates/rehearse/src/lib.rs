//! A cold start on a throwaway control plane, where each verdict is a real server's.
//!
//! [`throwaway`] starts the servers. A [`Rehearser`] plays a
//! [`Scenario`](groundup_plan::rehearsal::Scenario) on them, with stand-ins for the node, the
//! provisioner and operators. The scenario says what each unit does, so this crate knows no engine.

mod engine;
mod explain;
mod facts;
mod health;
mod helm;
mod mirror;
mod planned;
mod reconciler;
mod rehearser;
mod reports;
mod requests;
mod rules;
mod send;
pub mod throwaway;
mod timeline;
mod turn;
mod world;

pub use rehearser::Rehearser;
