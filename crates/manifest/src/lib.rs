//! YAML that remembers where each value came from.
//!
//! A [`Node`] carries its [`Origin`] through every copy and patch, so that a finding can point at
//! the line that wrote a value. Collections are shared and copied on write: cloning is cheap.
//!
//! This crate does no I/O. A [`Tree`] is handed the functions that load its files.

#![warn(clippy::disallowed_methods, clippy::disallowed_types)]

pub mod edit;
mod emit;
mod intern;
mod json;
mod mapping;
mod node;
mod object;
mod origin;
mod parse;
pub mod path;
mod respell;
mod scalar;
pub mod secret;
pub mod terminal;
mod tree;

pub use emit::to_yaml;
pub use intern::Interner;
pub use mapping::Mapping;
pub use node::{Node, Value};
pub use object::{GroupKind, Object, ObjectId, split_api_version};
pub use origin::{Error, Origin};
pub use parse::{parse, parse_embedded, parse_items};
pub use scalar::{Dialect, Scalar, ScalarKind, Style};
pub use smol_str::SmolStr;
pub use tree::{File, Tree};
