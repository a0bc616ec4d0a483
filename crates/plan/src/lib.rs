//! What to do on a cluster, in order, and what a run reports.
//!
//! Every input that groundup applies is lowered to one [`Plan`]. This crate does no I/O.

mod builder;
mod event;
pub mod rehearsal;
mod secret;
mod task;
mod until;

use std::time::Duration;

use groundup_manifest::{ObjectId, SmolStr};
use groundup_model::Need;
use rustc_hash::FxHashMap;

pub use builder::Builder;
pub use event::{Done, Event, Fault, Summary};
pub use task::{
    Action, Capture, Manifest, Part, Policy, Reason, Script, Target, Task, TaskId, Wait,
};
pub use until::{Expressions, Until};

/// Tasks, each of which starts once those that it comes after are done.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What the cluster knows it by. Two runs of one name exclude each other.
    pub name: String,
    /// No task comes after a later one.
    pub tasks: Vec<Task>,
    /// What no task supplies, and what the cluster must therefore have before the first write.
    pub prerequisites: Vec<Need>,
    /// What each object needs to turn ready, to explain why one does not.
    pub needs: FxHashMap<ObjectId, Vec<Need>>,
    /// The objects that a deletion leaves, because they hold data.
    pub kept: Vec<Kept>,
    /// The kcp workspace that holds its Lease and its record, if it runs on kcp.
    pub home: Option<SmolStr>,
    /// How long a task may wait unless the user says, if its format has a rule.
    pub timeout: Option<Duration>,
    /// The values of its values file, which no error may quote.
    pub inputs: Vec<String>,
}

/// An object that a deletion leaves.
#[derive(Clone, Debug)]
pub struct Kept {
    /// Its identity.
    pub id: ObjectId,
    /// Why, if the user asked for its sort to go.
    pub why: Option<String>,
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
