//! What to do on a cluster, in order, and what a run reports.
//!
//! Every input that groundup applies is lowered to one [`Plan`]. This crate does no I/O.

#![warn(clippy::disallowed_methods, clippy::disallowed_types)]

mod builder;
mod event;
mod identity;
mod prune;
pub mod rehearsal;
mod retention;
mod secret;
mod task;
mod until;

use std::time::Duration;

use groundup_manifest::{Object, ObjectId, SmolStr};
use groundup_model::Need;
use rustc_hash::FxHashMap;

pub use builder::Builder;
pub use event::{Done, Event, Fault, Summary};
pub use groundup_needs::Loss;
pub use identity::Identity;
pub use retention::{Caution, Kept, Owner, Purge, Retention};
pub use task::{
    Action, Capture, Deletion, Manifest, Part, Policy, Reason, Script, Target, Task, TaskId, Wait,
};
pub use until::{Expressions, Until};

/// Tasks, each of which starts once those that it comes after are done.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What the cluster knows it by: its field manager, its inventory, its Lease and its record.
    pub name: String,
    /// The other names that bear on it.
    pub identity: Identity,
    /// Every object that the input applies, in whichever operation, set or profile.
    pub declared: Vec<(Target, Object)>,
    /// Part of the input could not be read, so it may apply more than is declared.
    pub is_partial: bool,
    /// The objects that it once wrote and no longer declares, unless this run prunes them.
    pub orphans: Vec<Target>,
    /// The cluster was asked for its orphans, so there are no others.
    pub is_reviewed: bool,
    /// What the user should know of its deletions.
    pub cautions: Vec<Caution>,
    /// No task comes after a later one.
    pub tasks: Vec<Task>,
    /// What no task supplies, and what the cluster must therefore have before the first write.
    pub prerequisites: Vec<Need>,
    /// What each object needs to turn ready, to explain why one does not.
    pub needs: FxHashMap<ObjectId, Vec<Need>>,
    /// The objects that a deletion leaves.
    pub kept: Vec<Kept>,
    /// The kcp workspace that holds its Lease and its record, if it runs on kcp.
    pub home: Option<SmolStr>,
    /// How long a task may wait unless the user says, if its format has a rule.
    pub timeout: Option<Duration>,
    /// The values of its values file, which no error may quote.
    pub inputs: Vec<String>,
}

impl Plan {
    /// For each task, the tasks that come directly after it.
    pub fn followers(&self) -> Vec<Vec<TaskId>> {
        let mut followers = vec![Vec::new(); self.tasks.len()];
        for (id, task) in self.tasks.iter().enumerate() {
            task.after.iter().for_each(|reason| followers[reason.task].push(id));
        }
        followers
    }

    /// How many tasks do something.
    pub fn work(&self) -> usize {
        self.tasks.iter().filter(|task| task.is_work()).count()
    }
}
