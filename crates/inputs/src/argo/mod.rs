//! Argo CD: from the root Applications to all the others, and from those to steps.

mod discover;
mod load;
mod lower;

use groundup_manifest::{Node, Object};
use groundup_model::Outcome;
use groundup_needs::Inventory;
use rayon::prelude::*;

pub(crate) use self::discover::{Clues, Start, discover, is_aside, shows_flux, some_of};
pub(crate) use self::load::{
    HOOK, Loaded, LoadedUnit, OPTIONS, Phase, Renders, Task, WAVE, defined_kind, load,
};
pub(crate) use self::lower::{created, graph};
use crate::baseline::Baseline;
use crate::repository::Repository;
use crate::stages::solve;
use crate::{Failure, Rendering};

pub(crate) const GROUP: &str = "argoproj.io";
/// The namespace that Argo CD is usually in.
pub(crate) const HOME: &str = "argocd";
pub(crate) const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";
pub(crate) const CREATE_NAMESPACE: &str = "CreateNamespace=true";

/// The cold start of each cluster that the Argo CD of `start` syncs to.
pub(crate) fn check(
    repository: &Repository,
    start: &Start,
) -> Result<Vec<(Outcome, Loaded)>, Failure> {
    let (clusters, baseline) = load(repository, start)?;
    let study = |loaded: Loaded| {
        let (graph, mut unseen) = lower::graph(repository, &loaded, &baseline);
        unseen.sort();
        unseen.dedup_by(|a, b| a.what == b.what);
        let (cluster, baseline) = (loaded.name.clone(), baseline.sources.clone());
        (Outcome { cluster, baseline, unseen, ..solve(&graph).retaining(graph) }, loaded)
    };
    let studied: Vec<_> = clusters.into_par_iter().map(study).collect();
    if studied.is_empty() {
        let why = baseline
            .unseen
            .first()
            .map(|it| format!("; {}: {}", it.what, it.why))
            .unwrap_or_default();
        return Err(Failure::Request(format!("{} yields no Application{why}", start.name)));
    }
    Ok(studied)
}

pub(crate) fn render(repository: &Repository, start: &Start) -> Result<Vec<Rendering>, Failure> {
    let rendering = |loaded: Loaded| {
        let units = || loaded.units.iter().filter(|it| !it.elsewhere);
        let objects = |unit: &LoadedUnit| {
            let mut written: Vec<&Object> = Vec::new();
            for task in unit.tasks.iter().filter(|it| !it.outlined) {
                written.extend(
                    (!task.hook || !written.contains(&&task.object)).then_some(&task.object),
                );
            }
            (unit.object.id(), written.into_iter().map(|it| Object(it.hidden())).collect())
        };
        let listed = units()
            .flat_map(|it| &it.releases)
            .filter(|it| !it.install.is_wholly_rendered())
            .map(|it| {
                let (chart, why) = (
                    &it.install.chart,
                    "not rendered, in whole or in part; --fetch gets what is published",
                );
                groundup_model::Unseen::new(chart.to_string(), why, &chart.origin)
            });
        let mut unseen: Vec<_> = units().flat_map(|it| it.unseen.clone()).collect();
        let listed: Vec<_> =
            listed.filter(|it| unseen.iter().all(|known| known.what != it.what)).collect();
        unseen.extend(listed);
        Rendering {
            units: units().map(objects).collect(),
            errors: units().flat_map(|it| it.faults.clone()).collect(),
            unseen,
            cluster: loaded.name.clone(),
        }
    };
    Ok(load(repository, start)?.0.into_iter().map(rendering).collect())
}

/// The inventory of all that `units` apply, on top of `baseline`.
pub(crate) fn inventory<'r>(
    repository: &'r Repository,
    baseline: &Baseline,
    units: &[LoadedUnit],
) -> Inventory<'r> {
    let installs = || units.iter().flat_map(|it| &it.releases).map(|it| &it.install);
    let objects =
        units.iter().flat_map(LoadedUnit::objects).chain(installs().flat_map(|it| it.objects()));
    baseline.inventory(repository, objects, installs())
}

pub(crate) fn is_unit(object: &Object) -> bool {
    object.is(GROUP, "Application") || object.is(GROUP, "ApplicationSet")
}

/// The sources in the `spec` of an Application. `sources` wins over `source`.
fn sources(spec: &Node) -> &[Node] {
    match spec["sources"].items() {
        [] => spec.get("source").map(std::slice::from_ref).unwrap_or_default(),
        several => several,
    }
}
