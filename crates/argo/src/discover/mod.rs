//! Finding where each Argo CD of a repository starts.

mod candidate;
mod clusters;
mod environments;
mod flaws;
mod holders;
mod named;
mod names;
mod omissions;
mod search;
mod strays;

use std::sync::Arc;

use groundup_engine::Evidence;
use groundup_manifest::path;
use groundup_repo::config::ClusterConfig;
use groundup_repo::{Failure, Repository};

pub(crate) use self::flaws::Flaw;
pub(crate) use self::search::Rejected;
use self::search::{Found, Search};
use crate::error::ArgoError;
use crate::scan::Scan;
use crate::start::{Root, Start};

/// What a repository has of Argo CD.
pub(crate) struct Discovery {
    scan: Arc<Scan>,
    /// Nothing is searched for if `--entry` says where to start.
    found: Found,
}

impl Discovery {
    pub(crate) fn new(repository: &Repository) -> Self {
        let scan = Arc::new(Scan::find(repository));
        let found = match repository.entry.is_none() && !scan.is_empty() {
            true => Search::new(repository, &scan).run(),
            false => Found::default(),
        };
        Self { scan, found }
    }

    /// How clearly what was asked about is Argo CD's, if at all.
    pub(crate) fn evidence(&self, repository: &Repository) -> Option<Evidence> {
        let anywhere = (!self.scan.is_empty()).then_some(Evidence::Objects)?;
        let Some(entry) = &repository.entry else {
            return Some(if self.found.starts.is_empty() { anywhere } else { Evidence::Root });
        };
        let entry = path::join("", entry).unwrap_or_default();
        let has_roots = (!entry.is_empty() && self.scan.has_files_in(&entry))
            || named::leads_to_roots(&Search::new(repository, &self.scan), &entry);
        let elsewhere = (!repository.starts_at_a_file()).then_some(anywhere);
        has_roots.then_some(Evidence::ObjectsAtEntry).or(elsewhere)
    }

    /// The starts that the user names, or those in `groundup.toml`, or else those that were found.
    pub(crate) fn starts(self, repository: &Repository) -> Result<Vec<Start>, Failure> {
        let (Repository { tree, config, .. }, Self { scan, found }) = (repository, self);
        let mut places = Vec::new();
        let mut starts = if config.clusters.is_empty() && repository.entry.is_none() {
            found.starts
        } else {
            let search = Search::new(repository, &scan);
            let listed = config.clusters.iter().map(|cluster| named::listed(&search, cluster));
            let mut starts = listed.collect::<Result<Vec<_>, _>>()?;
            places.extend(starts.iter().map(|start| start.place.clone()));
            inherit_unreached(&mut starts, &found.starts);
            if let Some(asked) = &repository.entry {
                let exists = |place: &String| tree.file(place).is_some() || tree.is_folder(place);
                let entry = path::join("", asked).filter(exists);
                let entry = entry.ok_or_else(|| Failure::NoSuchEntry(asked.into()))?;
                starts.retain(|start| path::join("", &start.config.entry).as_ref() == Some(&entry));
                if starts.is_empty() {
                    starts = named::asked(&search, &entry)?;
                }
                places.extend(files_with_the_same_units(&entry, &scan));
            }
            starts
        };
        if starts.is_empty() {
            return Err(ArgoError::NoRoot(found.rejected).into());
        }
        places.extend(starts.iter().map(|start| start.place.clone()));
        for start in &mut starts {
            start.neighbours =
                places.iter().filter(|other| **other != start.place).cloned().collect();
            start.declared.insert(0, config.baseline.clone());
        }
        Ok(starts)
    }
}

/// The starts that `--entry` or `groundup.toml` leaves out.
pub(crate) fn left_out(repository: &Repository, asked: &[Start]) -> Vec<Start> {
    let mut others: Vec<Start> = Vec::new();
    for wider in repository.widenings() {
        let mut found = Discovery::new(&wider).starts(&wider).unwrap_or_default();
        found.retain(|new| {
            asked.iter().chain(&others).all(|known| !new.roots.contains(&known.roots[0]))
        });
        others.extend(found);
    }
    others
}

/// `start` as a `[[cluster]]`.
pub(crate) fn describe(start: &Start) -> ClusterConfig {
    let is_assumed = |root: &Root| match root {
        Root::Path { path, .. } => !path::is_yaml(path) && start.scan.applied(path).is_none(),
        Root::Bootstrap(_) => false,
    };
    let mut entries = start.roots.iter().map(|root| root.entry().to_owned());
    ClusterConfig {
        name: Some(start.name.clone()),
        entry: entries.next().unwrap_or_default(),
        roots: entries.collect(),
        values: start.roots.iter().flat_map(Root::values).cloned().collect(),
        guessed: !start.named && start.roots.iter().any(is_assumed),
        ..start.config.clone()
    }
}

/// A listed cluster that was also `found` leaves the same Applications unreached, unless some listed
/// root holds them.
fn inherit_unreached(listed: &mut [Start], found: &[Start]) {
    let roots: Vec<Root> = listed.iter().flat_map(|start| start.roots.clone()).collect();
    for start in listed {
        let Some(same) = found.iter().find(|it| it.roots[0] == start.roots[0]) else { continue };
        let is_added = |root: &&Root| found.iter().all(|it| !it.roots.contains(root));
        let is_held = |file: &str| {
            roots.iter().filter(is_added).any(|root| path::below(root.path(), file).is_some())
        };
        start.unread_parents = same.unread_parents.clone();
        start.unreached = same.unreached.clone();
        start.unreached.retain(|unreached| !unreached.origin.file().is_some_and(is_held));
    }
}

/// The other files that declare an Application which the file `entry` does too.
fn files_with_the_same_units(entry: &str, scan: &Scan) -> Vec<String> {
    let objects = scan.units.iter().map(|unit| &unit.object);
    let same =
        objects.filter(|object| scan.units_in(entry).any(|own| own.object.id() == object.id()));
    same.filter_map(|object| object.origin.file().map(String::from)).collect()
}
