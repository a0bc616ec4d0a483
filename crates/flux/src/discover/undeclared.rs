//! Roots that no file declares directly: they appear only in a build, or are inferred from the
//! layout.

use std::collections::BTreeSet;

use groundup_kustomize::{Kustomize, kustomization_file};
use groundup_manifest::{Object, path};
use groundup_repo::Repository;
use rayon::prelude::*;

use super::candidates::{Document, prefix_for};
use crate::kinds::KUSTOMIZE;
use crate::kit;
use crate::root::{Root, RootKind};
use crate::spec::{SourceRef, path_of};

/// The clusters beside the `declared` ones: the folders under `clusters` whose build applies them.
/// If there are none of either, the roots that the layout suggests.
pub(super) fn roots(
    repository: &Repository,
    documents: &[Document],
    declared: &[Root],
) -> Vec<Root> {
    let tree = &repository.tree;
    let is_taken =
        |folder: &str| declared.iter().any(|root| path::below(&root.entry, folder).is_some());
    let folders: BTreeSet<&str> = tree.files().map(|(file, _)| path::parent(file)).collect();
    let candidates = folders.into_par_iter().filter(|folder| {
        (is_cluster(folder) || is_cluster(path::parent(folder)))
            && kustomization_file(tree, folder).is_some()
            && !is_taken(folder)
    });
    let built: Vec<Root> = candidates.map(|folder| root_of_folder(repository, folder)).collect();
    let (assumed, applying): (Vec<Root>, Vec<Root>) = built.into_iter().partition(Root::is_assumed);
    if declared.is_empty() && applying.is_empty() {
        by_place(repository, documents, &assumed)
    } else {
        applying
    }
}

fn is_cluster(folder: &str) -> bool {
    path::file_name(path::parent(folder)) == "clusters"
}

/// The folders under `clusters` that hold Kustomizations which no other applies, and the kits; or
/// else the topmost of any such folders.
fn by_place(repository: &Repository, documents: &[Document], assumed: &[Root]) -> Vec<Root> {
    let tree = &repository.tree;
    let local_path = |(file, object): &Document| {
        let wanted = Some(path_of(object))
            .filter(|wanted| !wanted.is_null() && object.is(KUSTOMIZE, "Kustomization"))?;
        let prefix = prefix_for(tree, file, wanted)?;
        path::join(prefix, wanted.text()).filter(|folder| folder != prefix)
    };
    let applied: BTreeSet<String> = documents.iter().filter_map(local_path).collect();
    let is_unapplied =
        |file: &str| !applied.iter().any(|folder| path::below(folder, file).is_some());
    let is_whole = |object: &Object| !object.namespace().is_empty() && SourceRef::of(object).is_set;
    let tops = documents.iter().filter(|document| {
        is_whole(&document.1) && local_path(document).is_some() && is_unapplied(document.0)
    });
    let tops: BTreeSet<&str> = tops
        .map(|(file, _)| {
            path::folders(file).find(|folder| is_cluster(folder)).unwrap_or(path::parent(file))
        })
        .collect();

    let mut entries: BTreeSet<&str> =
        tops.iter().copied().filter(|folder| is_cluster(folder)).collect();
    entries.extend(
        assumed
            .iter()
            .filter(|root| is_cluster(&root.entry) && !root.prefix.is_empty())
            .map(|root| root.entry.as_str()),
    );
    entries.extend(kit::folders(tree).into_iter().filter(|kit| is_unapplied(kit)));
    if entries.is_empty() {
        entries.extend(
            tops.iter().filter(|top| !path::folders(top).any(|above| tops.contains(above))),
        );
    }
    entries.into_iter().map(|entry| root_of_folder(repository, entry)).collect()
}

/// The root that applies `entry`: the one that its own build holds, or else an assumed one. The
/// paths of the Kustomizations in it show which folder is the top of the source.
pub(super) fn root_of_folder(repository: &Repository, entry: &str) -> Root {
    let (tree, origin) = (&repository.tree, repository.place_of(entry));
    if kit::is_kit(tree, entry) {
        return Root::assumed(entry, "", &origin, RootKind::Kit);
    }
    let bare = Root::assumed(entry, "", &origin, RootKind::Bare);
    let objects = Kustomize::new(tree, &|_| None).build_for_flux(&bare.kustomization).objects;
    let inside = format!("{entry}/");
    // The paths of a generated artifact say nothing of the repository.
    let direct = |object: &&Object| {
        object.is(KUSTOMIZE, "Kustomization") && !SourceRef::of(object).is_generated()
    };
    let located = objects.iter().filter(direct).filter_map(|kustomization| {
        let wanted = Some(path_of(kustomization)).filter(|wanted| {
            path::join("", wanted.text()).is_some_and(|folder| !folder.is_empty())
        })?;
        Some((kustomization, prefix_for(tree, &inside, wanted)?))
    });
    let located: Vec<(&Object, &str)> = located.collect();
    let own = located.iter().find_map(|(kustomization, prefix)| {
        let wanted = SourceRef::of(kustomization).id;
        let source = objects.iter().find(|object| object.id() == wanted).cloned();
        Root::new((*kustomization).clone(), source, prefix, RootKind::ByHand)
            .filter(|root| root.entry == entry)
    });
    let prefix = located.iter().map(|(_, prefix)| *prefix).min().unwrap_or_default();
    own.unwrap_or_else(|| Root::assumed(entry, prefix, &origin, RootKind::Bare))
}
