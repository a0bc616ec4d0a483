//! Edits of how an Application syncs: its options and its retries.

use groundup_engine::edit::evidence::links;
use groundup_engine::edit::nodes::{plain, text};
use groundup_engine::edit::{Candidate, Rank};
use groundup_engine::stages::short;
use groundup_model::{NeedKind, Relation};

use super::scene::{Annotation, Scene, listed};
use crate::load::{LoadedUnit, Task};
use crate::spec::{OPTIONS, SyncOption, WAVE};

/// Lets the sync start though a kind is unknown, with the objects of that kind last if need be.
pub(super) fn skipped_dry_runs<'a>(scene: &Scene<'a>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for unit in scene.waiters().filter(|_| scene.finding.need == NeedKind::Crd) {
        let lacks_its_kind = |task: &&Task| {
            links(scene.finding).any(|link| {
                link.relation == Relation::ValidatesKindOf
                    && link.subject.names(&unit.object.id())
                    && link.object.id().is_some_and(|id| id.kind == task.object.kind())
            })
        };
        let tasks: Vec<&Task> = unit.tasks.iter().filter(lacks_its_kind).collect();
        let skip = |task: &&'a Task| {
            let others = task
                .object
                .annotation(OPTIONS)
                .map(|options| format!("{options},"))
                .unwrap_or_default();
            (*task, OPTIONS, others + SyncOption::SkipDryRun.as_str())
        };
        let mut annotations: Vec<Annotation> = tasks.iter().map(skip).collect();
        let summary =
            format!("give {} the sync option `{}`", listed(&tasks), SyncOption::SkipDryRun);
        let own = scene.annotating(summary.clone(), &annotations);
        if own.is_none() && !tasks.is_empty() {
            let notes = vec!["an Application takes this option from Argo CD 3.1 on".into()];
            candidates.extend(
                add_option(scene, unit, SyncOption::SkipDryRun)
                    .map(|added| Candidate { notes, ..added }),
            );
        }
        candidates.extend(own);
        let wave = unit.tasks.iter().map(|task| task.wave).max().unwrap_or(0) + 1;
        annotations.extend(tasks.iter().map(|&task| (task, WAVE, wave.to_string())));
        candidates.extend(scene.annotating(format!("{summary} and wave {wave}"), &annotations));
    }
    candidates
}

pub(super) fn created_namespaces(scene: &Scene) -> Vec<Candidate> {
    let lacks_its_own = |unit: &&LoadedUnit| {
        let home = groundup_needs::namespace_id(unit.namespace());
        links(scene.finding)
            .any(|link| link.relation == Relation::GoesInto && link.object.names(&home))
            && !unit.sync_policy().options.has(SyncOption::CreateNamespace)
    };
    scene
        .waiters()
        .filter(lacks_its_own)
        .filter_map(|unit| add_option(scene, unit, SyncOption::CreateNamespace))
        .collect()
}

pub(super) fn unlimited_retries(scene: &Scene) -> Vec<Candidate> {
    let unlimited = |unit: &LoadedUnit| {
        let (spot, holder) = scene.written(unit)?;
        let summary = format!("let {} retry a failed sync without limit", short(holder));
        let set = Candidate::of(scene.draft, summary, |draft| {
            draft.set(&spot.at("spec.syncPolicy.retry.limit"), &plain("-1"))
        })?;
        let note = "a sync that keeps failing then holds back later commits, unless `retry.refresh` is set";
        Some(Candidate {
            notes: vec![note.into()],
            pattern: Some("retries".into()),
            ..set.ranked(Rank::Workaround)
        })
    };
    scene
        .waiters()
        .filter(|unit| unit.sync_policy().retry_limit.is_some())
        .filter_map(unlimited)
        .collect()
}

fn add_option<'a>(
    scene: &Scene<'a>,
    unit: &'a LoadedUnit,
    option: SyncOption,
) -> Option<Candidate> {
    let (spot, holder) = scene.written(unit)?;
    Candidate::of(
        scene.draft,
        format!("give {} the sync option `{option}`", short(holder)),
        |draft| draft.append(&spot.at("spec.syncPolicy.syncOptions"), &text(option.as_str())),
    )
}
