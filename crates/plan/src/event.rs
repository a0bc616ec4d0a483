//! What happens during a run.

use std::collections::BTreeMap;
use std::time::Duration;

use groundup_model::Link;

use crate::{Retention, TaskId};

/// One piece of news. None holds a confidential value.
#[derive(Clone, Debug)]
pub enum Event {
    /// Something about the run as a whole.
    Notice(String),
    /// A task has begun. One that is left out beforehand finishes without this.
    Started(TaskId),
    /// A task cannot go on yet, for this reason. It is told again only if the reason changes.
    Waiting(TaskId, String),
    /// A line that a script printed.
    Output(TaskId, String),
    /// What a dry run would change, as a unified diff.
    Diff(TaskId, String),
    /// A deletion is not carried out after all.
    Kept(TaskId, Retention),
    /// A task has succeeded.
    Finished(TaskId, Done),
    /// A task has failed. What comes after it is not attempted, and the rest goes on.
    Failed(TaskId, Fault),
}

/// How a task succeeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Done {
    /// The object did not exist before.
    Created,
    /// The object was changed.
    Configured,
    /// The object was already as written.
    Unchanged,
    /// The object is gone.
    Deleted,
    /// The object was not deleted, for a reason that showed only during the run.
    Kept,
    /// The object is left to its other owner.
    Released,
    /// There was no such object.
    Absent,
    /// The workload is replacing its pods.
    Restarted,
    /// The script, or the delay, has ended.
    Ran,
    /// The wait is over.
    Ready,
    /// An earlier run did it.
    Resumed,
    /// There was nothing to do, or it was left out.
    Skipped,
}

impl Done {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Configured => "configured",
            Self::Unchanged => "unchanged",
            Self::Deleted => "deleted",
            Self::Kept => "kept",
            Self::Released => "released",
            Self::Absent => "absent",
            Self::Restarted => "restarted",
            Self::Ran => "ran",
            Self::Ready => "ready",
            Self::Resumed => "resumed",
            Self::Skipped => "skipped",
        }
    }
}

/// Why a task failed.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// The headline.
    pub message: String,
    /// What the object last said of itself.
    pub status: Option<String>,
    /// The cluster's latest events about it and its pods.
    pub events: Vec<String>,
    /// The needs behind it that the cluster does not meet, from the nearest to the furthest.
    pub unmet: Vec<Link>,
    /// What to try.
    pub help: Option<String>,
}

impl Fault {
    /// A fault of which only the headline is known.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

/// How a run ended.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// How many tasks succeeded in each way.
    pub done: BTreeMap<Done, usize>,
    /// The tasks that failed.
    pub failed: Vec<TaskId>,
    /// The tasks that were not carried out.
    pub left: Vec<TaskId>,
    /// Why the run was cut short, if it was.
    pub stopped: Option<String>,
    /// How long it took.
    pub elapsed: Duration,
}

impl Summary {
    /// Whether every task succeeded.
    pub fn succeeded(&self) -> bool {
        self.failed.is_empty() && self.left.is_empty()
    }
}
