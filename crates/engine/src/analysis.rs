//! A repository, loaded and solved once.

use groundup_model::{Graph, Outcome, Unseen};
use groundup_plan::rehearsal::Scenario;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};
use groundup_report::wording;

use crate::stages::solve;
use crate::{Clusters, Engines, Input, Intent, Solved};

/// The clusters of a repository, with the graph and the findings of each.
pub struct Analysis {
    /// The engines that were asked.
    pub engines: Engines,
    /// What was read.
    pub repository: Repository,
    /// Which clusters were loaded.
    pub scope: Scope,
    /// Of the clusters that were asked about.
    pub outcomes: Vec<Outcome>,
    /// Of the others within the scope, which may share their files.
    pub other_outcomes: Vec<Outcome>,
    /// What their engine has loaded, in the order of [`Self::all_outcomes`].
    pub clusters: Box<dyn Clusters>,
}

/// How far an analysis looks. The proof of an edit needs all that the edit may harm.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// At the clusters that were asked about.
    Asked,
    /// At everything in the folder that was named.
    Folder,
    /// At the rest of its Git checkout too.
    Checkout,
}

impl Analysis {
    /// Analyses `repository` with the engine that it is for.
    pub fn new(engines: Engines, repository: Repository, scope: Scope) -> Result<Self, Failure> {
        let input = engines.detect(&repository)?.input;
        Self::of_input(engines, repository, input, scope, &Intent::default())
    }

    /// Analyses an `input` that one of `engines` has detected in `repository`.
    pub fn of_input(
        engines: Engines,
        repository: Repository,
        input: Box<dyn Input>,
        scope: Scope,
        intent: &Intent,
    ) -> Result<Self, Failure> {
        let Solved { mut outcomes, mut other_outcomes, clusters } =
            input.load(&repository, scope, intent)?;
        for outcome in outcomes.iter_mut().chain(&mut other_outcomes) {
            repository.config.accept(outcome);
        }
        if let Some(first) = outcomes.first_mut() {
            first.unseen.splice(..0, repository.unmatched_sources());
        }
        Ok(Self { engines, repository, scope, outcomes, other_outcomes, clusters })
    }

    /// The outcomes that were asked about, and then the others.
    pub fn all_outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().chain(&self.other_outcomes)
    }

    /// The outcomes that were asked about. The rest is freed on another thread, since nobody should
    /// wait for that.
    pub fn into_outcomes(self) -> Vec<Outcome> {
        let clusters = self.clusters;
        rayon::spawn(move || drop(clusters));
        self.outcomes
    }

    /// The rehearsal of each cluster that was asked about.
    pub fn scenarios(&self, with_scripts: bool) -> Result<Vec<Scenario>, Failure> {
        let scenario = |(cluster, outcome): (usize, &Outcome)| {
            self.clusters.scenario(&self.repository, cluster, &outcome.graph, with_scripts)
        };
        self.outcomes.iter().enumerate().map(scenario).collect()
    }
}

/// Solves the `graph` of one cluster, which was built without what is `unseen`.
pub fn cold_start(
    cluster: &str,
    baseline: &Baseline,
    graph: Graph,
    mut unseen: Vec<Unseen>,
) -> Outcome {
    wording::sort_unseen(&mut unseen);
    Outcome {
        cluster: cluster.into(),
        baseline: baseline.sources.clone(),
        unseen,
        ..solve(&graph).retaining(graph)
    }
}
