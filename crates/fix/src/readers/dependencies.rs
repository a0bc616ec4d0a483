//! Whether a new `dependsOn` can be met wherever its file is applied.

use groundup_catalogue::symbol;
use groundup_engine::readers::all_folders;
use groundup_kustomize::Kustomize;
use groundup_manifest::Tree;
use groundup_model::{Effect, Harm};

use super::Readers;

impl Readers {
    /// The first reader that the files `after` give a dependency which only other clusters declare.
    pub(crate) fn stranded(&self, after: &Tree) -> Option<Harm> {
        let trees = [&self.tree, &self.surroundings.around(after)];
        let builders = trees.map(|tree| Kustomize::new(tree, &|_| None));
        let (listing, mut readings) = (all_folders(trees[0]), Vec::new());
        for reader in &self.all {
            let Some(dependencies) = reader.dependencies else { continue };
            for folder in reader.folders.among(trees[0], &listing) {
                let [old, new] = [0, 1]
                    .map(|side| reader.method.read(trees[side], &builders[side], &folder).objects);
                readings.push((reader, dependencies, folder, old, new));
            }
        }
        readings.iter().find_map(|(reader, dependencies, folder, old, new)| {
            let is_declared = |kind: &str, name: &str| {
                let declared = self.declarations.iter();
                let declared = declared.filter(|declared| {
                    declared.cluster.is_none() || declared.cluster == reader.cluster
                });
                let read = readings.iter().flat_map(|(.., new)| new);
                let mut all = declared.map(|declared| &declared.object).chain(read);
                all.any(|other| other.kind() == kind && symbol::may_equal(other.name(), name))
            };
            let known: Vec<_> = old.iter().flat_map(dependencies).collect();
            let (_, name) = (new.iter().flat_map(dependencies))
                .find(|it @ (kind, name)| !known.contains(it) && !is_declared(kind, name))?;
            let effect = Effect::Waits(name.into());
            Some(Harm::Known { reader: reader.name.clone().into(), folder: folder.clone(), effect })
        })
    }
}
