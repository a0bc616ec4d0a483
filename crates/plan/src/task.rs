//! The things that a plan can do.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use groundup_manifest::{Object, ObjectId, Origin, SmolStr};
use groundup_model::Link;

use crate::Until;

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
    /// The phase or step that it is part of, in a plan that the user ordered.
    pub part: Option<Part>,
}

/// A phase or a step.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// It displays as "phase platform/api".
    pub id: ObjectId,
    /// Where it is written.
    pub origin: Origin,
    /// Why it is listed and not run, if it is not.
    pub off: Option<String>,
}

impl Task {
    /// A task that so far comes after nothing.
    pub fn new(action: Action, origin: &Origin) -> Self {
        Self { action, origin: origin.clone(), after: Vec::new(), part: None }
    }

    /// Whether it does anything that is worth a word.
    pub fn is_work(&self) -> bool {
        !matches!(self.action, Action::Join)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.action {
            Action::Apply(Manifest { target, policy: Policy::IfAbsent, .. }) => {
                write!(f, "apply {target} unless it exists")
            }
            Action::Apply(manifest) => write!(f, "apply {}", manifest.target),
            Action::Delete(deletion) => write!(f, "delete {}", deletion.target),
            Action::Release(target) => write!(f, "release {target}"),
            Action::Restart(target) => write!(f, "restart {target}"),
            Action::Await(Wait { target, until: Until::Served, .. }) => {
                let kind = ObjectId::new("", "kind", "", &target.id.kind);
                write!(f, "wait until {} is served", target.beside(kind))
            }
            Action::Await(Wait { target, until, best_effort, capture }) => {
                write!(f, "wait until {target} {until}")?;
                capture.iter().try_for_each(|it| write!(f, ", and capture {}", it.key))?;
                f.write_str(if *best_effort { " (best effort)" } else { "" })
            }
            Action::Run(script) => write!(f, "run {}", script.name),
            Action::Delay(duration) => write!(f, "sleep {duration:?}"),
            Action::Skip(remark) | Action::Unread(remark) => f.write_str(remark),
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
    Delete(Deletion),
    /// Gives up the plan's share of an object, and leaves it as it is to its other owner.
    Release(Target),
    /// Makes a workload replace its pods.
    Restart(Target),
    /// Watches an object until it passes a test.
    Await(Wait),
    /// Runs one of the user's scripts.
    Run(Script),
    /// Sleeps.
    Delay(Duration),
    /// Nothing, for the reason given.
    Skip(String),
    /// Whatever a file holds that could not be read. A plan that has one is listed, and never run.
    Unread(String),
    /// Nothing. It lets many tasks come after many others.
    Join,
}

impl Action {
    /// The name in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Apply(_) => "apply",
            Self::Delete(_) => "delete",
            Self::Release(_) => "release",
            Self::Restart(_) => "restart",
            Self::Await(_) => "wait",
            Self::Run(_) => "script",
            Self::Delay(_) => "delay",
            Self::Skip(_) => "skip",
            Self::Unread(_) => "unread",
            Self::Join => "join",
        }
    }

    /// The object that it is about.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Apply(Manifest { target, .. })
            | Self::Await(Wait { target, .. })
            | Self::Delete(Deletion { target, .. })
            | Self::Release(target)
            | Self::Restart(target) => Some(target),
            _ => None,
        }
    }
}

/// An object on the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// Its identity. The namespace is ignored if the kind turns out to be cluster-scoped. With no
    /// name, it stands for every object of the kind.
    pub id: ObjectId,
    /// The version to use. If empty, the one that the cluster prefers.
    pub version: SmolStr,
    /// The path of its kcp workspace. If empty, it is on the kubeconfig's server as that is.
    pub workspace: SmolStr,
}

impl Target {
    /// The group of a kind that is to be looked for in all groups.
    pub const ANY_GROUP: &str = "*";

    /// Another object of the same workspace.
    pub fn beside(&self, id: ObjectId) -> Self {
        Self { workspace: self.workspace.clone(), ..id.into() }
    }
}

impl From<ObjectId> for Target {
    fn from(id: ObjectId) -> Self {
        Self { id, version: SmolStr::default(), workspace: SmolStr::default() }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id.name.as_str() {
            "" => write!(f, "every {}", self.id.kind)?,
            _ => self.id.fmt(f)?,
        }
        match self.workspace.as_str() {
            "" => Ok(()),
            workspace => write!(f, " in {workspace}"),
        }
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
    /// What to do if it exists.
    pub policy: Policy,
}

/// An object to delete.
#[derive(Clone, Debug)]
pub struct Deletion {
    /// Where it is.
    pub target: Target,
    /// Its manifest, or the live object if it has left the manifests.
    pub object: Object,
    /// It counts as the plan's own with no field manager to show it, as when a script creates it.
    pub is_own: bool,
}

impl From<Manifest> for Deletion {
    fn from(Manifest { target, object, .. }: Manifest) -> Self {
        Self { target, object, is_own: false }
    }
}

/// What a write does about an object that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// It fails over a field of another manager's, unless the user says otherwise.
    Polite,
    /// It takes such fields over, other than another plan's, a Secret's values and an engine's objects.
    Forced,
    /// The same, but it fails if kubectl has written the object.
    UnlessByHand,
    /// It leaves the object alone.
    IfAbsent,
}

/// Something to wait for.
#[derive(Clone, Debug)]
pub struct Wait {
    /// What is watched.
    pub target: Target,
    /// The test.
    pub until: Until,
    /// The run goes on even if it times out.
    pub best_effort: bool,
    /// What is saved once it is over.
    pub capture: Option<Capture>,
}

impl Wait {
    /// A wait that must end well, and saves nothing.
    pub fn new(target: Target, until: Until) -> Self {
        Self { target, until, best_effort: false, capture: None }
    }
}

/// A value that is known only on the cluster. Until then, its [symbol](Self::symbol) stands for it.
#[derive(Clone, Debug)]
pub struct Capture {
    /// Its name in the plan.
    pub key: String,
    /// The keys that lead to it in the awaited object.
    pub path: Vec<String>,
    /// What it is if the wait is given up.
    pub fallback: Option<String>,
}

impl Capture {
    /// What stands for the value of `key` in objects and workspaces. No shell would take it for its own.
    pub fn symbol(key: &str) -> String {
        format!("${{.{key}}}")
    }
}

/// A script of the user's.
#[derive(Clone, Debug)]
pub struct Script {
    /// Its path from `folder`.
    pub name: String,
    /// Its text, by which an edit is told.
    pub source: String,
    /// Where it is run.
    pub folder: PathBuf,
    /// Its environment, beside `KUBECONFIG`.
    pub variables: Vec<(&'static str, String)>,
    /// What it says that it creates. If it says nothing, it may create anything.
    pub provides: Vec<Object>,
}
