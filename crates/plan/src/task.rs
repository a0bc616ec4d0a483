//! The things that a plan can do.

use std::fmt;

use groundup_manifest::{Object, ObjectId, Origin, SmolStr};
use groundup_model::Link;

/// A task's position in its plan.
pub type TaskId = usize;

/// One thing to do. It displays as an order: "apply Namespace web".
#[derive(Clone, Debug)]
pub struct Task {
    /// What is done.
    pub action: Action,
    /// The line that asks for it.
    pub origin: Origin,
    /// The tasks that must be done first.
    pub after: Vec<Reason>,
}

impl Task {
    /// A task that so far comes after nothing.
    pub fn new(action: Action, origin: &Origin) -> Self {
        Self { action, origin: origin.clone(), after: Vec::new() }
    }

    /// Whether it does anything that is worth a word.
    pub fn is_work(&self) -> bool {
        !matches!(self.action, Action::Join)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.action {
            Action::Apply(manifest) => write!(f, "apply {}", manifest.target.id),
            Action::Delete(target) => write!(f, "delete {}", target.id),
            Action::Await(target, until) => write!(f, "wait until {} {until}", target.id),
            Action::Join => f.write_str("join"),
        }
    }
}

/// That a task comes after another, and why.
#[derive(Clone, Debug)]
pub struct Reason {
    /// The earlier task.
    pub task: TaskId,
    /// The sentence and place that show it, unless it goes without saying.
    pub why: Option<Link>,
}

/// What a task does.
#[derive(Clone, Debug)]
pub enum Action {
    /// Writes an object by server-side apply.
    Apply(Manifest),
    /// Deletes an object, and waits until it is gone.
    Delete(Target),
    /// Watches an object until it passes a test.
    Await(Target, Until),
    /// Nothing. It lets many tasks come after many others.
    Join,
}

impl Action {
    /// The name in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Apply(_) => "apply",
            Self::Delete(_) => "delete",
            Self::Await(..) => "wait",
            Self::Join => "join",
        }
    }

    /// The object that it is about.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Apply(Manifest { target, .. })
            | Self::Delete(target)
            | Self::Await(target, _) => Some(target),
            Self::Join => None,
        }
    }
}

/// An object on the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// Its identity. The namespace is ignored if the kind turns out to be cluster-scoped.
    pub id: ObjectId,
    /// The version to use. If empty, the one that the cluster prefers.
    pub version: SmolStr,
}

impl From<ObjectId> for Target {
    fn from(id: ObjectId) -> Self {
        Self { id, version: SmolStr::default() }
    }
}

/// An object to write.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// Where it goes.
    pub target: Target,
    /// Its content.
    pub object: Object,
    /// Whether its values must never be printed: it is a Secret, or was decrypted.
    pub confidential: bool,
}

/// A test of an object. It displays as what follows the object's name: "is ready".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Until {
    /// It exists.
    Exists,
    /// The rules of kstatus call it current.
    Current,
    /// As [`Self::Current`], but a claim passes if its class binds only on first use.
    Usable,
    /// The condition of this type is true.
    Condition(SmolStr),
    /// The user's own expressions say so.
    Expressions(Expressions),
}

impl fmt::Display for Until {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exists => f.write_str("exists"),
            Self::Condition(condition) => write!(f, "is {condition}"),
            Self::Current | Self::Usable | Self::Expressions(_) => f.write_str("is ready"),
        }
    }
}

/// CEL expressions over an object's top-level fields. They are tried in this order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expressions {
    /// True while it is not ready.
    pub in_progress: Option<String>,
    /// True if it never will be.
    pub failed: Option<String>,
    /// True once it is ready.
    pub current: String,
    /// Where they are written.
    pub origin: Origin,
}
