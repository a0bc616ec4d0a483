//! Edits of how an Application syncs: its options and its retries.

use groundup_engine::edit::evidence::links;
use groundup_engine::edit::nodes::{plain, text};
use groundup_engine::edit::{Candidate, Rank};
use groundup_engine::stages::short;
use groundup_model::{NeedKind, Relation};

use super::{Annotation, Scene, listed};
use crate::kinds::{CREATE_NAMESPACE, SKIP_DRY_RUN};
use crate::load::{LoadedUnit, OPTIONS, Task, WAVE};

impl<'a> Scene<'a> {
    /// Lets the sync start though a kind is unknown, with the objects of that kind last if need be.
    pub(super) fn skipped_dry_runs(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for unit in self.waiters().filter(|_| self.finding.need == NeedKind::Crd) {
            let lacks_its_kind = |task: &&Task| {
                links(self.finding).any(|link| {
                    link.relation == Relation::ValidatesKindOf
                        && link.subject.names(&unit.object.id())
                        && link.object.id().is_some_and(|id| id.kind == task.object.kind())
                })
            };
            let tasks: Vec<&Task> = unit.tasks.iter().filter(lacks_its_kind).collect();
            let skip = |task: &&'a Task| {
                let others =
                    task.object.annotation(OPTIONS).map(|it| format!("{it},")).unwrap_or_default();
                (*task, OPTIONS, others + SKIP_DRY_RUN)
            };
            let mut annotations: Vec<Annotation> = tasks.iter().map(skip).collect();
            let summary = format!("give {} the sync option `{SKIP_DRY_RUN}`", listed(&tasks));
            let own = self.annotating(summary.clone(), &annotations);
            if own.is_none() && !tasks.is_empty() {
                let notes = vec!["an Application takes this option from Argo CD 3.1 on".into()];
                candidates
                    .extend(self.adding(unit, SKIP_DRY_RUN).map(|it| Candidate { notes, ..it }));
            }
            candidates.extend(own);
            let wave = unit.tasks.iter().map(|it| it.wave).max().unwrap_or(0) + 1;
            annotations.extend(tasks.iter().map(|&it| (it, WAVE, wave.to_string())));
            candidates.extend(self.annotating(format!("{summary} and wave {wave}"), &annotations));
        }
        candidates
    }

    pub(super) fn created_namespaces(&self) -> Vec<Candidate> {
        let lacks_its_own = |unit: &&LoadedUnit| {
            let home = groundup_needs::namespace_id(unit.namespace());
            links(self.finding)
                .any(|link| link.relation == Relation::GoesInto && link.object.names(&home))
                && !unit.policy.has(CREATE_NAMESPACE)
        };
        self.waiters()
            .filter(lacks_its_own)
            .filter_map(|it| self.adding(it, CREATE_NAMESPACE))
            .collect()
    }

    pub(super) fn retries(&self) -> Vec<Candidate> {
        let unlimited = |unit: &'a LoadedUnit| {
            let (spot, holder) = self.written(unit)?;
            let summary = format!("let {} retry a failed sync without limit", short(holder));
            let set = Candidate::of(self.draft, summary, |it| {
                it.set(&spot.at("spec.syncPolicy.retry.limit"), &plain("-1"))
            })?;
            let note = "a sync that keeps failing then holds back later commits, unless `retry.refresh` is set";
            Some(Candidate {
                notes: vec![note.into()],
                pattern: Some("retries".into()),
                ..set.ranked(Rank::Workaround)
            })
        };
        self.waiters().filter(|it| it.policy.retry_limit.is_some()).filter_map(unlimited).collect()
    }

    fn adding(&self, unit: &'a LoadedUnit, option: &str) -> Option<Candidate> {
        let (spot, holder) = self.written(unit)?;
        Candidate::of(
            self.draft,
            format!("give {} the sync option `{option}`", short(holder)),
            |draft| draft.append(&spot.at("spec.syncPolicy.syncOptions"), &text(option)),
        )
    }
}
