//! Starts that nothing declares, and the layout suggests.

use std::collections::BTreeSet;

use groundup_kustomize::kustomization_file;
use groundup_manifest::{Object, path};
use groundup_repo::layout::{is_aside, is_aside_among};
use rayon::prelude::*;

use super::declared::{SYNC_FILE, root_of_folder};
use super::fixtures::is_an_environment_among;
use super::locate::locate;
use super::search::{Document, Search, common_folder, holds, is_cluster_folder};
use super::start::{Start, Trust};
use crate::kinds::{HELM, KUSTOMIZE};
use crate::kit;
use crate::root::{Root, RootKind};
use crate::spec::Dependency;

/// The guesses beside the `known` starts, the likeliest first.
pub(super) fn starts(search: &Search, known: &[Start]) -> Vec<Start> {
    let applied = search.kustomizations().filter_map(|it| search.local_folder(it));
    let layout = Layout { search, known, applied: applied.collect() };
    let mut starts = layout.self_rooted();
    let mut folders = layout.cousins();
    folders.extend(layout.cluster_folders(&starts, &folders));

    let has_children = |start: &Start| {
        start.trust == Trust::Declared
            || start.roots.iter().any(|root| search.kustomizations_in(&root.entry).next().is_some())
    };
    if starts.is_empty() && !known.iter().filter(|it| it.trust > Trust::Guessed).any(has_children) {
        // One application's files may be numbered too.
        let kits = kit::folders_in(search.tree, "").into_iter();
        let kits = kits.filter(|kit| kit::slots_with_units(search.tree, kit) > 1);
        folders.extend(kits.filter(|kit| layout.is_free(kit) && !layout.is_applied(kit)));
        let tops = layout.tops(&folders);
        folders = tops.into_iter().chain(folders).collect();
    }
    if folders.is_empty() && known.is_empty() && search.kustomizations().next().is_none() {
        folders = layout.overlays_of_releases();
    }
    // A repository that stamps out clusters may hold nothing but their template.
    if folders.is_empty() && known.is_empty() && starts.is_empty() {
        folders = layout.templates();
    }
    starts.par_extend(folders.into_par_iter().map(|folder| guess(search, folder)));
    starts
}

/// What to try in place of `folder`, which builds into nonsense: the Kustomizations that lie directly
/// in it, a start for each file, and its subfolders.
pub(super) fn within(search: &Search, folder: &str) -> Vec<Start> {
    let (direct, deeper): (Vec<_>, Vec<_>) =
        search.kustomizations_in(folder).partition(|(file, _)| path::parent(file) == folder);
    if !direct.is_empty() && is_cluster_folder(folder) {
        return Vec::new();
    }
    let subfolders: BTreeSet<&str> = deeper
        .iter()
        .filter(|document| direct.is_empty() && search.local_folder(document).is_some())
        .filter_map(|(file, _)| path::folders(file).find(|it| it.len() > folder.len()))
        .collect();
    let subfolders =
        subfolders.iter().filter(|it| is_an_environment_among(it, subfolders.iter().copied()));
    let files = direct.chunk_by(|a, b| a.0 == b.0).flat_map(|same| of_file(search, same[0].0));
    files.chain(subfolders.map(|subfolder| guess(search, subfolder))).collect()
}

/// The start that the Kustomizations of `file` make, if someone applies it by hand.
pub(super) fn of_file(search: &Search, file: &str) -> Vec<Start> {
    let beside = search.documents.iter().filter(|it| path::parent(it.0) == path::parent(file));
    let (own, near): (Vec<_>, Vec<_>) = beside.partition(|it| it.0 == file);
    let sources: Vec<Object> = own.into_iter().chain(near).map(|it| it.1.clone()).collect();
    let declared = search.kustomizations_in(file);
    let roots: Vec<Root> =
        declared.filter_map(|it| Root::among(&it.1, &sources, RootKind::Program)).collect();
    let Some(first) = roots.first() else { return Vec::new() };
    let start = Start::new(first.clone(), Some(file), Trust::Guessed);
    locate(search, Start { roots, ..start })
}

