//! Finding where each Argo CD of a repository starts.

mod clues;
mod holders;
mod roots;

use std::sync::Arc;

use groundup_manifest::{Origin, path};
use groundup_repo::config::{self, ClusterConfig, Declared};
use groundup_repo::{Failure, Repository};

pub(crate) use self::clues::Clues;

/// What one Argo CD is given by hand.
#[derive(Clone, Default)]
pub(crate) struct Start {
    pub name: String,
    /// Files, folders and charts. The first stands for the cluster's place in the repository.
    pub entries: Vec<String>,
    /// The user named the entry, and so says that it is the root.
    pub named: bool,
    /// The entries of the repository's other clusters.
    pub neighbours: Vec<String>,
    /// Applications that no root applies.
    pub strays: Vec<Origin>,
    /// Those in folders such as `examples`, which are taken to be for no cluster.
    pub aside: Vec<Origin>,
    /// What `groundup.toml` says of all clusters, and then of this one.
    pub declared: Vec<Declared>,
    pub clues: Arc<Clues>,
}

impl Start {
    fn at(entry: &str, clues: &Arc<Clues>) -> Self {
        let name = if entry.is_empty() { "." } else { entry }.into();
        Self { name, entries: vec![entry.into()], clues: clues.clone(), ..Self::default() }
    }
}

/// The start that the user names, or those in `groundup.toml`, or else those that are found.
pub(crate) fn discover(repository: &Repository, clues: Clues) -> Result<Vec<Start>, Failure> {
    let (Repository { tree, config, entry, .. }, clues) = (repository, Arc::new(clues));
    let named = |entry: &str, own: Option<&ClusterConfig>| {
        let start = Start::at(entry, &clues);
        Start {
            name: own.and_then(|it| it.name.clone()).unwrap_or(start.name),
            named: true,
            declared: Vec::from_iter(own.map(|it| it.baseline.clone())),
            ..start
        }
    };
    let mut starts = Vec::new();
    for listed in &config.clusters {
        starts.push(named(&config::existing(tree, &listed.entry)?, Some(listed)));
    }
    if let Some(asked) = entry {
        let exists = |it: &String| tree.file(it).is_some() || tree.is_folder(it);
        let entry = path::join("", asked)
            .filter(exists)
            .ok_or_else(|| Failure::NoSuchEntry(asked.into()))?;
        starts.retain(|it| it.entries[0] == entry);
        if starts.is_empty() {
            starts.push(named(&entry, None));
        }
    } else if starts.is_empty() {
        starts = roots::find(repository, &clues);
    }
    let listed = config.clusters.iter().map(|it| it.entry.clone());
    let mut all: Vec<String> =
        starts.iter().map(|it| it.entries[0].clone()).chain(listed).collect();
    all.extend(entry.iter().flat_map(|_| roots::namesakes(&starts[0].entries[0], &clues)));
    for start in &mut starts {
        start.neighbours = all.iter().filter(|it| **it != start.entries[0]).cloned().collect();
        start.declared.insert(0, config.baseline.clone());
    }
    Ok(starts)
}

/// The starts that `--entry` or `groundup.toml` leaves out.
pub(crate) fn left_out(repository: &Repository, asked: &[Start]) -> Vec<Start> {
    let mut others: Vec<Start> = Vec::new();
    for wider in repository.widenings() {
        let mut found = discover(&wider, Clues::find(&wider)).unwrap_or_default();
        found.retain(|new| {
            asked.iter().chain(&others).all(|known| !new.entries.contains(&known.entries[0]))
        });
        others.extend(found);
    }
    others
}
