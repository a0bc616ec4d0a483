//! What groundup's tests share: fixtures and their builders, assertions on reports, and the real tools.

pub mod argo;
pub mod cases;
mod checkout;
pub mod checkpoint;
mod fixture;
pub mod flux;
pub mod fuzz;
pub mod kcp_stand_in;
pub mod moves;
pub mod objects;
pub mod plans;
pub mod proxy;
mod report;
mod repository;
pub mod servers;
pub mod statuses;
mod upstream;

use std::time::{Duration, Instant};

pub use crate::checkout::{tool, tool_path, tools, workspace};
pub use crate::fixture::{files, folder, tree};
pub use crate::report::{Report, describe};
pub use crate::repository::Repository;

/// The first answer of `probe`. Panics if there is none for two minutes, which is a hang.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = probe() {
            return answer;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "{what} never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}
