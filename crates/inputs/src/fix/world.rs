//! A draft of the repository, loaded and solved.

use std::path::Path;

use groundup_model::{Class, Finding, NeedKind, Outcome, Severity};
use groundup_needs::{Catalogue, runs_pods};
use rayon::prelude::*;

use super::candidate::Candidate;
use super::draft::Draft;
use super::{argo, flux, plans};
use crate::argo::Clues;
use crate::detect::Input;
use crate::flux::{Cluster, Loaded};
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
    /// For Flux, all that each cluster applies and the folder that its paths start from, in the same order.
    pub clusters: Vec<(Loaded, String)>,
    /// For Argo CD, all that each cluster applies.
    pub applications: Vec<crate::argo::Loaded>,
    pub minds_bystanders: bool,
    pub catalogue: std::sync::Arc<Catalogue>,
    pub tree: std::sync::Arc<groundup_manifest::Tree>,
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
    subject: String,
}

impl Trouble<'_> {
    pub(super) fn key(&self) -> Key {
        let Finding { severity, class, need, waiters, wanted, message, .. } = self.finding;
        let subject = match class {
            Class::Invalid => message.clone(),
            Class::Race | Class::Silent => waiters.iter().map(ToString::to_string).collect(),
            Class::Deadlock | Class::Missing => wanted.clone(),
        };
        Key { cluster: self.cluster, severity: *severity, class: *class, need: *need, subject }
    }
}

impl World {
    pub(super) fn new(
        path: &Path,
        original: &Repository,
        draft: Draft,
        minds_bystanders: bool,
    ) -> Result<Self, Failure> {
        let mut repository = original.with_overlay(draft.overlay.clone());
        let (mut outcomes, mut clusters, mut bystanders) = (Vec::new(), Vec::new(), Vec::new());
        let mut applications = Vec::new();
        match Input::detect(path, &repository)? {
            Input::Flux(mut all) => {
                let asked = all.len();
                if minds_bystanders && repository.entry.take().is_some() {
                    let others = crate::flux::discover(&repository).unwrap_or_default().into_iter();
                    let others: Vec<Cluster> = others
                        .filter(|it| all.iter().all(|own| own.root.entry != it.root.entry))
                        .collect();
                    all.extend(others);
                }
                let study = |cluster: &Cluster| {
                    let (mut outcome, loaded) = crate::flux::check(&repository, cluster)?;
                    repository.config.accept(&mut outcome);
                    Ok((outcome, (loaded, cluster.root.prefix.clone())))
                };
                (outcomes, clusters) = all
                    .par_iter()
                    .map(study)
                    .collect::<Result<Vec<_>, Failure>>()?
                    .into_iter()
                    .unzip();
                bystanders = outcomes.split_off(asked);
            }
            Input::Argo(asked) => {
                let asked = crate::argo::some_of(asked)?;
                let mut others = Vec::new();
                if minds_bystanders && repository.entry.take().is_some() {
                    others = crate::argo::discover(&repository, Clues::find(&repository))
                        .unwrap_or_default();
                    others
                        .retain(|it| asked.iter().all(|own| !it.entries.contains(&own.entries[0])));
                }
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
            minds_bystanders,
            catalogue,
            tree,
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

    /// The edits to try, in order.
    pub(super) fn candidates(&self, trouble: Trouble) -> Vec<Candidate> {
        let mut candidates = match self.clusters.get(trouble.cluster) {
            Some((loaded, prefix)) => flux::candidates(self, loaded, prefix, trouble.finding),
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
