//! Putting tasks in order, in any order.

use groundup_model::Link;
use petgraph::acyclic::Acyclic;
use petgraph::data::Build;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Plan, Reason, Task, TaskId};

/// Tasks whose order never holds a cycle.
#[derive(Default)]
pub struct Builder {
    tasks: Vec<Task>,
    order: Acyclic<DiGraph<(), ()>>,
}

impl Builder {
    /// Adds a task. Its number holds until [`Self::finish`].
    pub fn add(&mut self, task: Task) -> TaskId {
        self.tasks.push(task);
        self.order.add_node(()).index()
    }

    /// Puts `earlier` before `later` and returns true, unless that would close a cycle.
    pub fn order(&mut self, earlier: TaskId, later: TaskId, why: Option<&Link>) -> bool {
        let (from, to) = (NodeIndex::new(earlier), NodeIndex::new(later));
        let known = self.tasks[later].after.iter().any(|reason| reason.task == earlier);
        let added = !known && self.order.try_add_edge(from, to, ()).is_ok();
        if added {
            self.tasks[later].after.push(Reason { task: earlier, why: why.cloned() });
        }
        known || added
    }

    /// The tasks by depth, and otherwise as they were added.
    pub fn finish(self) -> Vec<Task> {
        let mut depths = vec![0; self.tasks.len()];
        for task in self.order.nodes_iter().map(NodeIndex::index) {
            let before = self.tasks[task].after.iter().map(|reason| depths[reason.task] + 1);
            depths[task] = before.max().unwrap_or(0);
        }
        let mut tasks: Vec<(TaskId, Task)> = self.tasks.into_iter().enumerate().collect();
        tasks.sort_by_key(|(old, _)| depths[*old]);
        let mut renumbered = vec![0; tasks.len()];
        tasks.iter().enumerate().for_each(|(new, (old, _))| renumbered[*old] = new);
        let renumber = |(_, mut task): (TaskId, Task)| {
            task.after.iter_mut().for_each(|reason| reason.task = renumbered[reason.task]);
            task
        };
        tasks.into_iter().map(renumber).collect()
    }
}

impl From<Builder> for Plan {
    fn from(builder: Builder) -> Self {
        Self { tasks: builder.finish(), ..Self::default() }
    }
}
