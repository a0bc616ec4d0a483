//! Flux: from the root of each cluster to its units, and from those to steps.

mod address;
mod discover;
mod engine;
mod load;
mod lower;
pub(crate) mod references;
mod root;
mod rules;

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::Outcome;

pub(crate) use self::address::{is_third_party, wanted};
pub(crate) use self::discover::{Cluster, discover};
pub use self::engine::FluxVersion;
pub(crate) use self::load::{Loaded, LoadedUnit, Loader, Shared, config_data, is_ignored};
pub(crate) use self::lower::{graph, inputs, logins};
pub(crate) use self::root::RootKind;
pub(crate) use self::rules::{Stage, is_suspended};
use crate::baseline::Baseline;
use crate::repository::Repository;
use crate::stages::solve;
use crate::{Failure, Rendering};

pub(crate) const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";
pub(crate) const HELM: &str = "helm.toolkit.fluxcd.io";
pub(crate) const SOURCE: &str = "source.toolkit.fluxcd.io";
pub(crate) const EXTENSIONS: &str = "source.extensions.fluxcd.io";
pub(crate) const OPERATOR: &str = "fluxcd.controlplane.io";

pub(crate) fn check(
    repository: &Repository,
    cluster: &Cluster,
) -> Result<(Outcome, Loaded), Failure> {
    let (loaded, baseline) = load(repository, cluster)?;
    Ok((outcome(repository, cluster, &loaded, &baseline), loaded))
}

/// All that Flux would apply and install, and what stands before it.
pub(crate) fn load(
    repository: &Repository,
    cluster: &Cluster,
) -> Result<(Loaded, Baseline), Failure> {
    let mut loader = Loader::start(repository, cluster);
    let mut baseline = Baseline::read(repository, cluster, &loader.loaded)?;
    loader.open_charts(&baseline);
    baseline.borrow_renders(&loader.loaded);
    Ok((loader.loaded, baseline))
}

pub(crate) fn outcome(
    repository: &Repository,
    cluster: &Cluster,
    loaded: &Loaded,
    baseline: &Baseline,
) -> Outcome {
    let (graph, mut unseen) = graph(repository, cluster, loaded, baseline);
    unseen.sort();
    unseen.dedup_by(|a, b| a.what == b.what);
    Outcome {
        cluster: cluster.name.clone(),
        baseline: baseline.sources.clone(),
        unseen,
        ..solve(&graph).retaining(graph)
    }
}

pub(crate) fn render(repository: &Repository, cluster: &Cluster) -> Rendering {
    let Loaded { units, engine, .. } = Loader::start(repository, cluster).loaded;
    let mut rendering = Rendering {
        cluster: cluster.name.clone(),
        units: Vec::new(),
        errors: Vec::new(),
        unseen: Vec::new(),
    };
    for unit in units.into_iter().filter(|unit| unit.object.group() != HELM) {
        let objects = unit.objects().map(|object| Object(object.hidden())).collect();
        rendering.units.push((unit.object.id(), objects));
        let undefined = unit.undefined.filter(|_| engine.substitutes_strictly() == Some(true));
        rendering.errors.extend(unit.faults.into_iter().chain(undefined));
        rendering.unseen.extend(unit.unseen);
    }
    rendering
}

/// The source that `reference` names, as seen from `from`.
pub(crate) fn source_id(from: &Object, reference: &Node) -> ObjectId {
    let namespace = reference["namespace"].non_empty().unwrap_or(from.namespace());
    let kind = reference["kind"].non_empty().unwrap_or("HelmRepository");
    ObjectId::new(SOURCE, kind, namespace, reference["name"].text())
}

pub(crate) fn is_unit(id: &ObjectId) -> bool {
    id.is(KUSTOMIZE, "Kustomization")
        || id.is(HELM, "HelmRelease")
        || id.is(OPERATOR, "ResourceSet")
}
