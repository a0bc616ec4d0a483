//! The part of the proof that is about what reads the edited files, and is not loaded: a
//! Kustomization that follows a tag, an Argo CD Application, an overlay, a link.
//!
//! No move is made for such a reader, so it must come out with the very objects that it had.

mod argo;
mod declarations;
mod dependencies;
mod flux;
mod folders;
mod mentions;
mod method;
mod surroundings;

use std::fmt;

use groundup_fetch::FetchError;
use groundup_kustomize::Kustomize;
use groundup_manifest::{ObjectId, Tree, path};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::declarations::Declaration;
use self::folders::Folders;
use self::method::Method;
use self::surroundings::Surroundings;
use super::flux::layout;
use super::world::World;
use crate::repository::Repository;

/// All the readers of one draft.
pub(super) struct Readers {
    surroundings: Surroundings,
    /// The draft within its surroundings. Readers name their folders from the top of this.
    tree: Tree,
    all: Vec<Reader>,
    declarations: Vec<Declaration>,
}

struct Reader {
    /// What it is, and where it is declared.
    name: String,
    folders: Folders,
    method: Method,
}

/// What an edit would do to a reader.
#[derive(Clone)]
pub(super) enum Harm {
    Known {
        reader: String,
        folder: String,
        effect: Effect,
    },
    /// The readers cannot be listed.
    Unknown(FetchError),
}

#[derive(Clone)]
pub(super) enum Effect {
    Loses(ObjectId),
    Gains(ObjectId),
    Changes(ObjectId),
    Breaks,
    /// It would get a `dependsOn` of this name, which its cluster lacks.
    Waits(String),
    GainsAnApplication,
    LosesAnApplication,
}

impl Readers {
    pub(super) fn find(repository: &Repository, world: &World) -> Result<Self, FetchError> {
        let surroundings = Surroundings::new(repository, world)?;
        let tree = surroundings.around(&world.tree);
        let in_use: FxHashSet<String> =
            layout::in_use(world).iter().map(|folder| surroundings.place(folder)).collect();
        let overlays: Vec<&str> =
            layout::indexed(&tree).filter(|folder| !in_use.contains(*folder)).collect();

        let declarations = declarations::all(world, &surroundings, &tree, &overlays);
        let mut all = flux::readers(world, &surroundings, &declarations);
        all.extend(argo::readers(repository, world, &surroundings, &declarations));
        all.extend(mentions::readers(&surroundings, &tree));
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
        Ok(Self { surroundings, tree, all, declarations })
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
            Some(Harm::Known { reader: name.clone(), folder: folder.clone(), effect })
        })
    }
}

fn is_a_manifest(file: &str) -> bool {
    path::is_yaml(file) || file.ends_with(".json")
}

impl fmt::Display for Harm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reader, folder, effect) = match self {
            Self::Known { reader, folder, effect } => (reader, folder, effect),
            Self::Unknown(cause) => {
                return write!(f, "Git cannot list what else may read it: {cause}");
            }
        };
        write!(f, "{reader} reads {}, and would ", if folder.is_empty() { "." } else { folder })?;
        match effect {
            Effect::Loses(id) => write!(f, "lose {id}"),
            Effect::Gains(id) => write!(f, "also apply {id}"),
            Effect::Changes(id) => write!(f, "apply a changed {id}"),
            Effect::Waits(name) => write!(f, "wait for a `{name}` that its cluster lacks"),
            Effect::Breaks => f.write_str("no longer build"),
            Effect::GainsAnApplication => f.write_str("make an Application of it"),
            Effect::LosesAnApplication => f.write_str("delete its Application"),
        }
    }
}
