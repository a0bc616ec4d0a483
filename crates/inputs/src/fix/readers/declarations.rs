//! The objects of Flux and Argo CD, wherever the repository has them.

use groundup_kustomize::Kustomize;
use groundup_manifest::{Node, Object, Tree, path, split_api_version};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::super::world::World;
use super::surroundings::Surroundings;
use super::{folders, is_a_manifest};
use crate::flux::LoadedUnit;

const GROUPS: [&str; 2] = [".fluxcd.io", "argoproj.io"];

/// An object that may say what something reads, and the folder from which its paths are looked up.
pub(super) struct Declaration {
    pub object: Object,
    pub place: String,
    /// The loaded cluster that applies it, if one does.
    pub cluster: Option<usize>,
}

/// The objects of Flux and Argo CD: as the clusters apply them, as the `overlays` build them, and as
/// they are written.
pub(super) fn all(
    world: &World,
    surroundings: &Surroundings,
    tree: &Tree,
    overlays: &[&str],
) -> Vec<Declaration> {
    let mut all = Vec::new();
    for (index, (loaded, cluster)) in world.clusters.iter().enumerate() {
        let objects = loaded.units.iter().flat_map(LoadedUnit::objects);
        all.extend(objects.filter(|object| is_of_an_engine(object)).map(|object| Declaration {
            object: object.clone(),
            place: surroundings.place(&cluster.root.prefix),
            cluster: Some(index),
        }));
    }
    let stray = |object, place: &str| Declaration { object, place: place.into(), cluster: None };

    let kustomize = Kustomize::new(tree, &|_| None);
    all.par_extend(overlays.par_iter().flat_map_iter(|folder| {
        let objects = kustomize.build(folder).objects.into_iter().filter(|it| is_of_an_engine(it));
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
        if !file.text().is_ok_and(names_an_engine) {
            continue;
        }
        let is_aside =
            crate::argo::is_aside(path::below(&surroundings.place(""), name).unwrap_or(name));
        // In a folder such as `templates`, placeholders are there for someone to fill in by hand.
        let is_a_blank = |object: &Object| {
            is_aside && object["spec"].leaves().any(|leaf| folders::has_a_placeholder(leaf.text()))
        };
        // An object may lie within a List, a ResourceSet or a chart's values.
        let mut nodes: Vec<&Node> = file.documents().unwrap_or_default().iter().collect();
        while let Some(node) = nodes.pop() {
            let object = is_of_an_engine(node).then(|| Object(node.clone()));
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

pub(super) fn is_of_an_engine(node: &Node) -> bool {
    let group = split_api_version(node["apiVersion"].text()).0;
    node.get("kind").is_some() && GROUPS.iter().any(|ending| group.ends_with(ending))
}

/// A quick test, which spares most files a parse.
pub(super) fn names_an_engine(text: &str) -> bool {
    GROUPS.iter().any(|group| text.contains(group))
}

impl Declaration {
    pub(super) fn name(&self) -> String {
        format!("{} ({})", self.object.id(), self.object.place())
    }
}
