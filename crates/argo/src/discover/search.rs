//! The search for roots: what could be one, and what is left once each has been tested.

use std::collections::BTreeSet;
use std::sync::Arc;

use groundup_kustomize::kustomization_file;
use groundup_manifest::path;

use groundup_repo::Repository;
use groundup_repo::layout::{is_aside_among, is_for_no_cluster};
use rayon::prelude::*;

use super::candidate::Candidate;
use super::flaws::Flaw;
use super::holders::Holders;
use super::omissions::{is_among_templates, is_left_out};
use super::{clusters, environments, names, strays};
use crate::bootstraps::{Bootstrap, Weight, may_name};
use crate::scan::{Scan, is_chart};
use crate::start::{Root, Start};

/// How many kustomizations deep a guess that fails is taken apart.
const MAX_DESCENT: usize = 3;

pub(super) struct Search<'r> {
    pub repository: &'r Repository,
    pub scan: &'r Arc<Scan>,
    pub holders: Holders,
}

/// The clusters of a repository, as far as its files tell.
#[derive(Default)]
pub(super) struct Found {
    pub starts: Vec<Start>,
    pub rejected: Vec<Rejected>,
}

/// A candidate that is no root.
#[derive(Clone, Debug)]
pub(crate) struct Rejected {
    pub entry: String,
    pub flaw: Flaw,
}

impl<'r> Search<'r> {
    pub(super) fn new(repository: &'r Repository, scan: &'r Arc<Scan>) -> Self {
        Self { repository, scan, holders: Holders::find(&repository.tree, scan) }
    }

    pub(super) fn run(&self) -> Found {
        let (places, aside) = self.places();
        let (mut candidates, mut flawed) = uppermost(self.candidates(&places));
        let omission = |candidate: &Candidate| match candidate {
            it if is_left_out(it, &candidates, &self.holders) => Some(Flaw::LeftOut),
            it if is_among_templates(it, &candidates, &flawed) => Some(Flaw::AmongTemplates),
            _ => None,
        };
        let omissions: Vec<_> = candidates.iter().map(omission).collect();
        candidates.iter_mut().zip(omissions).for_each(|(candidate, flaw)| candidate.flaw = flaw);
        flawed.retain(|it| !is_left_out(it, &candidates, &self.holders));
        flawed.extend(candidates.extract_if(.., |candidate| candidate.flaw.is_some()));

        let (mut roots, mut unreached) = strays::split(&candidates, &self.holders);
        roots.sort_by_key(|root| std::cmp::Reverse(root.ids.len()));
        let may_be_in_use =
            |it: &&Candidate| matches!(it.flaw, Some(Flaw::Unread(_) | Flaw::Blank(_)));
        unreached.extend(flawed.iter().filter(may_be_in_use));
        let rejected = flawed.iter().filter_map(|candidate| {
            let entry =
                candidate.root.values().last().map_or(candidate.root.entry(), |it| it).into();
            Some(Rejected { entry, flaw: candidate.flaw.clone()? })
        });
        let aside =
            aside.into_iter().map(|it| Rejected { entry: it.into(), flaw: Flaw::ForNoCluster });
        Found { starts: self.starts(&roots, &unreached), rejected: rejected.chain(aside).collect() }
    }

    /// The bootstrap that applies or installs `place`, or applies the plain folder that holds it.
    pub(super) fn declarer(&self, place: &str) -> Option<&Bootstrap> {
        let (tree, folder) = (&self.repository.tree, path::parent(place));
        let is_loose = tree.file(place).is_some() && kustomization_file(tree, folder).is_none();
        let names_it =
            |written: &str| may_name(written, place) || (is_loose && may_name(written, folder));
        self.scan.bootstraps.iter().find(|bootstrap| {
            bootstrap.applied.iter().any(|(written, _)| names_it(written))
                || bootstrap.releases_of(place).next().is_some()
        })
    }

    /// The outermost holders that may be in use, and those that lie in folders for no cluster.
    fn places(&self) -> (Vec<&String>, Vec<&String>) {
        let all = &self.holders.outermost;
        let is_in_use = |place: &&String| !is_aside_among(place, all.iter().map(String::as_str));
        match all.iter().partition::<Vec<_>, _>(is_in_use) {
            // A hidden folder may be all that there is.
            (in_use, aside) if in_use.is_empty() => {
                aside.into_iter().partition(|it| !is_for_no_cluster(it))
            }
            both => both,
        }
    }

