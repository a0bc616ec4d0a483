//! The roots that the user names, with `--entry` or in a `[[cluster]]`.

use std::collections::BTreeSet;

use groundup_manifest::path;
use groundup_repo::Failure;
use groundup_repo::config::{self, ClusterConfig};

use super::candidate::Candidate;
use super::environments;
use super::search::Search;
use crate::bootstraps::{Bootstrap, may_name};
use crate::error::ArgoError;
use crate::scan::is_chart;
use crate::start::{Root, Start};

/// The start of a `[[cluster]]`.
pub(super) fn listed(search: &Search, cluster: &ClusterConfig) -> Result<Start, Failure> {
    let tree = &search.repository.tree;
    let mut roots: Vec<Root> = Vec::new();
    for entry in [&cluster.entry].into_iter().chain(&cluster.roots) {
        for root in roots_at(search, &config::existing(tree, entry)?)? {
            if roots.iter().all(|known| known.path() != root.path()) {
                roots.push(root);
            }
        }
    }
    for listed in &cluster.values {
        let file = config::existing(tree, listed)?;
        let charts = roots.iter_mut().filter_map(|root| match root {
            Root::Path { path, values } if is_chart(tree, path) => Some((&*path, values)),
            _ => None,
        });
        // A file within one of the charts is that one's, and any other is the first one's.
        let Some((_, values)) = charts.min_by_key(|(chart, _)| path::below(chart, &file).is_none())
        else {
            let message = format!(
                "the cluster at `{}` has `values`, and no root that is a chart",
                cluster.entry
            );
            return Err(config::error(message).into());
        };
        values.push(file);
    }
    let start = Start::of(roots, search.scan);
    Ok(Start {
        name: cluster.name.clone().unwrap_or(start.name),
        named: !cluster.guessed,
        declared: vec![cluster.baseline.clone()],
        config: cluster.clone(),
        ..start
    })
}

/// The starts at `entry`: one, or one for each environment of a chart.
pub(super) fn asked(search: &Search, entry: &str) -> Result<Vec<Start>, Failure> {
    let start = |roots| Start { named: true, ..Start::of(roots, search.scan) };
    if is_chart(&search.repository.tree, entry) && !is_synced(search, entry) {
        let mut sound = environments::candidates(search, entry);
        sound.retain(|candidate| candidate.flaw.is_none());
        if !sound.is_empty() && sound.iter().all(|candidate| !candidate.root.values().is_empty()) {
            let start = |it: Candidate| Start { name: it.name(), ..start(vec![it.root]) };
            return Ok(sound.into_iter().map(start).collect());
        }
    }
    Ok(vec![start(roots_at(search, entry)?)])
}

/// Whether `entry` is a bootstrap with roots, or the values of a chart of Applications.
pub(super) fn leads_to_roots(search: &Search, entry: &str) -> bool {
    let has_roots = |bootstrap| {
        search.scan.declares_roots(bootstrap)
            || paths_of(search, bootstrap).any(|it| !it.is_empty())
    };
    search.scan.bootstrap(entry).is_some_and(has_roots) || chart_with(search, entry).is_some()
}

fn roots_at(search: &Search, entry: &str) -> Result<Vec<Root>, ArgoError> {
    if let Some(chart) = chart_with(search, entry) {
        return Ok(vec![Root::Path { path: chart.into(), values: vec![entry.into()] }]);
    }
    let mut roots = Vec::new();
    if let Some(bootstrap) = search.scan.bootstrap(entry) {
        roots.extend(search.scan.declares_roots(bootstrap).then(|| Root::Bootstrap(entry.into())));
        for mut choices in paths_of(search, bootstrap) {
            choices.retain(|choice| !is_listed(search, choice));
            if choices.len() > 1 && roots.is_empty() {
                let entry_of =
                    |it: &Root| it.values().last().map_or(it.entry(), |file| file).into();
                let choices = choices.iter().map(entry_of).collect();
                return Err(ArgoError::SeveralRoots { bootstrap: entry.into(), choices });
            }
            roots.extend(choices.pop().filter(|root| choices.is_empty() && !roots.contains(root)));
        }
    }
    Ok(if roots.is_empty() { vec![Root::at(entry)] } else { roots })
}

/// For each path that `bootstrap` applies or installs, the roots that it may stand for.
fn paths_of<'s>(search: &'s Search, bootstrap: &'s Bootstrap) -> impl Iterator<Item = Vec<Root>> {
    let places = move |written: &str| -> BTreeSet<&str> {
        search.holders.folders().filter(|place| may_name(written, place)).collect()
    };
    let applied = bootstrap
        .applied
        .iter()
        .map(move |(written, _)| places(written).into_iter().map(Root::at).collect());
    let is_its_own = |release: &&_| {
        search.scan.own_charts(bootstrap).any(|(_, own)| std::ptr::eq(own, *release))
    };
    let releases = bootstrap.charts.iter().filter(move |release| !is_its_own(release));
    let installed = releases.map(move |release| {
        let charts = places(release.folder.as_deref().unwrap_or_default()).into_iter();
        let roots = charts.flat_map(|chart| {
            let sets = environments::choices(&search.repository.tree, chart, &release.values_files);
            sets.into_iter().map(move |values| Root::Path { path: chart.into(), values })
        });
        roots.collect()
    });
    applied.chain(installed)
}

/// What a `[[cluster]]` names is that cluster's, whichever bootstrap applies it.
fn is_listed(search: &Search, root: &Root) -> bool {
    let clusters = search.repository.config.clusters.iter();
    let mut entries = clusters.flat_map(|cluster| cluster.roots.iter().chain([&cluster.entry]));
    entries.any(|entry| path::join("", entry).is_some_and(|place| place == root.path()))
}

/// The chart of Applications that `file` holds one environment's values for.
fn chart_with<'f>(search: &Search, file: &'f str) -> Option<&'f str> {
    let tree = &search.repository.tree;
    let mut charts = [""].into_iter().chain(path::folders(file));
    charts.find(|chart| {
        search.holders.contains(chart)
            && is_chart(tree, chart)
            && environments::values_files(tree, chart).contains(&file)
    })
}

fn is_synced(search: &Search, folder: &str) -> bool {
    let sources = search.scan.units.iter().flat_map(|unit| unit.spec.application.sources());
    let mut paths = sources.filter_map(|source| path::join("", source.path.non_empty()?));
    paths.any(|path| path == folder)
}
