//! Roots that the repository declares.

use groundup_catalogue::defaulted;
use groundup_manifest::{Node, Object, Tree, path};
use groundup_repo::Repository;

use super::candidates::{Document, prefix_for};
use super::undeclared::root_of_folder;
use crate::kinds::{KUSTOMIZE, OPERATOR};
use crate::root::{Root, RootKind, default_namespace};
use crate::spec::{SourceRef, path_of, url_of};

/// The roots of clusters, and all the Kustomizations that apply themselves.
pub(super) fn roots(repository: &Repository, documents: &[Document]) -> (Vec<Root>, Vec<Root>) {
    let tree = &repository.tree;
    let (mut roots, by_hand): (Vec<Root>, Vec<Root>) = documents
        .iter()
        .filter_map(|(file, object)| self_applying(tree, documents, file, object))
        .partition(|root| root.kind == RootKind::Bootstrap);
    roots.extend(documents.iter().filter_map(|(file, object)| {
        let instance = instance_spec(object)?;
        let prefix = prefix_for(tree, file, instance["sync"].get("path")?)?;
        Root::of_instance(instance, default_namespace(object), prefix)
    }));
    // Until `flux bootstrap` has run, gotk-sync.yaml is a placeholder.
    let syncs = tree.files().filter(|(file, _)| path::file_name(file) == "gotk-sync.yaml");
    let placeholders = syncs.filter(|(_, file)| file.documents().is_ok_and(<[Node]>::is_empty));
    roots.extend(
        placeholders.map(|(file, _)| root_of_folder(repository, path::parent(path::parent(file)))),
    );

    let stands_alone = |root: &&Root| {
        let has_a_source = !url_of(&root.source).is_empty();
        (has_a_source || root.entry.contains("flux") || root.entry.contains("cluster"))
            && !roots.iter().any(|other| other.encloses(root) || root.encloses(other))
            && !by_hand.iter().any(|outer| outer.encloses(root))
            && !is_applied_by_another(documents, root)
    };
    let alone: Vec<Root> = by_hand.iter().filter(stands_alone).cloned().collect();
    roots.extend(alone);
    (roots, by_hand)
}

/// The `spec` of a FluxInstance that syncs, or the same in the values of its chart.
fn instance_spec(object: &Object) -> Option<&Node> {
    let spec = match object.kind() {
        "FluxInstance" if object.group() == OPERATOR => &object["spec"],
        "HelmRelease" => object.at("spec.values.instance"),
        "" => &object["instance"],
        _ => return None,
    };
    spec.at("sync.url").non_empty().map(|_| spec)
}

/// The root that `object` is, if it is a Kustomization that applies its own file.
fn self_applying(tree: &Tree, documents: &[Document], file: &str, object: &Object) -> Option<Root> {
    if !object.is(KUSTOMIZE, "Kustomization") || !SourceRef::of(object).is_set {
        return None;
    }
    let bootstrapped = path::file_name(file) == "gotk-sync.yaml";
    let kind = if bootstrapped { RootKind::Bootstrap } else { RootKind::ByHand };
    let kustomization = defaulted(object.clone(), default_namespace(object));
    let wanted = SourceRef::of(&kustomization).id;
    let prefix = prefix_for(tree, file, path_of(object))?;
    let root = Root::new(kustomization.clone(), None, prefix, kind.clone())?;
    // A path such as `./` or `./kubernetes` holds most files, and may as well be one of another
    // repository.
    let near_the_top =
        path::below(&root.entry, file).is_some_and(|relative| relative.matches('/').count() <= 1);
    if !bootstrapped && (root.entry == prefix || !near_the_top) {
        return None;
    }
    let near = documents
        .iter()
        .filter(|(other, _)| *other == file || path::below(&root.entry, other).is_some());
    let mut sources = near.map(|(_, source)| defaulted(source.clone(), kustomization.namespace()));
    Root::new(kustomization.clone(), sources.find(|source| source.id() == wanted), prefix, kind)
}

/// An application's Kustomization may lie in its own folder, and be listed by a parent all the
/// same.
fn is_applied_by_another(documents: &[Document], root: &Root) -> bool {
    let others = documents.iter().filter(|(file, other)| {
        other.is(KUSTOMIZE, "Kustomization") && path::below(&root.entry, file).is_none()
    });
    let mut folders =
        others.filter_map(|(_, other)| path::join(&root.prefix, path_of(other).text()));
    folders.any(|folder| folder != root.prefix && path::below(&folder, &root.entry).is_some())
}