fn guess(search: &Search, folder: &str) -> Start {
    let root = root_of_folder(search, folder);
    let trust = if root.is_assumed() { Trust::Guessed } else { Trust::Stated };
    Start::new(root, None, trust)
}

struct Layout<'s, 'a> {
    search: &'s Search<'a>,
    known: &'s [Start],
    /// The folders that Kustomizations name.
    applied: Vec<String>,
}

impl<'a> Layout<'_, 'a> {
    /// The folders of clusters, and those directly in them, whose builds apply them.
    fn self_rooted(&self) -> Vec<Start> {
        let folders = self.folders().into_par_iter().filter(|folder| {
            (is_cluster_folder(folder) || is_cluster_folder(path::parent(folder)))
                && kustomization_file(self.search.tree, folder).is_some()
                && !self.known.iter().any(|start| holds(start.entry(), folder))
        });
        let guesses = folders.map(|folder| guess(self.search, folder));
        guesses.filter(|start| start.trust > Trust::Guessed).collect()
    }

    /// The folders whose paths differ from a known entry in one name, and that hold a Kustomization of
    /// the same name as it does.
    fn cousins(&self) -> Vec<&'a str> {
        let mut cousins = BTreeSet::new();
        for entry in self.known.iter().map(Start::entry).filter(|entry| !entry.is_empty()) {
            let names: BTreeSet<&str> =
                self.search.kustomizations_in(entry).map(|(_, it)| it.name()).collect();
            let namesakes = self.search.kustomizations().filter(|it| names.contains(it.1.name()));
            cousins.extend(namesakes.filter_map(|(file, _)| {
                path::folders(file).find(|folder| are_cousins(folder, entry))
            }));
        }
        cousins.into_iter().filter(|folder| self.is_free(folder)).collect()
    }

    /// The starts in the folders under `clusters` that hold none of the `starts` and `guesses`.
    fn cluster_folders(&self, starts: &[Start], guesses: &[&str]) -> Vec<&'a str> {
        let taken = || starts.iter().map(Start::entry).chain(guesses.iter().copied());
        let free = self.folders().into_par_iter().filter(|folder| {
            is_cluster_folder(folder)
                && !taken().any(|it| holds(folder, it))
                && self.is_free(folder)
        });
        free.flat_map_iter(|folder| self.entries_in(folder)).collect()
    }

    /// The same in those that are named as if for no cluster, unless `clusters` itself is a fixture.
    fn templates(&self) -> Vec<&'a str> {
        let named = self.folders().into_iter().filter(|it| is_cluster_folder(it) && is_aside(it));
        named.filter(|it| !is_aside(path::parent(it))).flat_map(|it| self.entries_in(it)).collect()
    }

    /// The folder of a cluster, if it builds units, or else the kits in it.
    fn entries_in(&self, folder: &'a str) -> Vec<&'a str> {
        let search = self.search;
        if search.kustomizations_in(folder).next().is_none() {
            let kits = kit::folders_in(search.tree, folder);
            if !kits.is_empty() {
                return kits;
            }
        }
        // Releases alone make a cluster beside another, or where there is no Kustomization at all.
        let takes_releases = search.kustomizations().next().is_none()
            || self.known.iter().any(|it| path::parent(it.entry()) == path::parent(folder));
        let is_a_unit = |object: &Object| {
            object.is(KUSTOMIZE, "Kustomization") || (takes_releases && object.group() == HELM)
        };
        Vec::from_iter(search.build(folder).iter().any(is_a_unit).then_some(folder))
    }

    /// The topmost folders of Kustomizations that nothing applies. Beside other `guesses`, only those
    /// count that apply a part of one.
    fn tops(&self, guesses: &[&str]) -> Vec<&'a str> {
        let search = self.search;
        let is_guessed = |place: &str| guesses.iter().any(|guess| holds(guess, place));
        let unapplied = search.kustomizations().filter(|document| {
            let leads_on = |folder: String| guesses.is_empty() || is_guessed(&folder);
            search.local_folder(document).is_some_and(leads_on) && !self.is_applied(document.0)
        });
        let mut tops = BTreeSet::new();
        for (file, object) in unapplied {
            let outermost = search.overlays().outermost(file);
            if outermost.is_empty() && !object.namespace().is_empty() {
                tops.insert(path::parent(file));
            }
            tops.extend(outermost);
        }
        tops.retain(|top| !is_guessed(top) && !self.is_applied(top));
        let tops = self.free_among(&tops);
        let is_topmost = |top: &&str| !path::folders(top).any(|above| tops.contains(above));
        let tops: Vec<&str> = tops.iter().copied().filter(is_topmost).collect();
        let waits_for_another = |top: &&str| {
            let declares = |top, name| search.kustomizations_in(top).any(|it| it.1.name() == name);
            let awaited =
                search.kustomizations_in(top).flat_map(|it| Dependency::kinds_and_names(&it.1));
            let mut elsewhere = awaited.filter(|(_, name)| !declares(top, *name));
            elsewhere.any(|(_, name)| tops.iter().any(|other| declares(other, name)))
        };
        match tops.iter().any(waits_for_another) {
            true => vec![common_folder(tops)],
            false => tops,
        }
    }

    /// The outermost kustomizations of HelmReleases, if some take theirs from a base. Without any base,
    /// the repository can be read whole as plain manifests.
    fn overlays_of_releases(&self) -> Vec<&'a str> {
        let releases = self.search.documents.iter().filter(|it| it.1.is(HELM, "HelmRelease"));
        let listers = releases.flat_map(|(file, _)| {
            self.search.overlays().outermost(file).into_iter().map(move |folder| (*file, folder))
        });
        let listers: Vec<_> = listers.collect();
        let free = self.free_among(&listers.iter().map(|(_, folder)| *folder).collect());
        let has_a_base = listers.iter().any(|(file, it)| free.contains(it) && !holds(it, file));
        free.into_iter().filter(|_| has_a_base).collect()
    }

    /// Those of the guessed `folders` that are free.
    fn free_among(&self, folders: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let is_free = |folder: &&str| {
            self.is_free(folder)
                || (is_an_environment_among(folder, folders.iter().copied())
                    && self.is_unclaimed(folder))
        };
        folders.iter().copied().filter(is_free).collect()
    }

    /// Whether `folder` may be a cluster of its own.
    fn is_free(&self, folder: &str) -> bool {
        !is_aside_among(folder, self.known.iter().map(Start::entry)) && self.is_unclaimed(folder)
    }

    /// Whether `folder` is no part of a cluster and holds none, it is not switched off, and no
    /// gotk-sync.yaml in it says that Flux starts elsewhere.
    fn is_unclaimed(&self, folder: &str) -> bool {
        let overlaps = |start: &Start| {
            let is_sure = start.trust >= Trust::Stated;
            start.entries().iter().any(|it| holds(it, folder) || (is_sure && holds(folder, it)))
        };
        let has_a_root = |(file, _): &Document| {
            path::file_name(file) == SYNC_FILE && path::parent(path::parent(file)) == folder
        };
        !self.known.iter().any(overlaps)
            && !self.applied.iter().any(|above| above != folder && holds(above, folder))
            && !self.search.kustomizations().any(has_a_root)
            && !self.search.overlays().is_commented_out(folder)
    }

    fn is_applied(&self, place: &str) -> bool {
        self.applied.iter().any(|folder| holds(folder, place))
    }

    fn folders(&self) -> BTreeSet<&'a str> {
        self.search.tree.files().flat_map(|(file, _)| path::folders(file)).collect()
    }
}

/// Whether the two paths differ in just one name.
fn are_cousins(a: &str, b: &str) -> bool {
    let (a, b) = (a.split('/'), b.split('/'));
    a.clone().count() == b.clone().count() && a.zip(b).filter(|(a, b)| a != b).count() == 1
}
