//! What to do on a cluster, in order, and what a run reports.
//!
//! Every input that groundup applies is lowered to one [`Plan`]. This crate does no I/O.

mod builder;
mod event;
mod task;

use groundup_manifest::ObjectId;
use groundup_model::Need;
use rustc_hash::FxHashMap;

pub use builder::Builder;
pub use event::{Done, Event, Fault, Summary};
pub use task::{Action, Expressions, Manifest, Reason, Target, Task, TaskId, Until};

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
    pub kept: Vec<ObjectId>,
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

    /// For each task, the length of the longest chain of work that ends with it.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths: Vec<usize> = Vec::with_capacity(self.tasks.len());
        for task in &self.tasks {
            let before = task.after.iter().map(|reason| depths[reason.task]).max().unwrap_or(0);
            depths.push(before + usize::from(task.is_work()));
        }
        depths
    }

    /// How many tasks do something.
    pub fn work(&self) -> usize {
        self.tasks.iter().filter(|task| task.is_work()).count()
    }
}
