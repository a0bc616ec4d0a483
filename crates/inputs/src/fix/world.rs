//! A draft of the repository, loaded and solved.

use std::path::Path;
use std::sync::OnceLock;

use groundup_fetch::FetchError;
use groundup_model::{Class, Finding, NeedKind, Outcome, Problem, Severity, Statement, Term};
use groundup_needs::{Catalogue, runs_pods};
use rayon::prelude::*;

use super::candidate::Candidate;
use super::draft::Draft;
use super::nodes::plain;
use super::readers::Readers;
use super::{argo, bystanders, flux, plans};
use crate::detect::Input;
use crate::flux::{Cluster, Loaded, LoadedUnit, RootKind};
use crate::repository::Repository;
use crate::{Failure, Intent};

/// Moving what runs pods weighs as much as changing this many more lines.
const WORKLOAD_WEIGHT: usize = 4;

pub(super) struct World {
    pub draft: Draft,
    /// Of the clusters that were asked about.
    pub outcomes: Vec<Outcome>,
    /// Of the others, which may share their files and must come to no harm.
    pub bystanders: Vec<Outcome>,
    /// For Flux, all that each cluster applies and where it starts, in the same order.
    pub clusters: Vec<(Loaded, Cluster)>,
    /// For Argo CD, all that each cluster applies.
    pub applications: Vec<crate::argo::Loaded>,
    pub scope: Scope,
    pub catalogue: std::sync::Arc<Catalogue>,
    pub tree: std::sync::Arc<groundup_manifest::Tree>,
    /// What else reads its files. Only a move asks.
    pub readers: OnceLock<Result<Readers, FetchError>>,
}

/// How far the proof looks for what an edit may harm.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// At the clusters that were asked about.
    Asked,
    /// At everything in the folder that was named.
    Folder,
    /// At the rest of its Git checkout too.
    Checkout,
}

/// A finding that is worth an edit.
#[derive(Clone, Copy)]
pub(super) struct Trouble<'w> {
    pub cluster: usize,
    pub position: usize,
    pub finding: &'w Finding,
}

/// What tells a finding from the others, before and after an edit.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Key {
    cluster: usize,
    pub severity: Severity,
    class: Class,
    need: NeedKind,
    subject: Subject,
}

#[derive(Clone, PartialEq, Eq)]
enum Subject {
    Fault(std::sync::Arc<Statement>),
    Waiters(Vec<groundup_manifest::ObjectId>),
    Wanted(Vec<Term>),
}

impl Trouble<'_> {
    pub(super) fn key(&self) -> Key {
        let Finding { severity, class, need, waiters, wanted, problem, .. } = self.finding;
        let subject = match (problem, class) {
            (Problem::Invalid(link), _) => Subject::Fault(link.statement.clone()),
            (_, Class::Race | Class::Silent) => Subject::Waiters(waiters.clone()),
            _ => Subject::Wanted(wanted.clone()),
        };
        Key { cluster: self.cluster, severity: *severity, class: *class, need: *need, subject }
    }
}

impl World {
    pub(super) fn new(
        path: &Path,
        original: &Repository,
        draft: Draft,
        scope: Scope,
    ) -> Result<Self, Failure> {
        let repository = original.with_overlay(draft.overlay.clone());
        let (mut outcomes, mut clusters, mut bystanders) = (Vec::new(), Vec::new(), Vec::new());
        let mut applications = Vec::new();
        match Input::detect(path, &repository)? {
            Input::Flux(asked) => {
                let study = |cluster: Cluster| {
                    let (mut outcome, loaded) = crate::flux::check(&repository, &cluster)?;
                    repository.config.accept(&mut outcome);
                    Ok((outcome, (with_a_pruning_root(loaded, &cluster), cluster)))
                };
                // One that does not load is still minded, among the readers.
                let study_others = |others: Vec<Cluster>| -> (Vec<_>, Vec<_>) {
                    others.into_par_iter().filter_map(|other| study(other).ok()).unzip()
                };
                let left_out =
                    (scope != Scope::Asked).then(|| bystanders::left_out(&repository, &asked));
                let studied: Result<Vec<_>, Failure> = asked.into_par_iter().map(study).collect();
                (outcomes, clusters) = studied?.into_iter().unzip();
                if let Some(left_out) = left_out {
                    let (found, loaded) = study_others(left_out);
                    clusters.extend(loaded);
                    let (more, loaded) =
                        study_others(bystanders::undeclared(&repository, &clusters));
                    clusters.extend(loaded);
                    bystanders = found.into_iter().chain(more).collect();
                }
            }
            Input::Argo(asked) => {
                let asked = crate::argo::some_of(asked)?;
                let others = match scope {
                    Scope::Asked => Vec::new(),
                    Scope::Folder | Scope::Checkout => {
                        bystanders::left_out_of_argo(&repository, &asked)
                    }
                };
                let study = |start| crate::argo::check(&repository, start);
                let own = asked.par_iter().map(study).collect::<Result<Vec<_>, _>>()?;
                let count = own.iter().map(Vec::len).sum();
                let others: Vec<_> = others.par_iter().flat_map(|it| study(it).ok()).collect();
                (outcomes, applications) = own.into_iter().chain(others).flatten().unzip();
                outcomes.iter_mut().for_each(|it| repository.config.accept(it));
                bystanders = outcomes.split_off(count);
            }
            input => outcomes.push(input.plan(&repository, &Intent::default())?.outcome),
        }
        let Repository { catalogue, tree, .. } = repository;
        Ok(Self {
            draft,
            outcomes,
            bystanders,
            clusters,
            applications,
            scope,
            catalogue,
            tree,
            readers: OnceLock::new(),
        })
    }

