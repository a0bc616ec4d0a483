//! Which Applications nothing else applies, and which of those belong to one cluster.

use std::collections::BTreeSet;
use std::sync::Arc;

use groundup_manifest::{ObjectId, Origin, path};
use groundup_repo::Repository;
use groundup_repo::layout::is_aside;
use rayon::prelude::*;

use super::holders::{Holders, is_malformed};
use super::{Clues, Start};
use crate::load::survey;

/// With this many lone Applications for each that a root brings, they are applied by hand.
const STRAYS_AT_MOST: usize = 3;

/// Something that could be applied by hand, and the Applications that would follow.
struct Candidate {
    entry: String,
    /// Where each is written. The first is the root.
    places: Vec<Origin>,
    /// The kind and name of each. Overlays for different clusters may differ in the namespace.
    ids: BTreeSet<ObjectId>,
    /// It brings other Applications, or is too malformed to tell.
    has_children: bool,
    /// The folders that its Applications sync, and the files of the Applications in those.
    folders: BTreeSet<String>,
    applied: BTreeSet<String>,
}

pub(super) fn find(repository: &Repository, clues: &Arc<Clues>) -> Vec<Start> {
    let holders = Holders::find(&repository.tree, clues);
    let is_meant = |it: &&String| !is_aside(it) || is_an_environment(it, &holders.outermost);
    let (mut entries, mut aside): (Vec<&String>, Vec<&String>) =
        holders.outermost.iter().partition(is_meant);
    if entries.is_empty() {
        entries.append(&mut aside);
    }
    let study = |entry: &&String| Candidate::new(repository, &Start::at(entry, clues), &holders);
    let mut candidates: Vec<Candidate> = entries.par_iter().map(study).collect();
    candidates.sort_by_key(|it| std::cmp::Reverse(it.ids.len()));
    let mut roots: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !roots.iter().any(|it| it.covers(&candidate)) {
            roots.retain(|it| !candidate.covers(it));
            roots.push(candidate);
        }
    }

    // A few lone Applications far from any root have mostly been switched off.
    let parents: Vec<&Candidate> = roots.iter().filter(|it| it.has_children).collect();
    let is_near_one = |it: &Candidate| {
        parents.iter().any(|root| path::parent(&root.entry) == path::parent(&it.entry))
    };
    let (mut kept, mut strays): (Vec<_>, Vec<_>) = roots.iter().partition(|it| is_near_one(it));
    let count = |all: &[&Candidate]| all.iter().map(|it| it.ids.len()).sum::<usize>();
    if count(&strays) >= STRAYS_AT_MOST * count(&kept) {
        kept.append(&mut strays);
    }
    let strays: Vec<Origin> = strays.iter().flat_map(|it| it.places.first().cloned()).collect();
    aside.retain(|entry| !roots.iter().any(|it| it.reaches(entry)));
    let place = |entry: &String| {
        repository
            .tree
            .file(entry)
            .map_or_else(|| repository.place_of(entry), |it| it.origin().clone())
    };
    let aside: Vec<Origin> = aside.into_iter().map(place).collect();
    let start = |members: Vec<&Candidate>| Start {
        entries: members.iter().map(|it| it.entry.clone()).collect(),
        strays: strays.clone(),
        aside: aside.clone(),
        ..Start::at(&members[0].entry, clues)
    };
    let mut starts: Vec<Start> = clusters(&kept).into_iter().map(start).collect();
    starts.sort_by(|a, b| a.name.cmp(&b.name));
    starts
}

/// The other files that declare an Application which the file `entry` does too.
pub(super) fn namesakes(entry: &str, clues: &Clues) -> Vec<String> {
    let twins =
        clues.units.iter().filter(|it| clues.units_in(entry).any(|own| own.id() == it.id()));
    twins.filter_map(|it| it.origin.file().map(String::from)).collect()
}

/// Roots that bring Applications of the same name are for different clusters. Any other root
/// belongs to the clusters that it lies nearest to.
fn clusters<'c>(roots: &[&'c Candidate]) -> Vec<Vec<&'c Candidate>> {
    let (rivals, common): (Vec<&Candidate>, Vec<&Candidate>) =
        roots.iter().partition(|it| roots.iter().any(|other| it.rivals(other)));
    let mut clusters: Vec<Vec<&Candidate>> = Vec::new();
    for &root in &rivals {
        let nearest_rival =
            rivals.iter().filter(|it| root.rivals(it)).map(|it| root.nearness(it)).max();
        let fits = |members: &&mut Vec<&Candidate>| {
            Some(root.nearness(members[0])) > nearest_rival
                && !members.iter().any(|it| root.rivals(it))
        };
        match clusters.iter_mut().find(fits) {
            Some(members) => members.push(root),
            None => clusters.push(vec![root]),
        }
    }
    for root in common {
        let nearest = clusters.iter().map(|members| root.nearness(members[0])).max();
        let near = clusters.iter_mut().filter(|it| Some(root.nearness(it[0])) == nearest);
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
        let real = || units.iter().filter(|it| !it.assumed);
        let children = || real().filter(|it| !it.is_a_root(&units));
        let written = real().flat_map(|it| &it.tasks).filter_map(|it| it.object.origin.file());
        Self {
            entry: start.entries[0].clone(),
            places: units.iter().map(|it| it.object.place().clone()).collect(),
            ids: real().map(|it| it.object.group_kind().named("", it.object.name())).collect(),
            has_children: children().next().is_some()
                || real().count() > 1
                || is_malformed(&repository.tree, &start.entries[0]),
            folders: real().flat_map(|it| it.folders.clone()).collect(),
            applied: written.map(String::from).collect(),
        }
    }

    fn encloses(&self, entry: &str) -> bool {
        self.folders.iter().any(|it| path::below(it, entry).is_some())
    }

    fn reaches(&self, entry: &str) -> bool {
        self.encloses(entry) || self.applied.contains(entry)
    }

    fn covers(&self, other: &Self) -> bool {
        self.applied.contains(&other.entry)
            || self.folders.contains(&other.entry)
            || (self.encloses(&other.entry) && other.ids.is_subset(&self.ids))
    }

    fn rivals(&self, other: &Self) -> bool {
        self.entry != other.entry && !self.ids.is_disjoint(&other.ids)
    }

    fn nearness(&self, other: &Self) -> usize {
        self.entry.split('/').zip(other.entry.split('/')).take_while(|(a, b)| a == b).count()
    }
}
