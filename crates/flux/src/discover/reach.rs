//! What the units of a loaded cluster read.

use groundup_manifest::{Object, path};
use rustc_hash::FxHashSet;

use crate::load::{Loaded, LoadedUnit};

#[derive(Default)]
pub(super) struct Reach {
    /// The files that its units and their objects stand in.
    pub files: FxHashSet<String>,
    /// The folders that its Kustomizations name, whether or not they could be built.
    pub folders: FxHashSet<String>,
}

impl Reach {
    /// `prefix` is the top of the root's source.
    pub(super) fn of(loaded: &Loaded, prefix: &str) -> Self {
        let objects = (loaded.units.iter()).flat_map(|unit| {
            unit.objects().chain(unit.sent.iter().flatten()).chain([&unit.object])
        });
        let folder = |unit: &LoadedUnit| {
            let wanted = path::join("", unit.spec.kustomization()?.path.text())?;
            path::join(unit.top.as_deref().unwrap_or(prefix), &wanted)
                .filter(|_| !wanted.is_empty())
        };
        let files: FxHashSet<&str> = objects.filter_map(file_of).collect();
        Self {
            files: files.into_iter().map(String::from).collect(),
            folders: loaded.units.iter().filter_map(folder).collect(),
        }
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        self
    }
}

/// The file that declares `object`, whatever patches it.
pub(super) fn file_of(object: &Object) -> Option<&str> {
    object["kind"].origin.file()
}
