//! Edits of the order within one Application.

use groundup_engine::edit::Candidate;
use groundup_engine::stages::short;
use groundup_needs::runs_pods;

use super::{Annotation, Scene, listed};
use crate::kinds::is_unit;
use crate::load::{HOOK, LoadedUnit, Phase, Task, WAVE};

impl<'a> Scene<'a> {
    /// Of the objects on the chain, the earliest waits for the later ones. Either side may move.
    pub(super) fn waves(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for unit in self.loaded.units.iter().filter(|it| !it.is_a_set()) {
            let named = self.named_tasks(unit);
            let (Some(first), Some(last)) = (named.first(), named.last()) else { continue };
            if first.phase == Phase::PreSync && last.phase != Phase::PreSync {
                candidates.extend(self.as_sync_hooks(unit, &named));
                continue;
            }
            // Pods that no task shows may be what waits, or what is waited for.
            let unlisted = unit
                .releases
                .iter()
                .filter(|it| !it.install.is_wholly_rendered())
                .map(|it| it.order.1);
            let waves: Vec<i64> = named.iter().map(|it| it.wave).chain(unlisted).collect();
            let (Some(&low), Some(&high)) = (waves.iter().min(), waves.iter().max()) else {
                continue;
            };
            let (early, late): (Vec<&Task>, Vec<&Task>) =
                named.iter().partition(|it| it.wave == low);
            if low < high {
                let moves = [(&early, high), (&early, high + 1), (&late, low), (&late, low - 1)];
                candidates
                    .extend(moves.into_iter().filter_map(|(tasks, wave)| self.moving(tasks, wave)));
                candidates.extend(self.shifting(unit, low, high));
            }
        }
        candidates
    }

    pub(super) fn moving(&self, tasks: &[&'a Task], wave: i64) -> Option<Candidate> {
        let annotations: Vec<Annotation> =
            tasks.iter().map(|&it| (it, WAVE, wave.to_string())).collect();
        let moved =
            self.annotating(format!("put {} in wave {wave}", listed(tasks)), &annotations)?;
        Some(match tasks.iter().find_map(|it| self.overtaken(it, tasks, wave)) {
            Some(danger) => moved.endangering(danger),
            None => moved,
        })
    }

    /// Waves often stand for needs that no manifest shows, such as a client's of its database. So
    /// what runs must stay ahead of all that runs after it and is no part of the finding.
    fn overtaken(&self, task: &Task, moved: &[&Task], wave: i64) -> Option<String> {
        let runs = |it: &Task| runs_pods(&it.object.id()) || is_unit(&it.object);
        let holds_it = |unit: &&LoadedUnit| unit.tasks.iter().any(|it| std::ptr::eq(it, task));
        let unit = self.loaded.units.iter().find(holds_it).filter(|_| runs(task))?;
        let named = self.named_tasks(unit);
        let follower = unit.tasks.iter().find(|it| {
            it.phase == task.phase
                && (task.wave + 1..=wave).contains(&it.wave)
                && runs(it)
                && !named.iter().chain(moved).any(|other| std::ptr::eq(*other, *it))
        })?;
        Some(format!("{} no longer comes before {}", short(&task.object), short(&follower.object)))
    }

    /// What is waited for has needs of its own, so all the waves up to it go first, in their order.
    fn shifting(&self, unit: &'a LoadedUnit, low: i64, high: i64) -> Option<Candidate> {
        let between = |it: &&Task| it.phase == Phase::Sync && (low + 1..=high).contains(&it.wave);
        let tasks: Vec<&Task> = unit.tasks.iter().filter(between).collect();
        let shifted = |task: &&'a Task| (*task, WAVE, (task.wave - (high - low) - 1).to_string());
        let summary = format!("put {} before wave {low}, in their order", listed(&tasks));
        let moved = self.annotating(summary, &tasks.iter().map(shifted).collect::<Vec<_>>())?;
        let mut waiting = self.named_tasks(unit);
        waiting.retain(|it| it.wave == low);
        Some(match waiting.iter().find_map(|it| self.overtaken(it, &[], high)) {
            Some(danger) => moved.endangering(danger),
            None => moved,
        })
    }

    /// A PreSync hook becomes a Sync hook, after what it needs and still before the workloads.
    fn as_sync_hooks(&self, unit: &'a LoadedUnit, named: &[&'a Task]) -> Option<Candidate> {
        let (hooks, needed): (Vec<&Task>, Vec<&Task>) =
            named.iter().partition(|it| it.phase == Phase::PreSync);
        let is_held_back = |it: &&Task| {
            it.phase == Phase::Sync
                && runs_pods(&it.object.id())
                && needed.iter().all(|own| own.object != it.object)
        };
        let wave = unit
            .tasks
            .iter()
            .find(is_held_back)
            .map_or(0, |it| it.wave - 1)
            .min(hooks.first()?.wave);
        let late: Vec<&Task> = needed.iter().copied().filter(|it| it.wave >= wave).collect();
        let mut annotations: Vec<Annotation> =
            late.iter().map(|&it| (it, WAVE, (wave - 1).to_string())).collect();
        annotations.extend(hooks.iter().map(|&it| (it, HOOK, "Sync".into())));
        annotations.extend(
            hooks.iter().filter(|it| it.wave != wave).map(|&it| (it, WAVE, wave.to_string())),
        );
        let mut summary = format!("make {} a Sync hook in wave {wave}", listed(&hooks));
        if !late.is_empty() {
            summary += &format!(", and put {} in wave {}", listed(&late), wave - 1);
        }
        self.annotating(summary, &annotations)
    }
}
