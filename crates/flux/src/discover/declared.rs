//! Roots that the repository declares.

use groundup_manifest::{Node, Object, Tree, path};
use groundup_needs::defaulted;
use groundup_repo::Repository;

use super::undeclared::root_of_folder;
use super::{Clue, prefix_for};
use crate::kinds::{KUSTOMIZE, OPERATOR, source_id};
use crate::root::{Root, RootKind, default_namespace};

/// The roots of clusters, and all the Kustomizations that apply themselves.
pub(super) fn roots(repository: &Repository, clues: &[Clue]) -> (Vec<Root>, Vec<Root>) {
    let tree = &repository.tree;
    let (mut roots, by_hand): (Vec<Root>, Vec<Root>) = clues
        .iter()
        .filter_map(|(file, object)| self_applying(tree, clues, file, object))
        .partition(|root| root.kind == RootKind::Bootstrap);
    roots.extend(clues.iter().filter_map(|(file, object)| {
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
        let has_a_source = root.source.at("spec.url").non_empty().is_some();
        (has_a_source || root.entry.contains("flux") || root.entry.contains("cluster"))
            && !roots.iter().any(|other| other.encloses(root) || root.encloses(other))
            && !by_hand.iter().any(|outer| outer.encloses(root))
            && !is_applied_by_another(clues, root)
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
fn self_applying(tree: &Tree, clues: &[Clue], file: &str, object: &Object) -> Option<Root> {
    if !object.is(KUSTOMIZE, "Kustomization") || object["spec"].get("sourceRef").is_none() {
        return None;
    }
    let bootstrapped = path::file_name(file) == "gotk-sync.yaml";
    let kind = if bootstrapped { RootKind::Bootstrap } else { RootKind::ByHand };
    let kustomization = defaulted(object.clone(), default_namespace(object));
    let wanted = source_id(&kustomization, kustomization.at("spec.sourceRef"));
    let prefix = prefix_for(tree, file, object.at("spec.path"))?;
    let root = Root::new(kustomization.clone(), None, prefix, kind.clone())?;
    // A path such as `./` or `./kubernetes` holds most files, and may as well be one of another
    // repository.
    let near_the_top =
        path::below(&root.entry, file).is_some_and(|it| it.matches('/').count() <= 1);
    if !bootstrapped && (root.entry == prefix || !near_the_top) {
        return None;
    }
    let near = clues
        .iter()
        .filter(|(other, _)| *other == file || path::below(&root.entry, other).is_some());
    let mut sources = near.map(|(_, it)| defaulted(it.clone(), kustomization.namespace()));
    Root::new(kustomization.clone(), sources.find(|source| source.id() == wanted), prefix, kind)
}

/// An application's Kustomization may lie in its own folder, and be listed by a parent all the
/// same.
fn is_applied_by_another(clues: &[Clue], root: &Root) -> bool {
    let others = clues.iter().filter(|(file, it)| {
        it.is(KUSTOMIZE, "Kustomization") && path::below(&root.entry, file).is_none()
    });
    let mut folders =
        others.filter_map(|(_, it)| path::join(&root.prefix, it.at("spec.path").text()));
    folders.any(|folder| folder != root.prefix && path::below(&folder, &root.entry).is_some())
}
