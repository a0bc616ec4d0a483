//! The part of the proof that is about what reads the edited files, and is not loaded: a
//! Kustomization that follows a tag, an Argo CD Application, an overlay, a link.
//!
//! No move is made for such a reader, so it must come out with the very objects that it had.

mod argo;
mod flux;
mod folders;
mod surroundings;

use std::fmt;

use globset::GlobBuilder;
use groundup_kustomize::{Build, Kustomize, kustomization_file};
use groundup_manifest::{Node, Object, ObjectId, Tree, path};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::folders::Folders;
use self::surroundings::Surroundings;
use super::flux::layout;
use super::handover::is_same;
use super::nodes::text;
use super::world::World;
use crate::flux::{KUSTOMIZE, LoadedUnit};
use crate::repository::Repository;

/// All the readers of one draft.
pub(super) struct Readers {
    surroundings: Surroundings,
    /// The draft within its surroundings. Readers name their folders from the top of this.
    tree: Tree,
    all: Vec<Reader>,
}

struct Reader {
    /// What it is, and where it is declared.
    name: String,
    folders: Folders,
    method: Method,
}

/// How a reader comes from a folder to its objects.
#[derive(Clone)]
enum Method {
    /// As this Flux Kustomization builds it.
    Flux(Object),
    /// As Argo CD reads this source.
    Argo(Node),
    /// By its kustomization, or else file by file.
    Plain,
    /// It makes an Application of each folder, whatever is in it.
    Generator,
}

/// What an edit would do to a reader.
#[derive(Clone)]
pub(super) struct Harm {
    reader: String,
    folder: String,
    effect: Effect,
}

#[derive(Clone)]
enum Effect {
    Loses(ObjectId),
    Gains(ObjectId),
    Changes(ObjectId),
    Breaks,
    GainsAnApplication,
    LosesAnApplication,
}

impl Readers {
    pub(super) fn find(repository: &Repository, world: &World) -> Self {
        let surroundings = Surroundings::new(repository, world);
        let tree = surroundings.around(&world.tree);
        let in_use: FxHashSet<String> =
            layout::in_use(world).iter().map(|folder| surroundings.place(folder)).collect();
        let overlays: Vec<&str> =
            layout::indexed(&tree).filter(|folder| !in_use.contains(*folder)).collect();

        let declarations = declarations(world, &surroundings, &tree, &overlays);
        let mut all = flux::readers(world, &surroundings, &declarations);
        all.extend(argo::readers(repository, world, &surroundings, &declarations));
        let plain = |name, folder: &str| Reader {
            name,
            folders: Folders::only(folder),
            method: Method::Plain,
        };
        all.extend(
            overlays.iter().map(|folder| plain("an overlay that no cluster builds".into(), folder)),
        );
        all.extend(
            surroundings
                .links
                .iter()
                .map(|(link, target)| plain(format!("the link {link}"), target)),
        );
        Self { surroundings, tree, all }
    }

    /// The first reader that does not come through to the files `after` unchanged.
    pub(super) fn harm(&self, after: &Tree) -> Option<Harm> {
        let trees = [&self.tree, &self.surroundings.around(after)];
        let builders = trees.map(|tree| Kustomize::new(tree, &|_| None));
        let listings = trees.map(folders::all);
        self.all.par_iter().find_map_first(|Reader { name, folders, method }| {
            let [old, new] = [0, 1].map(|side| folders.among(trees[side], &listings[side]));
            let (folder, effect) = match method {
                Method::Generator => {
                    let gained =
                        new.difference(&old).map(|folder| (folder, Effect::GainsAnApplication));
                    let lost =
                        old.difference(&new).map(|folder| (folder, Effect::LosesAnApplication));
                    gained.chain(lost).next()?
                }
                _ => old.iter().find_map(|folder| {
                    let [old, new] =
                        [0, 1].map(|side| method.read(trees[side], &builders[side], folder));
                    Some((folder, method.effect(&old, &new)?))
                })?,
            };
            Some(Harm { reader: name.clone(), folder: folder.clone(), effect })
        })
    }
}

/// An object that may say what something reads, and the folder from which its paths are looked up.
struct Declaration {
    object: Object,
    place: String,
    /// The loaded cluster that applies it, if one does.
    cluster: Option<usize>,
}

/// The objects of Flux and Argo CD: as the clusters apply them, as the `overlays` build them, and as
/// they are written.
fn declarations(
    world: &World,
    surroundings: &Surroundings,
    tree: &Tree,
    overlays: &[&str],
) -> Vec<Declaration> {
    const GROUPS: [&str; 2] = [".fluxcd.io", "argoproj.io"];
    let is_of_an_engine =
        |object: &Object| GROUPS.iter().any(|group| object.group().ends_with(group));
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
        let objects = kustomize.build(folder).objects.into_iter().filter(is_of_an_engine);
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
        if !file.text().is_ok_and(|text| GROUPS.iter().any(|group| text.contains(group))) {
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
            let object = node.get("kind").map(|_| Object(node.clone())).filter(is_of_an_engine);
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

impl Declaration {
    fn name(&self) -> String {
        format!("{} ({})", self.object.id(), self.object.place())
    }
}

fn is_a_manifest(file: &str) -> bool {
    path::is_yaml(file) || file.ends_with(".json")
}

impl Method {
    fn read(&self, tree: &Tree, kustomize: &Kustomize, folder: &str) -> Build {
        let has_a_kustomization = kustomization_file(tree, folder).is_some();
        match self {
            Self::Flux(unit) => {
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

    fn effect(&self, old: &Build, new: &Build) -> Option<Effect> {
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

impl fmt::Display for Harm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reader, folder, effect } = self;
        write!(f, "{reader} reads {}, and would ", if folder.is_empty() { "." } else { folder })?;
        match effect {
            Effect::Loses(id) => write!(f, "lose {id}"),
            Effect::Gains(id) => write!(f, "also apply {id}"),
            Effect::Changes(id) => write!(f, "apply a changed {id}"),
            Effect::Breaks => f.write_str("no longer build"),
            Effect::GainsAnApplication => f.write_str("make an Application of it"),
            Effect::LosesAnApplication => f.write_str("delete its Application"),
        }
    }
}
