//! Kustomizations that apply their own folders, and so were first applied by hand.

use groundup_catalogue::defaulted;
use groundup_manifest::{Object, path};

use super::declared::SYNC_FILE;
use super::guesses;
use super::locate::pushed_folders;
use super::search::{Search, holds};
use super::start::{Start, Trust};
use crate::kinds::KUSTOMIZE;
use crate::root::{Root, RootKind};
use crate::spec::{Dependency, path_of, url_of};

/// The starts of those `roots` that stand alone, beside the `declared` ones.
pub(super) fn starts(search: &Search, roots: &[Root], declared: &[Start]) -> Vec<Start> {
    let stands_alone = |root: &&Root| {
        let mut others = declared.iter().map(|start| &start.roots[0]);
        !others.any(|other| other.encloses(root) || root.encloses(other))
            && !roots.iter().any(|outer| outer.encloses(root))
            && !is_applied_by_another(search, root)
    };
    let mut starts = Vec::new();
    for root in roots.iter().filter(stands_alone) {
        let (file, has_a_source) =
            (root.kustomization.place().file(), !url_of(&root.source).is_empty());
        if waits_for_a_sibling(search, root) {
            // With no source of its own, it is an addition to a declared cluster.
            if has_a_source || declared.is_empty() {
                starts.extend(file.into_iter().flat_map(|file| guesses::of_file(search, file)));
            }
            continue;
        }
        let trust = match has_a_source {
            true => Trust::Declared,
            false if search.kustomizations_in(&root.entry).nth(1).is_some() => Trust::Stated,
            false if is_an_addition(root, declared) => continue,
            false => Trust::Guessed,
        };
        starts.push(Start::new(root.clone(), file, trust));
    }
    starts
}

/// Whether `root` reads the source of a `declared` cluster, and is not named like that cluster's root.
fn is_an_addition(root: &Root, declared: &[Start]) -> bool {
    declared.iter().map(|start| &start.roots[0]).any(|other| {
        other.source.id() == root.source.id() && other.kustomization.id() != root.kustomization.id()
    })
}

/// Whether `root` depends on a Kustomization of the repository that does not come with it.
fn waits_for_a_sibling(search: &Search, root: &Root) -> bool {
    let awaited = Dependency::kinds_and_names(&root.kustomization);
    let mut siblings = awaited
        .into_iter()
        .map(|(_, name)| name)
        .filter(|name| search.kustomizations().any(|(_, other)| other.name() == *name));
    siblings.any(|name| {
        let folders = root.applied_with.iter().chain([&root.entry]);
        let mut brought = folders.flat_map(|folder| search.build(folder));
        !brought.any(|object| object.is(KUSTOMIZE, "Kustomization") && object.name() == name)
    })
}

/// The Kustomizations, outside any gotk-sync.yaml, that apply their own files.
pub(super) fn roots(search: &Search) -> Vec<Root> {
    let others = search.kustomizations().filter(|(file, _)| path::file_name(file) != SYNC_FILE);
    others.filter_map(|(file, object)| self_applying(search, file, object)).collect()
}

fn self_applying(search: &Search, file: &str, object: &Object) -> Option<Root> {
    let written = Root::among(object, &[], RootKind::ByHand)?;
    let source_in = |folder: &str| {
        let near = search.documents.iter().filter(|(other, _)| holds(folder, other));
        let mut sources = near.map(|(_, it)| it).filter(|it| it.name() == written.source.name());
        let source = sources.find(|it| it.kind() == written.source.kind())?;
        Some(defaulted(source.clone(), written.kustomization.namespace()))
            .filter(|source| source.id() == written.source.id())
    };
    let applies_itself = |root: &Root| {
        path::below(&root.entry, file).is_some_and(|relative| relative.matches('/').count() <= 1)
    };
    // A path such as `./` holds every file, and may as well be one of another repository.
    let in_git = search.prefix_for(file, &written.entry).filter(|_| !written.entry.is_empty());
    let artifact =
        (written.source.kind() == "OCIRepository").then(|| source_in(path::parent(file)));
    let pushed = artifact.flatten().map(|source| pushed_folders(search, &source));
    let given = search.given_top(&written.source, file);
    let prefixes = given.iter().chain(pushed.iter().flatten()).map(String::as_str).chain(in_git);
    let mut root = prefixes.map(|prefix| written.clone().within(prefix)).find(applies_itself)?;
    root.source = source_in(&root.entry).unwrap_or(root.source);
    root.applied_with = Some(path::parent(file)).filter(|it| *it != root.entry).map(String::from);
    Some(root)
}

/// An application's Kustomization may lie in its own folder, and be listed by a parent all the
/// same.
fn is_applied_by_another(search: &Search, root: &Root) -> bool {
    let others = search.kustomizations().filter(|(file, _)| !holds(&root.entry, file));
    let mut folders =
        others.filter_map(|(_, other)| path::join(&root.prefix, path_of(other).text()));
    folders.any(|folder| folder != root.prefix && holds(&folder, &root.entry))
}
