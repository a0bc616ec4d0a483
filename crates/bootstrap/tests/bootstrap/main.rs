//! Files in, programs out.

mod expressions;
mod hostile_infrastructure;
mod nodes;
mod outline;
mod terraform;
