//! Reading a folder as a reader does, and comparing two readings.

use globset::GlobBuilder;
use groundup_kustomize::{Build, Kustomize, kustomization_file};
use groundup_manifest::{Node, Object, ObjectId, Tree, path};
use rustc_hash::FxHashMap;

use super::super::handover::is_same;
use super::super::nodes::text;
use super::{Effect, is_a_manifest};
use crate::flux::KUSTOMIZE;

/// How a reader comes from a folder to its objects.
#[derive(Clone)]
pub(super) enum Method {
    /// As this Flux Kustomization builds it, on this loaded cluster or an unknown one.
    Flux(Object, Option<usize>),
    /// As Argo CD reads this source.
    Argo(Node),
    /// By its kustomization, or else file by file.
    Plain,
    /// It makes an Application of each folder, whatever is in it.
    Generator,
}

impl Method {
    pub(super) fn read(&self, tree: &Tree, kustomize: &Kustomize, folder: &str) -> Build {
        let has_a_kustomization = kustomization_file(tree, folder).is_some();
        match self {
            Self::Flux(unit, _) => {
                let mut unit = unit.clone();
                unit.set(&["spec", "path"], text(folder));
                kustomize.build_for_flux(&unit)
            }
            Self::Argo(source) => {
                let settings = &source["directory"];
                let recurses = settings["recurse"].is_true();
                let [include, exclude] = ["include", "exclude"].map(|key| {
                    let glob =
                        GlobBuilder::new(settings[key].non_empty()?).empty_alternates(true).build();
                    glob.ok().map(|glob| glob.compile_matcher())
                });
                if has_a_kustomization && !recurses && include.is_none() && exclude.is_none() {
                    return kustomize.build(folder);
                }
                read_files(tree, folder, |file| {
                    (recurses || !file.contains('/'))
                        && include.as_ref().is_none_or(|glob| glob.is_match(file))
                        && !exclude.as_ref().is_some_and(|glob| glob.is_match(file))
                })
            }
            Self::Plain | Self::Generator if has_a_kustomization => kustomize.build(folder),
            Self::Plain | Self::Generator => read_files(tree, folder, |_| true),
        }
    }

    pub(super) fn effect(&self, old: &Build, new: &Build) -> Option<Effect> {
        // A list of Kustomizations that nothing applies may take in the new one.
        let matters = |object: &&Object| {
            !matches!(self, Self::Plain)
                || (object.group() != KUSTOMIZE && !object.name().is_empty())
        };
        let mut unmatched: FxHashMap<ObjectId, Vec<&Object>> = FxHashMap::default();
        for object in new.objects.iter().filter(matters) {
            unmatched.entry(object.id()).or_default().push(object);
        }
        for object in old.objects.iter().filter(matters) {
            let copies = unmatched.entry(object.id()).or_default();
            match copies.iter().position(|copy| is_same(object, copy)) {
                Some(position) => _ = copies.swap_remove(position),
                None if copies.is_empty() => return Some(Effect::Loses(object.id())),
                None => return Some(Effect::Changes(object.id())),
            }
        }
        let mut gained = new.objects.iter().filter(matters).map(Object::id);
        let gained = gained.find(|id| !unmatched[id].is_empty()).map(Effect::Gains);
        gained.or((new.errors.len() > old.errors.len()).then_some(Effect::Breaks))
    }
}

/// The objects of the file `place`, or of the files below it that are `wanted`.
fn read_files(tree: &Tree, place: &str, wanted: impl Fn(&str) -> bool) -> Build {
    let below = tree
        .below(place)
        .filter(|(name, _)| is_a_manifest(name) && path::below(place, name).is_some_and(&wanted));
    let files = below.map(|(_, file)| file).chain(tree.file(place));
    let mut build = Build::default();
    for document in files.flat_map(|file| file.documents().unwrap_or_default()) {
        // A kustomization has no name, and Argo CD would try to apply it all the same.
        let is_an_object = !document["kind"].is_null();
        let objects = groundup_kustomize::objects(std::slice::from_ref(document)).into_iter();
        build.objects.extend(objects.filter_map(|object| {
            object.ok().or_else(|| is_an_object.then(|| Object(document.clone())))
        }));
    }
    build
}
