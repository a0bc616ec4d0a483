//! The objects of the engines, wherever the repository has them.

use groundup_engine::Analysis;
use groundup_engine::edit::{Applied, Moves};
use groundup_engine::readers::{Declaration, Surroundings, has_a_placeholder};
use groundup_kustomize::Kustomize;
use groundup_manifest::{Node, Object, Tree, path};
use groundup_repo::layout::{is_a_manifest, is_aside};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// The objects of the engines: as the clusters apply them, as the `overlays` build them, and as
/// they are written.
pub(super) fn all(
    analysis: &Analysis,
    surroundings: &Surroundings,
    tree: &Tree,
    overlays: &[&str],
) -> Vec<Declaration> {
    let (engines, mut all) = (analysis.engines, Vec::new());
    let clusters = analysis.clusters.moves().into_iter().flat_map(Moves::applied);
    for (index, Applied { prefix, objects }) in clusters.enumerate() {
        let objects = objects.into_iter();
        all.extend(objects.filter(|object| engines.own(object)).map(|object| Declaration {
            object: object.clone(),
            place: surroundings.place(prefix),
            cluster: Some(index),
        }));
    }
    let stray = |object, place: &str| Declaration { object, place: place.into(), cluster: None };

    let kustomize = Kustomize::new(tree, &|_| None);
    all.par_extend(overlays.par_iter().flat_map_iter(|folder| {
        let objects =
            kustomize.build(folder).objects.into_iter().filter(|object| engines.own(object));
        objects.map(move |object| stray(object, folder))
    }));

    // What is built is known better than from its file, which may be a patch or hold variables.
    let fields = all.iter().flat_map(|built| [&built.object["kind"], built.object.at("spec.path")]);
    let built: FxHashSet<_> =
        fields.map(|field| field.origin.clone()).filter(|origin| origin.file().is_some()).collect();
    let is_built = |object: &Object| {
        [&object["kind"], object.at("spec.path")].iter().any(|field| built.contains(&field.origin))
    };
    for (name, file) in tree.files().filter(|(name, _)| is_a_manifest(name)) {
        if !file.text().is_ok_and(|text| engines.may_declare(name, text)) {
            continue;
        }
        let is_set_aside = is_aside(path::below(&surroundings.place(""), name).unwrap_or(name));
        // In a folder such as `templates`, placeholders are there for someone to fill in by hand.
        let is_a_blank = |object: &Object| {
            is_set_aside && object["spec"].leaves().any(|leaf| has_a_placeholder(leaf.text()))
        };
        // An object may lie within a List, a template or a chart's values.
        let mut nodes: Vec<&Node> = file.documents().unwrap_or_default().iter().collect();
        while let Some(node) = nodes.pop() {
            let object = engines.own(node).then(|| Object(node.clone()));
            all.extend(
                object
                    .filter(|object| !is_built(object) && !is_a_blank(object))
                    .map(|object| stray(object, path::parent(name))),
            );
            nodes.extend(node.items().iter().chain(node.entries().map(|(_, value)| value)));
        }
    }
    all
}
