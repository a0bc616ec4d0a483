//! Which `repoURL` is this repository: the checkout's own remote, or one whose paths are here.

use std::collections::{BTreeMap, BTreeSet};

use groundup_manifest::{Node, Object, Tree, path};
use groundup_model::Doubt;
use groundup_repo::Repository;
use groundup_repo::git_url::normalized;

use crate::kinds::sources;

const USUAL_REVISIONS: [&str; 4] = ["", "HEAD", "main", "master"];

#[derive(Default)]
pub(super) struct Addresses {
    /// Each, with whether it is so beyond doubt.
    own: BTreeMap<String, bool>,
    /// What the first Applications follow, which the checkout is taken to be.
    revisions: BTreeSet<String>,
}

impl Addresses {
    pub(super) fn new(repository: &Repository, declared: &[Object]) -> Self {
        let own = repository.git_remotes().iter().map(|it| (normalized(&it.url), true)).collect();
        let mut addresses = Self { own, ..Self::default() };
        addresses.adopt(&repository.tree, &declared.iter().collect::<Vec<_>>());
        addresses
    }

    /// Takes in what `units`, which are about to be read, show.
    pub(super) fn learn(&mut self, tree: &Tree, units: &[&Object]) {
        self.adopt(tree, units);
        let references = || units.iter().flat_map(|unit| references(unit));
        if self.own.is_empty() {
            // The top of a repository looks like that of any other.
            let at_the_top =
                references().find(|(_, at)| path::join("", at).is_some_and(|it| it.is_empty()));
            self.own.extend(
                at_the_top.map(|(source, _)| (normalized(source["repoURL"].text()), false)),
            );
        }
        if self.revisions.is_empty() {
            let own = references().filter(|(source, _)| self.is_own(source["repoURL"].text()));
            self.revisions = own.map(|(source, _)| revision(source).into()).collect();
        }
    }

    pub(super) fn is_own(&self, url: &str) -> bool {
        self.own.contains_key(&normalized(url))
    }

    pub(super) fn shares_an_owner(&self, url: &str) -> bool {
        let url = normalized(url);
        self.own
            .keys()
            .any(|own| is_an_address(own) && path::below(path::parent(own), &url).is_some())
    }

    /// Why the checkout may not be what `source` reads, though its address is ours.
    pub(super) fn doubt(&self, source: &Node) -> Option<Doubt> {
        let revision = revision(source);
        if !USUAL_REVISIONS.contains(&revision) && !self.revisions.contains(revision) {
            return Some(Doubt::OtherRevision(revision.into()));
        }
        let sure = self.own.get(&normalized(source["repoURL"].text())) == Some(&true);
        (!sure).then_some(Doubt::OtherRepository)
    }

    fn adopt(&mut self, tree: &Tree, units: &[&Object]) {
        let mut paths: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (source, written) in units.iter().flat_map(|unit| references(unit)) {
            let fixed =
                written.split_once(['{', '*', '$']).map_or(written, |(it, _)| path::parent(it));
            let fixed = path::join("", fixed).filter(|it| !it.is_empty());
            paths.entry(normalized(source["repoURL"].text())).or_default().extend(fixed);
        }
        let is_here = |it: &&String| tree.is_folder(it) || tree.file(it).is_some();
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
            let telling = hits.len() > 1 || (hits[0].contains('/') && self.shares_an_owner(url));
            let first = !self.own.keys().any(|it| is_an_address(it));
            if first || is_a_placeholder || is_a_mirror || (mostly && telling) {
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

pub(super) fn revision(source: &Node) -> &str {
    source
        .get("targetRevision")
        .unwrap_or(&source["revision"])
        .text()
        .trim_start_matches("refs/heads/")
}

/// Each source or Git generator of `unit`, with each path that is read from it.
fn references(unit: &Object) -> Vec<(&Node, &str)> {
    let sources = sources(unit.at("spec.template").get("spec").unwrap_or(&unit["spec"]));
    let mut found: Vec<_> =
        sources.iter().filter_map(|it| Some((it, it["path"].non_empty()?))).collect();
    for file in sources.iter().flat_map(|it| it.at("helm.valueFiles").items()) {
        let named = file.text().strip_prefix('$').and_then(|it| it.split_once('/'));
        found.extend(named.and_then(|(name, rest)| {
            Some((sources.iter().find(|it| it["ref"].text() == name)?, rest))
        }));
    }
    let mut generators: Vec<&Node> = unit.at("spec.generators").items().iter().collect();
    while let Some(generator) = generators.pop() {
        generators
            .extend(["matrix", "merge"].iter().flat_map(|it| generator[it]["generators"].items()));
        let git = &generator["git"];
        let patterns = git["directories"].items().iter().chain(git["files"].items());
        found.extend(patterns.map(|it| (git, it["path"].text())));
    }
    found
}
