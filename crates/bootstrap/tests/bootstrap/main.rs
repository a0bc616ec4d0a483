//! Files in, programs out.

mod actions;
mod expressions;
mod holders;
mod hostile_infrastructure;
mod hostile_scripts;
mod nodes;
mod outline;
mod shell;
mod terraform;
mod tools;
