//! Plans that the user has ordered. Both formats come to a [`Sequence`], which is checked by
//! replaying it and run as a chain of tasks.

mod delay;
mod finalizers;
pub(crate) mod kcp;
mod lower;
mod removal;
mod scopes;
mod source;
mod verdict;
mod waits;

use groundup_manifest::{Error, ObjectId, Origin};
use groundup_model::{Fact, Need};
use groundup_plan::{Action, Part, Plan, Reason, Task};

pub(crate) use self::lower::Replay;
pub(crate) use self::source::{PlanFolder, Values};
pub(crate) use self::verdict::merge;

/// Phases or steps, in the order in which they run.
#[derive(Clone, Default)]
pub(crate) struct Sequence {
    pub stages: Vec<Stage>,
    /// What is wrong with the plan as a whole.
    pub faults: Vec<Error>,
    /// The kcp workspaces that exist from the start, beside `root`.
    pub given_workspaces: Vec<String>,
}

/// A phase or a step, with what it does.
#[derive(Clone)]
pub(crate) struct Stage {
    pub part: Part,
    pub moves: Vec<Move>,
}

/// A task, and what the format itself needs of it.
#[derive(Clone)]
pub(crate) struct Move {
    pub action: Action,
    pub origin: Origin,
    pub needs: Vec<Need>,
}

impl Stage {
    pub(crate) fn new(kind: &str, section: &str, name: &str, origin: &Origin) -> Self {
        let part =
            Part { id: ObjectId::new("", kind, section, name), origin: origin.clone(), off: None };
        Self { part, moves: Vec::new() }
    }

    pub(crate) fn push(&mut self, action: Action, origin: &Origin) -> &mut Move {
        self.moves.push_mut(Move { action, origin: origin.clone(), needs: Vec::new() })
    }

    /// Adds what stands for a file that could not be read. It may have held anything.
    pub(crate) fn unread(&mut self, what: &str, errors: &[Error], origin: &Origin) {
        let cause = errors.first().map_or("", |it| it.message.as_str());
        self.push(Action::Unread(format!("{what}: {cause}")), origin)
            .needs
            .extend(errors.iter().map(invalid));
    }
}

impl Sequence {
    /// The tasks, each after the last. Those that do not run are kept only in a `listing`.
    pub(crate) fn plan(&self, listing: bool) -> Plan {
        let stages = self.stages.iter().filter(|stage| listing || stage.part.off.is_none());
        let moves = stages.flat_map(|stage| stage.moves.iter().map(move |it| (stage, it)));
        let task = |(id, (stage, it)): (usize, (&Stage, &Move))| Task {
            after: Vec::from_iter(id.checked_sub(1).map(|task| Reason { task, why: None })),
            part: Some(stage.part.clone()),
            ..Task::new(it.action.clone(), &it.origin)
        };
        Plan { tasks: moves.enumerate().map(task).collect(), ..Plan::default() }
    }

    pub(crate) fn moves(&self) -> impl Iterator<Item = &Move> {
        self.stages.iter().flat_map(|stage| &stage.moves)
    }
}

/// That a wait has saved the value of `key`.
pub(crate) fn captured(key: &str) -> Fact {
    Fact::Provided(format!("the capture of {key}").into())
}

/// That `key` has a value even if its wait is given up.
pub(crate) fn fallback(key: &str) -> Fact {
    Fact::Provided(format!("a fallback for {key}").into())
}

pub(crate) fn invalid(error: &Error) -> Need {
    Need::invalid(&error.to_string(), &error.message, &error.origin)
}
