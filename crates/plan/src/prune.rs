//! The tasks that delete what has left the manifests.

use groundup_manifest::Origin;
use groundup_needs::{contains, is_built_in, is_container, runs_pods};

use crate::{Action, Deletion, Kept, Plan, Purge, Reason, Retention, Task, TaskId};

impl Plan {
    /// Adds the deletion of `orphans`, once all else has succeeded. In a plan that `takes_down`,
    /// custom resources go before all else instead, while their controllers still run.
    pub fn add_pruning(&mut self, orphans: Vec<Deletion>, purge: &[Purge], takes_down: bool) {
        let mut stages: [Vec<Deletion>; 4] = Default::default();
        for orphan in orphans {
            let id = orphan.target.id.clone();
            let mut declared = self.declared.iter().filter(|_| !takes_down);
            if Purge::spares(purge, &id) {
                self.kept.push(Kept { id, why: Retention::Sort });
            } else if let Some((inside, _)) =
                declared.find(|(_, other)| contains(&orphan.object, other))
            {
                self.kept.push(Kept { id, why: Retention::InUse(inside.id.clone()) });
            } else {
                let stage = match () {
                    () if !is_built_in(&id.group) => 0,
                    () if runs_pods(&id) => 1,
                    () if is_container(&orphan.object) => 3,
                    () => 2,
                };
                stages[stage].push(orphan);
            }
        }
        let own = if takes_down { std::mem::take(&mut self.tasks) } else { Vec::new() };
        let [resources, rest @ ..] = stages;
        self.add_stage(deleting(resources));
        self.add_stage(own);
        rest.into_iter().for_each(|stage| self.add_stage(deleting(stage)));
    }

    /// Adds `tasks`, whose own order counts from 0, after all that the plan has so far.
    fn add_stage(&mut self, tasks: Vec<Task>) {
        if tasks.is_empty() {
            return;
        }
        let after = |task: TaskId| Reason { task, why: None };
        let followers = self.followers();
        let ends = (0..self.tasks.len()).filter(|&task| followers[task].is_empty());
        let join = Task {
            after: ends.map(after).collect(),
            ..Task::new(Action::Join, &Origin::default())
        };
        self.tasks.push(join);
        let first = self.tasks.len();
        for mut task in tasks {
            task.after.iter_mut().for_each(|reason| reason.task += first);
            task.after.extend(task.after.is_empty().then(|| after(first - 1)));
            self.tasks.push(task);
        }
    }
}

fn deleting(orphans: Vec<Deletion>) -> Vec<Task> {
    orphans
        .into_iter()
        .map(|orphan| Task::new(Action::Delete(orphan), &Origin::default()))
        .collect()
}
