//! Reading a folder as a reader does.

use groundup_kustomize::{Build, Kustomize, kustomization_file};
use groundup_manifest::{Object, Tree, path};
use groundup_repo::layout::is_a_manifest;

/// How a reader comes from a folder to its objects.
pub enum Method {
    /// By its kustomization, or else file by file.
    Plain,
    /// It makes a unit of each folder, whatever is in it.
    Generator,
    /// In its engine's own way.
    Engine(Box<Builder>),
}

type Builder = dyn Fn(&Tree, &Kustomize, &str) -> Build + Send + Sync;

impl Method {
    /// The objects that it reads at `folder`.
    pub fn read(&self, tree: &Tree, kustomize: &Kustomize, folder: &str) -> Build {
        match self {
            Self::Engine(build) => build(tree, kustomize, folder),
            _ if kustomization_file(tree, folder).is_some() => kustomize.build(folder),
            _ => read_files(tree, folder, |_| true),
        }
    }
}

/// The objects of the file `place`, or of the files below it that are `wanted`.
pub fn read_files(tree: &Tree, place: &str, wanted: impl Fn(&str) -> bool) -> Build {
    let below = tree
        .below(place)
        .filter(|(name, _)| is_a_manifest(name) && path::below(place, name).is_some_and(&wanted));
    let files = below.map(|(_, file)| file).chain(tree.file(place));
    let mut build = Build::default();
    for document in files.flat_map(|file| file.documents().unwrap_or_default()) {
        // A kustomization has no name, and an engine may try to apply it all the same.
        let is_an_object = !document["kind"].is_null();
        let objects = groundup_kustomize::objects(std::slice::from_ref(document)).into_iter();
        build.objects.extend(objects.filter_map(|object| {
            object.ok().or_else(|| is_an_object.then(|| Object(document.clone())))
        }));
    }
    build
}