    fn candidates(&self, places: &[&String]) -> Vec<Candidate> {
        let declares = |bootstrap: &&Bootstrap| {
            let is_a_fixture =
                is_for_no_cluster(&bootstrap.name) && !bootstrap.name.ends_with(".md");
            !is_a_fixture && self.scan.declares_roots(bootstrap)
        };
        let bootstraps: Vec<_> = self.scan.bootstraps.iter().filter(declares).collect();
        let study = |it: &&Bootstrap| Candidate::new(self, Root::Bootstrap(it.name.clone()));
        let mut all: Vec<Candidate> = bootstraps.par_iter().map(study).collect();
        all.par_extend(
            places.par_iter().flat_map(|place| self.candidates_at(place, 0, &mut BTreeSet::new())),
        );
        all
    }

    /// A kustomization may be there only to build everything at once. Then its members are tried,
    /// unless they have been.
    fn candidates_at(
        &self,
        place: &str,
        depth: usize,
        tried: &mut BTreeSet<String>,
    ) -> Vec<Candidate> {
        let tree = &self.repository.tree;
        if !tried.insert(place.into()) {
            return Vec::new();
        }
        if is_chart(tree, place) && kustomization_file(tree, place).is_none() {
            return environments::candidates(self, place);
        }
        let whole = Candidate::new(self, Root::at(place));
        let is_synced_too =
            |listed: &&str| whole.folders.contains(*listed) && !self.holders.contains(listed);
        let applies_twice =
            whole.is_invented && self.holders.all_listed(place).iter().any(is_synced_too);
        let is_suspect = whole.declared.is_none() && (applies_twice || whole.has_own_faults);
        if !is_suspect || depth == MAX_DESCENT {
            return vec![whole];
        }
        let members = self.holders.members(place);
        let members: Vec<_> =
            members.flat_map(|member| self.candidates_at(member, depth + 1, tried)).collect();
        let are_rivals =
            members.iter().any(|one| members.iter().any(|other| one.conflicts_with(other)));
        if !members.is_empty() && (applies_twice || are_rivals) { members } else { vec![whole] }
    }

    fn starts(&self, roots: &[&Candidate], unreached: &[&Candidate]) -> Vec<Start> {
        let clusters = clusters::group(roots);
        let (choosers, unreached): (Vec<&Candidate>, Vec<&Candidate>) =
            unreached.iter().partition(|it| roots.iter().any(|root| it.chooses(root)));
        let start = |(index, name): (usize, String)| {
            let own = &clusters[index].roots;
            let roots = own.iter().map(|it| it.root.clone()).collect();
            let above = choosers.iter().filter(|it| own.iter().any(|root| it.chooses(root)));
            let near =
                unreached.iter().filter(|it| clusters::nearest(&clusters, it).contains(&index));
            Start {
                name,
                unreached: near.map(|it| it.unreached()).collect(),
                unread_parents: above.map(|it| (it.path().into(), it.origin.clone())).collect(),
                ..Start::of(roots, self.scan)
            }
        };
        let mut starts: Vec<Start> = names::of(&clusters, &self.repository.config)
            .into_iter()
            .enumerate()
            .map(start)
            .collect();
        starts.sort_by(|a, b| a.name.cmp(&b.name));
        starts
    }
}

/// The sound candidates that no other covers, and the flawed ones that no sound one does.
fn uppermost(mut all: Vec<Candidate>) -> (Vec<Candidate>, Vec<Candidate>) {
    // Of two that cover each other the first stays. What provisions a cluster knows it best, and a
    // file has a better name than a script.
    all.sort_by_key(|candidate| {
        let rank = match (candidate.is_a_bootstrap(), candidate.declared) {
            (true, Some(Weight::Provisioning)) => 0,
            (false, Some(_)) => 1,
            (false, None) => 2,
            (true, _) => 3,
        };
        (std::cmp::Reverse(candidate.ids.len()), rank)
    });
    let (sound, mut flawed): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.flaw.is_none());
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in sound {
        if !kept.iter().any(|other| other.root == candidate.root || other.covers(&candidate)) {
            kept.retain(|other| !candidate.covers(other));
            kept.push(candidate);
        }
    }
    flawed.retain(|candidate| !kept.iter().any(|root| root.covers(candidate)));
    (kept, flawed)
}
