//! Finding where each Argo CD of a repository starts.

mod holders;
mod roots;

use std::sync::Arc;

use groundup_manifest::path;
use groundup_repo::config::{self, ClusterConfig};
use groundup_repo::{Failure, Repository};

use crate::scan::Scan;
use crate::start::Start;

/// The start that the user names, or those in `groundup.toml`, or else those that are found.
pub(crate) fn discover(repository: &Repository, scan: Scan) -> Result<Vec<Start>, Failure> {
    let (Repository { tree, config, entry, .. }, scan) = (repository, Arc::new(scan));
    let named = |entry: &str, own: Option<&ClusterConfig>| {
        let start = Start::at(entry, &scan);
        Start {
            name: own.and_then(|cluster| cluster.name.clone()).unwrap_or(start.name),
            named: true,
            declared: Vec::from_iter(own.map(|cluster| cluster.baseline.clone())),
            config: own.cloned().unwrap_or_default(),
            ..start
        }
    };
    let mut starts = Vec::new();
    for listed in &config.clusters {
        starts.push(named(&config::existing(tree, &listed.entry)?, Some(listed)));
    }
    if let Some(asked) = entry {
        let exists = |place: &String| tree.file(place).is_some() || tree.is_folder(place);
        let entry = path::join("", asked)
            .filter(exists)
            .ok_or_else(|| Failure::NoSuchEntry(asked.into()))?;
        starts.retain(|start| start.entries[0] == entry);
        if starts.is_empty() {
            starts.push(named(&entry, None));
        }
    } else if starts.is_empty() {
        starts = roots::find(repository, &scan);
    }
    let listed = config.clusters.iter().map(|cluster| cluster.entry.clone());
    let mut all: Vec<String> =
        starts.iter().map(|start| start.entries[0].clone()).chain(listed).collect();
    all.extend(
        entry.iter().flat_map(|_| roots::files_with_the_same_units(&starts[0].entries[0], &scan)),
    );
    for start in &mut starts {
        start.neighbours =
            all.iter().filter(|other| **other != start.entries[0]).cloned().collect();
        start.declared.insert(0, config.baseline.clone());
    }
    Ok(starts)
}

/// The starts that `--entry` or `groundup.toml` leaves out.
pub(crate) fn left_out(repository: &Repository, asked: &[Start]) -> Vec<Start> {
    let mut others: Vec<Start> = Vec::new();
    for wider in repository.widenings() {
        let mut found = discover(&wider, Scan::find(&wider)).unwrap_or_default();
        found.retain(|new| {
            asked.iter().chain(&others).all(|known| !new.entries.contains(&known.entries[0]))
        });
        others.extend(found);
    }
    others
}
