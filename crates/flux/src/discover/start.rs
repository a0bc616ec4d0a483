//! The roots of one cluster, and how well they are attested.

use std::collections::{BTreeMap, BTreeSet};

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
    /// The program that is known to create the roots, if one is.
    pub program: Option<String>,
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
        Self { name, roots: vec![root], given: Vec::new(), file, program: None, trust }
    }

    /// The folder that the first root applies.
    pub(super) fn entry(&self) -> &str {
        &self.roots[0].entry
    }

    pub(super) fn entries(&self) -> BTreeSet<&str> {
        self.roots.iter().map(|root| root.entry.as_str()).collect()
    }

    /// Whether two programs apply the same folders in different ways, and so start two clusters.
    pub(super) fn is_a_variant_of(&self, other: &Self) -> bool {
        let settings = |start: &Self| -> BTreeSet<String> {
            let specs = start.roots.iter().map(|root| &root.kustomization["spec"]);
            let keys = ["postBuild", "targetNamespace", "patches", "components"];
            specs.map(|spec| keys.map(|key| spec[key].to_json().to_string()).concat()).collect()
        };
        [self, other].iter().all(|start| start.program.is_some() && start.trust >= Trust::Stated)
            && self.program != other.program
            && self.entries() == other.entries()
            && settings(self) != settings(other)
    }

    /// The same start, trusted no more than `trust`.
    pub(super) fn at_most(self, trust: Trust) -> Self {
        Self { trust: self.trust.min(trust), ..self }
    }
}

/// Sorts the best attested first, and keeps one of those that apply the same folders alike.
pub(super) fn rank(starts: &mut Vec<Start>) {
    starts.sort_by_key(|start| std::cmp::Reverse((start.trust, start.roots.len())));
    let mut seen = BTreeMap::<Vec<String>, Vec<Start>>::new();
    starts.retain(|start| {
        let alike =
            seen.entry(start.entries().into_iter().map(String::from).collect()).or_default();
        let is_new = alike.iter().all(|known| known.is_a_variant_of(start));
        alike.extend(is_new.then(|| start.clone()));
        is_new
    });
}

/// Names each start of several roots, and puts first a root that tells it from the others.
///
/// The name is that of the folder whose kustomization holds the roots, or else of the one that holds
/// what only this start applies, or else of the file that declares it. Variants are named after their programs.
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
    for index in 0..starts.len() {
        let has_variants = starts.iter().any(|other| other.is_a_variant_of(&starts[index]));
        if let Some(program) = starts[index].program.clone().filter(|_| has_variants) {
            starts[index].name = program;
        }
    }
}

pub(super) fn folder_name(folder: &str) -> String {
    if folder.is_empty() { ".".into() } else { folder.into() }
}
