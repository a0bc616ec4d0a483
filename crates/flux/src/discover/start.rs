//! The roots of one cluster, and how well they are attested.

use std::collections::BTreeSet;

use groundup_manifest::Object;

use super::search::common_folder;
use crate::root::Root;

/// What one cluster may start from.
#[derive(Clone)]
pub(super) struct Start {
    /// The cluster's name in reports.
    pub name: String,
    /// The roots that apply folders of this repository. There is at least one.
    pub roots: Vec<Root>,
    /// The sources that are created with them, and the Kustomizations of other repositories.
    pub given: Vec<Object>,
    /// The file that declares the roots, if one does.
    pub file: Option<String>,
    pub trust: Trust,
}

/// How well a start is attested, from the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    /// The layout suggests it.
    Guessed,
    /// A README or a CI job names it, or its path is one of several that fit.
    Mentioned,
    /// Something creates it, though perhaps only as a part of another cluster.
    Stated,
    /// It says itself that it is a cluster's root.
    Declared,
}

impl Start {
    pub(super) fn new(root: Root, file: Option<&str>, trust: Trust) -> Self {
        let (name, file) = (folder_name(&root.entry), file.map(String::from));
        Self { name, roots: vec![root], given: Vec::new(), file, trust }
    }

    /// The folder that the first root applies.
    pub(super) fn entry(&self) -> &str {
        &self.roots[0].entry
    }

    pub(super) fn entries(&self) -> BTreeSet<&str> {
        self.roots.iter().map(|root| root.entry.as_str()).collect()
    }

    /// The same start, trusted no more than `trust`.
    pub(super) fn at_most(self, trust: Trust) -> Self {
        Self { trust: self.trust.min(trust), ..self }
    }
}

/// Sorts the best attested first, and keeps one of those that apply the same folders.
pub(super) fn rank(starts: &mut Vec<Start>) {
    starts.sort_by_key(|start| std::cmp::Reverse((start.trust, start.roots.len())));
    let mut seen = BTreeSet::new();
    starts
        .retain(|start| seen.insert(Vec::from_iter(start.entries().into_iter().map(String::from))));
}

/// Names each start of several roots, and puts first a root that tells it from the others.
///
/// The name is that of the folder whose kustomization holds the roots, or else of the one that holds
/// what only this start applies, or else of the file that declares it.
pub(super) fn name(starts: &mut [Start]) {
    for index in 0..starts.len() {
        if starts[index].roots.len() == 1 {
            continue;
        }
        let mut own = starts[index].roots.clone();
        own.retain(|root| {
            starts.iter().filter(|it| it.entries().contains(&*root.entry)).count() == 1
        });
        let start = &starts[index];
        let names = [
            start.roots[0].applied_with.as_deref(),
            Some(common_folder(own.iter().map(|root| root.entry.as_str()))),
            start.file.as_deref(),
        ];
        let is_free = |name: &&str| {
            let mut named = starts.iter().enumerate().filter(|(_, other)| other.name == *name);
            !name.is_empty() && named.all(|(other, _)| other == index)
        };
        let name = names.into_iter().flatten().find(is_free).map(String::from);
        let name = name.unwrap_or_else(|| Vec::from_iter(start.entries()).join("+"));
        let start = &mut starts[index];
        start.name = name;
        start.roots.sort_by_key(|root| own.iter().all(|other| other.entry != root.entry));
    }
}

pub(super) fn folder_name(folder: &str) -> String {
    if folder.is_empty() { ".".into() } else { folder.into() }
}