    pub(super) fn all_outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().chain(&self.bystanders)
    }

    /// Every error and warning, the bystanders' too.
    pub(super) fn findings(&self) -> impl Iterator<Item = Trouble<'_>> {
        self.all_outcomes().enumerate().flat_map(|(cluster, outcome)| {
            let all = outcome.findings.iter().enumerate().map(move |(position, finding)| Trouble {
                cluster,
                position,
                finding,
            });
            all.filter(|it| it.finding.severity != Severity::Note)
        })
    }

    /// Those that are to be mended, the errors first. What is not proven is left alone, unless a
    /// Namespace would settle it.
    pub(super) fn troubles(&self) -> impl Iterator<Item = Trouble<'_>> {
        let of = |severity| {
            self.findings().filter(move |it| {
                it.cluster < self.outcomes.len() && it.finding.severity == severity
            })
        };
        let is_harmless = |it: &Finding| {
            it.class == Class::Race || (it.class, it.need) == (Class::Missing, NeedKind::Namespace)
        };
        of(Severity::Error).chain(
            of(Severity::Warning)
                .filter(move |it| it.finding.doubt().is_none() || is_harmless(it.finding)),
        )
    }

    pub(super) fn has_an_error(&self) -> bool {
        self.troubles().any(|trouble| trouble.finding.severity == Severity::Error)
    }

    /// Whether the objects of the Kustomization `unit` are known, and come from this draft's files.
    pub(super) fn builds_from_the_checkout(&self, unit: &LoadedUnit) -> bool {
        let mut files = unit.objects().filter_map(|object| object["kind"].origin.file()).peekable();
        match files.peek() {
            Some(_) => files.any(|file| self.tree.file(file).is_some()),
            None => unit.unseen.is_empty(),
        }
    }

    /// The edits to try, in order.
    pub(super) fn candidates(&self, trouble: Trouble) -> Vec<Candidate> {
        let mut candidates = match self.clusters.get(trouble.cluster) {
            Some((loaded, cluster)) => {
                flux::candidates(self, loaded, &cluster.root.prefix, trouble.finding)
            }
            None if let Some(loaded) = self.applications.get(trouble.cluster) => {
                argo::candidates(self, loaded, trouble.finding)
            }
            None => {
                plans::candidates(&self.draft, &self.outcomes[trouble.cluster], trouble.finding)
            }
        };
        candidates.sort_by_cached_key(|it| {
            let workloads = it.moved.iter().filter(|id| runs_pods(id)).count();
            (it.rank, it.draft.distance(&self.draft) + workloads * WORKLOAD_WEIGHT)
        });
        let mut seen = Vec::new();
        candidates.retain(|it| {
            !seen.contains(&it.draft.overlay) && {
                seen.push(it.draft.overlay.clone());
                true
            }
        });
        candidates
    }

    pub(super) fn units(&self) -> usize {
        self.all_outcomes().map(|it| it.units.len()).sum()
    }
}

/// A root that no file declares is made by flux-operator, Terraform or Helm, and theirs prune.
pub(super) fn with_a_pruning_root(mut loaded: Loaded, cluster: &Cluster) -> Loaded {
    let root = &mut loaded.units[0].object;
    let is_declared = matches!(cluster.root.kind, RootKind::Bootstrap | RootKind::ByHand);
    if !is_declared && root["spec"].get("prune").is_none() {
        root.set(&["spec", "prune"], plain("true"));
    }
    loaded
}
