//! The part of the proof that is about what reads the edited files, and is not loaded: a
//! unit that follows a tag, one of another engine, an overlay, a link.
//!
//! No move is made for such a reader, so it must come out with the very objects that it had.

mod declarations;
mod dependencies;
mod harm;
mod mentions;
mod programs;

use groundup_engine::Analysis;
use groundup_engine::edit::Moves;
use groundup_engine::readers::{
    Declaration, Folders, Method, Reader, Surroundings, Survey, all_folders,
};
use groundup_fetch::FetchError;
use groundup_kustomize::Kustomize;
use groundup_manifest::Tree;
use groundup_model::{Effect, Harm, ReaderName};
use groundup_repo::layout::kustomization_folders;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// All the readers of one draft.
pub(super) struct Readers {
    surroundings: Surroundings,
    /// The draft within its surroundings. Readers name their folders from the top of this.
    tree: Tree,
    all: Vec<Reader>,
    declarations: Vec<Declaration>,
}

impl Readers {
    pub(crate) fn find(analysis: &Analysis) -> Result<Self, FetchError> {
        let surroundings = Surroundings::new(analysis)?;
        let tree = surroundings.around(&analysis.repository.tree);
        let in_use = analysis.clusters.moves().map(Moves::folders_in_use).unwrap_or_default();
        let in_use: FxHashSet<String> =
            in_use.iter().map(|folder| surroundings.place(folder)).collect();
        let overlays: Vec<&str> =
            kustomization_folders(&tree).filter(|folder| !in_use.contains(*folder)).collect();
        let declarations = declarations::all(analysis, &surroundings, &tree, &overlays);
        let survey = Survey {
            analysis,
            surroundings: &surroundings,
            tree: &tree,
            declarations: &declarations,
        };
        let engines = analysis.engines.0.iter();
        let mut all: Vec<Reader> = engines.flat_map(|engine| engine.readers(&survey)).collect();
        all.extend(mentions::readers(&survey));
        all.extend(programs::readers(&survey));
        let plain = |name, folder: &str| Reader::new(name, Folders::only(folder), Method::Plain);
        all.extend(overlays.iter().map(|folder| plain(ReaderName::IdleOverlay, folder)));
        let links = surroundings.links.iter();
        all.extend(links.map(|(link, target)| plain(ReaderName::Symlink(link.clone()), target)));
        Ok(Self { surroundings, tree, all, declarations })
    }

    /// The first reader that does not come through to the files `after` unchanged.
    pub(crate) fn harm(&self, moves: &dyn Moves, after: &Tree) -> Option<Harm> {
        let trees = [&self.tree, &self.surroundings.around(after)];
        let builders = trees.map(|tree| Kustomize::new(tree, &|_| None));
        let listings = trees.map(all_folders);
        self.all.par_iter().find_map_first(|Reader { name, folders, method, .. }| {
            let [old, new] = [0, 1].map(|side| folders.among(trees[side], &listings[side]));
            let (folder, effect) = match method {
                Method::Generator => {
                    let gained = new.difference(&old).map(|folder| (folder, Effect::GainsUnit));
                    let lost = old.difference(&new).map(|folder| (folder, Effect::LosesUnit));
                    gained.chain(lost).next()?
                }
                _ => old.iter().find_map(|folder| {
                    let [old, new] =
                        [0, 1].map(|side| method.read(trees[side], &builders[side], folder));
                    Some((folder, harm::effect(moves, method, &old, &new)?))
                })?,
            };
            Some(Harm::Known { reader: name.clone().into(), folder: folder.clone(), effect })
        })
    }
}
