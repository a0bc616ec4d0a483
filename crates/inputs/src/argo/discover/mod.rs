//! Finding where each Argo CD of a repository starts.

mod clues;
mod holders;
mod roots;

use std::sync::Arc;

use groundup_manifest::{Origin, path};

pub(crate) use self::clues::{Clues, shows_flux};
pub(crate) use self::roots::is_aside;
use crate::Failure;
use crate::config::{self, ClusterConfig, Declared};
use crate::repository::Repository;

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
        let entry =
            path::join("", asked).filter(exists).ok_or_else(|| crate::no_such_entry(asked))?;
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

/// `starts`, unless there are none to read.
pub(crate) fn some_of(starts: Vec<Start>) -> Result<Vec<Start>, Failure> {
    Some(starts).filter(|it| !it.is_empty()).ok_or_else(|| Failure::Request(NO_START.into()))
}

const NO_START: &str = "found parts of Argo CD Applications, and none that is whole. Name the root \
    Application's file, or the folder or chart that it syncs, with --entry";
