//! All the loaded clusters of one repository. One file may serve many of them.

use std::sync::Arc;

use groundup_catalogue::Catalogue;
use groundup_engine::cold_start;
use groundup_engine::edit::nodes::plain;
use groundup_manifest::Tree;
use groundup_model::Outcome;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};

use crate::cluster::load_cluster;
use crate::discover::Cluster;
use crate::load::{Loaded, LoadedUnit};
use crate::lower::graph;
use crate::root::RootKind;
use crate::spec::UnitSpec;

pub(crate) struct Fleet {
    pub clusters: Vec<LoadedCluster>,
    pub tree: Arc<Tree>,
    pub catalogue: Arc<Catalogue>,
}

/// Where a cluster starts, all that Flux applies to it, and its baseline.
pub(crate) struct LoadedCluster {
    pub cluster: Cluster,
    pub loaded: Loaded,
    pub baseline: Baseline,
}

impl LoadedCluster {
    pub(crate) fn solve(
        repository: &Repository,
        cluster: Cluster,
    ) -> Result<(Outcome, Self), Failure> {
        let (loaded, baseline) = load_cluster(repository, &cluster)?;
        let (graph, unseen) = graph(repository, &cluster, &loaded, &baseline);
        let outcome = cold_start(&cluster.name, &baseline, graph, unseen);
        Ok((outcome, Self { loaded: with_a_pruning_root(loaded, &cluster), cluster, baseline }))
    }
}

impl Fleet {
    /// A fleet of no clusters.
    pub(crate) fn new(Repository { tree, catalogue, .. }: &Repository) -> Self {
        Self { clusters: Vec::new(), tree: Arc::clone(tree), catalogue: Arc::clone(catalogue) }
    }

    /// Adds the clusters, and returns their outcomes.
    pub(crate) fn add(&mut self, solved: Vec<(Outcome, LoadedCluster)>) -> Vec<Outcome> {
        let (outcomes, clusters): (_, Vec<_>) = solved.into_iter().unzip();
        self.clusters.extend(clusters);
        outcomes
    }

    /// Whether the objects of the Kustomization `unit` are known, and come from these files.
    pub(crate) fn builds_from_the_checkout(&self, unit: &LoadedUnit) -> bool {
        let mut files = unit.objects().filter_map(|object| object["kind"].origin.file()).peekable();
        match files.peek() {
            Some(_) => files.any(|file| self.tree.file(file).is_some()),
            None => unit.unseen.is_empty(),
        }
    }
}

/// A root that no file declares is made by flux-operator, Terraform or Helm, which all set `prune`.
pub(crate) fn with_a_pruning_root(mut loaded: Loaded, cluster: &Cluster) -> Loaded {
    let root = &mut loaded.units[0];
    let is_declared =
        matches!(cluster.root.kind, RootKind::Bootstrap | RootKind::ByHand | RootKind::Program);
    if !is_declared && root.spec.kustomization().is_some_and(|spec| spec.prune.is_null()) {
        root.object.set(&["spec", "prune"], plain("true"));
        root.spec = UnitSpec::parse(&root.object);
    }
    loaded
}
