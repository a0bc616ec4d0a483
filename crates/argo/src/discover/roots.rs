//! Which Applications nothing else applies, and which of those belong to one cluster.

use std::collections::BTreeSet;
use std::sync::Arc;

use groundup_manifest::{ObjectId, Origin, path};
use groundup_repo::Repository;
use groundup_repo::layout::is_aside;
use rayon::prelude::*;

use super::holders::{Holders, is_malformed};
use crate::load::survey;
use crate::scan::Scan;
use crate::start::Start;

/// With this many lone Applications for each that a root applies, all are taken to be applied by hand.
const UNREACHED_PER_REACHED: usize = 3;

/// A file, folder or chart that could be applied by hand, and the Applications that it leads to.
struct Candidate {
    entry: String,
    /// Where each is written. The first is the root.
    places: Vec<Origin>,
    /// The kind and name of each. Overlays for different clusters may differ in the namespace.
    ids: BTreeSet<ObjectId>,
    /// It creates other Applications, or is too malformed to tell.
    has_children: bool,
    /// The folders that its Applications sync, and the files of the Applications in those.
    folders: BTreeSet<String>,
    applied: BTreeSet<String>,
}

pub(super) fn find(repository: &Repository, scan: &Arc<Scan>) -> Vec<Start> {
    let holders = Holders::find(&repository.tree, scan);
    let is_in_use =
        |entry: &&String| !is_aside(entry) || is_an_environment(entry, &holders.outermost);
    let (mut entries, mut set_aside): (Vec<&String>, Vec<&String>) =
        holders.outermost.iter().partition(is_in_use);
    if entries.is_empty() {
        entries.append(&mut set_aside);
    }
    let study = |entry: &&String| Candidate::new(repository, &Start::at(entry, scan), &holders);
    let mut candidates: Vec<Candidate> = entries.par_iter().map(study).collect();
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.ids.len()));
    let mut roots: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !roots.iter().any(|root| root.covers(&candidate)) {
            roots.retain(|root| !candidate.covers(root));
            roots.push(candidate);
        }
    }

    // A few lone Applications far from any root have usually been disabled.
    let parents: Vec<&Candidate> = roots.iter().filter(|root| root.has_children).collect();
    let is_near_one = |lone: &Candidate| {
        parents.iter().any(|root| path::parent(&root.entry) == path::parent(&lone.entry))
    };
    let (mut kept, mut unreached): (Vec<_>, Vec<_>) =
        roots.iter().partition(|root| is_near_one(root));
    let count = |all: &[&Candidate]| all.iter().map(|root| root.ids.len()).sum::<usize>();
    if count(&unreached) >= UNREACHED_PER_REACHED * count(&kept) {
        kept.append(&mut unreached);
    }
    let unreached: Vec<Origin> =
        unreached.iter().flat_map(|root| root.places.first().cloned()).collect();
    set_aside.retain(|entry| !roots.iter().any(|root| root.reaches(entry)));
    let place = |entry: &String| {
        repository
            .tree
            .file(entry)
            .map_or_else(|| repository.place_of(entry), |file| file.origin().clone())
    };
    let set_aside: Vec<Origin> = set_aside.into_iter().map(place).collect();
    let start = |members: Vec<&Candidate>| Start {
        entries: members.iter().map(|member| member.entry.clone()).collect(),
        unreached: unreached.clone(),
        set_aside: set_aside.clone(),
        ..Start::at(&members[0].entry, scan)
    };
    let mut starts: Vec<Start> = clusters(&kept).into_iter().map(start).collect();
    starts.sort_by(|a, b| a.name.cmp(&b.name));
    starts
}

/// The other files that declare an Application which the file `entry` does too.
pub(super) fn files_with_the_same_units(entry: &str, scan: &Scan) -> Vec<String> {
    let objects = scan.units.iter().map(|unit| &unit.object);
    let same =
        objects.filter(|object| scan.units_in(entry).any(|own| own.object.id() == object.id()));
    same.filter_map(|object| object.origin.file().map(String::from)).collect()
}

/// Roots that bring Applications of the same name are for different clusters. Any other root
/// belongs to the clusters that it lies nearest to.
fn clusters<'c>(roots: &[&'c Candidate]) -> Vec<Vec<&'c Candidate>> {
    let (conflicting, common): (Vec<&Candidate>, Vec<&Candidate>) =
        roots.iter().partition(|root| roots.iter().any(|other| root.conflicts_with(other)));
    let mut clusters: Vec<Vec<&Candidate>> = Vec::new();
    for &root in &conflicting {
        let nearest_conflict = conflicting
            .iter()
            .filter(|other| root.conflicts_with(other))
            .map(|other| root.shared_depth(other))
            .max();
        let fits = |members: &&mut Vec<&Candidate>| {
            Some(root.shared_depth(members[0])) > nearest_conflict
                && !members.iter().any(|member| root.conflicts_with(member))
        };
        match clusters.iter_mut().find(fits) {
            Some(members) => members.push(root),
            None => clusters.push(vec![root]),
        }
    }
    for root in common {
        let nearest = clusters.iter().map(|members| root.shared_depth(members[0])).max();
        let near =
            clusters.iter_mut().filter(|members| Some(root.shared_depth(members[0])) == nearest);
        near.for_each(|members| members.push(root));
        if clusters.is_empty() {
            clusters.push(vec![root]);
        }
    }
    clusters
}

/// Whether `entry` lies in a folder `test` beside one, such as `prod`, that is laid out alike.
fn is_an_environment(entry: &str, all: &BTreeSet<String>) -> bool {
    let differs_only_there = |other: &String| {
        let (own, others) = (entry.split('/'), other.split('/'));
        own.clone().count() == others.clone().count()
            && own.zip(others).all(|(own, other)| own == other || own == "test")
    };
    all.iter().any(|other| !is_aside(other) && differs_only_there(other))
}

impl Candidate {
    fn new(repository: &Repository, start: &Start, holders: &Holders) -> Self {
        let units = survey(repository, start, &|folder| holders.lie_in(folder));
        let real = || units.iter().filter(|unit| !unit.assumed);
        let children = || real().filter(|unit| !unit.is_a_root(&units));
        let written =
            real().flat_map(|unit| &unit.tasks).filter_map(|task| task.object.origin.file());
        Self {
            entry: start.entries[0].clone(),
            places: units.iter().map(|unit| unit.object.place().clone()).collect(),
            ids: real()
                .map(|unit| unit.object.group_kind().named("", unit.object.name()))
                .collect(),
            has_children: children().next().is_some()
                || real().count() > 1
                || is_malformed(&repository.tree, &start.entries[0]),
            folders: real().flat_map(|unit| unit.folders.clone()).collect(),
            applied: written.map(String::from).collect(),
        }
    }

    fn encloses(&self, entry: &str) -> bool {
        self.folders.iter().any(|folder| path::below(folder, entry).is_some())
    }

    fn reaches(&self, entry: &str) -> bool {
        self.encloses(entry) || self.applied.contains(entry)
    }

    fn covers(&self, other: &Self) -> bool {
        self.applied.contains(&other.entry)
            || self.folders.contains(&other.entry)
            || (self.encloses(&other.entry) && other.ids.is_subset(&self.ids))
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        self.entry != other.entry && !self.ids.is_disjoint(&other.ids)
    }

    fn shared_depth(&self, other: &Self) -> usize {
        self.entry.split('/').zip(other.entry.split('/')).take_while(|(a, b)| a == b).count()
    }
}
