//! Whether a new `dependsOn` can be met wherever its file is applied.

use groundup_kustomize::Kustomize;
use groundup_manifest::{Object, Tree};
use groundup_needs::symbol;

use super::method::Method;
use super::{Effect, Harm, Readers, folders};

impl Readers {
    /// The first reader that the files `after` give a dependency which only other clusters declare.
    pub(in crate::fix) fn stranded(&self, after: &Tree) -> Option<Harm> {
        let trees = [&self.tree, &self.surroundings.around(after)];
        let builders = trees.map(|tree| Kustomize::new(tree, &|_| None));
        let (listing, mut readings) = (folders::all(trees[0]), Vec::new());
        for reader in &self.all {
            let Method::Flux(_, cluster) = reader.method else { continue };
            for folder in reader.folders.among(trees[0], &listing) {
                let [old, new] = [0, 1]
                    .map(|side| reader.method.read(trees[side], &builders[side], &folder).objects);
                readings.push((reader, cluster, folder, old, new));
            }
        }
        readings.iter().find_map(|(reader, cluster, folder, old, new)| {
            let is_declared = |kind: &str, name: &str| {
                let declared = self.declarations.iter();
                let declared = declared.filter(|it| it.cluster.is_none() || it.cluster == *cluster);
                let read = readings.iter().flat_map(|(.., new)| new);
                let mut all = declared.map(|it| &it.object).chain(read);
                all.any(|other| other.kind() == kind && symbol::may_equal(other.name(), name))
            };
            let known: Vec<_> = old.iter().flat_map(dependencies).collect();
            let (_, name) = (new.iter().flat_map(dependencies))
                .find(|it @ (kind, name)| !known.contains(it) && !is_declared(kind, name))?;
            let effect = Effect::Waits(name.into());
            Some(Harm::Known { reader: reader.name.clone(), folder: folder.clone(), effect })
        })
    }
}

/// The kind and name of each unit that `unit` depends on.
fn dependencies(unit: &Object) -> impl Iterator<Item = (&str, &str)> {
    let entries = unit.at("spec.dependsOn").items().iter();
    entries.map(|entry| (entry["kind"].non_empty().unwrap_or(unit.kind()), entry["name"].text()))
}
