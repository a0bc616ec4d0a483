//! Which `repoURL` is this repository: the checkout's own remote, or one whose paths are here.

use std::collections::{BTreeMap, BTreeSet};

use groundup_catalogue::symbol;
use groundup_manifest::{Tree, path};
use groundup_model::Doubt;
use groundup_repo::git_url::normalized;
use groundup_repo::{Bases, ClusterSources, Repository};

use super::fitting::{fitting_file, fitting_folder};
use crate::scan::WrittenUnit;
use crate::spec::{Repo, SetSpec, UnitSpec};

const USUAL_REVISIONS: [&str; 4] = ["", "HEAD", "main", "master"];

#[derive(Default)]
pub(super) struct Addresses {
    /// The URLs of this repository, each with whether that is certain.
    own: BTreeMap<String, bool>,
    /// The remotes of the checkout that some Application reads. A branch of any other is a fork's.
    remotes: BTreeSet<String>,
    /// The revisions that the first Applications track. The checkout is taken to be at one of them.
    revisions: BTreeSet<String>,
}

impl Addresses {
    pub(super) fn new(repository: &Repository, declared: &[WrittenUnit]) -> Self {
        let own =
            repository.git_remotes().iter().map(|remote| (normalized(&remote.url), true)).collect();
        let mut addresses = Self { own, ..Self::default() };
        let read = declared.iter().flat_map(|unit| references(&unit.spec));
        let read = read.map(|(repo, _)| normalized(repo.url.text()));
        addresses.remotes = read.filter(|url| addresses.own.contains_key(url)).collect();
        addresses
            .adopt(&repository.tree, &declared.iter().map(|unit| &unit.spec).collect::<Vec<_>>());
        addresses
    }

    /// Takes in what `units`, which are about to be read, show.
    pub(super) fn learn(&mut self, tree: &Tree, units: &[&UnitSpec]) {
        self.adopt(tree, units);
        let references = || units.iter().flat_map(|unit| references(unit));
        if self.own.is_empty() {
            // The top of a repository looks like that of any other.
            let at_the_top = references()
                .find(|(_, at)| path::join("", at).is_some_and(|folder| folder.is_empty()));
            self.own.extend(at_the_top.map(|(repo, _)| (normalized(repo.url.text()), false)));
        }
        // An unknown address may be ours, if two paths that start with an unknown value fit here.
        let mut fitting: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for (repo, written) in references().filter(|(repo, _)| symbol::is_in(repo.url.text())) {
            let place = fitting_folder(tree, written).or_else(|| fitting_file(tree, written));
            fitting.entry(normalized(repo.url.text())).or_default().extend(place);
        }
        for (url, _) in fitting.into_iter().filter(|(_, places)| places.len() > 1) {
            self.own.entry(url).or_insert(false);
        }
        if self.revisions.is_empty() {
            let own = references().filter(|(repo, _)| self.is_own(repo.url.text()));
            let revision = |repo: &Repo| {
                if self.is_a_fork(repo) { "HEAD".into() } else { repo.revision.clone() }
            };
            self.revisions = own.map(|(repo, _)| revision(repo)).collect();
        }
    }

    fn is_a_fork(&self, repo: &Repo) -> bool {
        let url = normalized(repo.url.text());
        let host = |url: &str| url.split('/').next().map(String::from);
        !self.remotes.contains(&url) && self.remotes.iter().any(|own| host(own) == host(&url))
    }

    pub(super) fn is_own(&self, url: &str) -> bool {
        self.own.contains_key(&normalized(url))
    }

    /// How kustomizations find their remote bases, on a cluster with this table of `sources`.
    pub(super) fn bases(&self, sources: &ClusterSources) -> Bases {
        let certain = self.own.iter().filter(|(_, is_certain)| **is_certain);
        let usual = USUAL_REVISIONS.map(String::from);
        Bases {
            urls: certain.map(|(url, _)| url.clone()).collect(),
            top: String::new(),
            revisions: self.revisions.iter().cloned().chain(usual).collect(),
            sources: sources.clone(),
        }
    }

    pub(super) fn shares_an_owner(&self, url: &str) -> bool {
        let url = normalized(url);
        self.own
            .keys()
            .any(|own| is_an_address(own) && path::below(path::parent(own), &url).is_some())
    }

    /// Why the checkout may not be what is read from `repo`, though its address is ours.
    pub(super) fn doubt(&self, repo: &Repo) -> Option<Doubt> {
        let revision = repo.revision.as_str();
        if !USUAL_REVISIONS.contains(&revision) && !self.revisions.contains(revision) {
            return Some(Doubt::OtherRevision(revision.into()));
        }
        let sure = self.own.get(&normalized(repo.url.text())) == Some(&true);
        (!sure).then_some(Doubt::OtherRepository)
    }

    fn adopt(&mut self, tree: &Tree, units: &[&UnitSpec]) {
        let mut paths: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (repo, written) in units.iter().flat_map(|unit| references(unit)) {
            let fixed = written
                .split_once(['{', '*', '$'])
                .map_or(written, |(prefix, _)| path::parent(prefix));
            let fixed = path::join("", fixed).filter(|folder| !folder.is_empty());
            paths.entry(normalized(repo.url.text())).or_default().extend(fixed);
        }
        let is_here = |place: &&String| tree.is_folder(place) || tree.file(place).is_some();
        let mut tallies: Vec<_> = paths
            .iter()
            .map(|(url, all)| (url, all.iter().filter(is_here).collect::<Vec<_>>(), all.len()))
            .collect();
        tallies.sort_by_key(|(_, hits, _)| std::cmp::Reverse(hits.len()));
        for (url, hits, total) in tallies.into_iter().filter(|(_, hits, _)| !hits.is_empty()) {
            let mostly = hits.len() * 2 >= total;
            let is_a_placeholder = !is_an_address(url);
            let is_a_mirror =
                self.own.keys().any(|own| path::file_name(own) == path::file_name(url));
            // Third parties have a `deploy` or a `manifests` too.
            let is_distinctive =
                hits.len() > 1 || (hits[0].contains('/') && self.shares_an_owner(url));
            let first = !self.own.keys().any(|own| is_an_address(own));
            if first || is_a_placeholder || is_a_mirror || (mostly && is_distinctive) {
                let sure =
                    mostly && (first || is_a_placeholder || is_a_mirror || hits.len() == total);
                self.own.entry(url.clone()).or_insert(sure);
            }
        }
    }
}

fn is_an_address(url: &str) -> bool {
    url.contains('/') && !url.contains(['{', '$', '<'])
}

/// Each path that a source or a Git generator of `unit` reads, with its repository, unless that is local.
fn references(unit: &UnitSpec) -> Vec<(&Repo, &str)> {
    let application = unit.own_or_template();
    let sources = application.sources();
    let folders = sources.iter().filter_map(|source| Some((source, source.path.non_empty()?)));
    let value_files = sources.iter().flat_map(|source| &source.helm.value_files);
    let value_files = value_files.filter_map(|file| application.resolve_ref(file.text()));
    let mut found: Vec<_> =
        folders.chain(value_files).map(|(source, path)| (&source.repo, path)).collect();
    for git in unit.set.iter().flat_map(SetSpec::git_generators) {
        found.extend(git.patterns().map(|pattern| (&git.repo, pattern.path.text())));
    }
    found.retain(|(repo, _)| repo.local().is_none());
    found
}
