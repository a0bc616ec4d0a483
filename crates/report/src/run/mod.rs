//! A run as it happens.

mod json;
mod text;

use std::time::Duration;

use groundup_plan::{Event, Summary};

pub use self::json::Json;
pub use self::text::Lines;

/// Where and how a run takes place.
pub struct Opening<'a> {
    /// The name of the kubeconfig's context.
    pub context: &'a str,
    /// The address of the API server.
    pub server: &'a str,
    /// Nothing is changed.
    pub dry_run: bool,
}

/// One way to tell of a run. Each method gives whole lines, or nothing.
pub trait Narrator {
    /// Before the first task.
    fn opening(&self, opening: &Opening) -> String;
    /// Something that happened at `elapsed` from the start.
    fn event(&self, event: &Event, elapsed: Duration) -> String;
    /// After the last task.
    fn summary(&self, summary: &Summary, dry_run: bool) -> String;
}
