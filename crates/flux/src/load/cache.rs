//! A cache of artifacts and builds, shared by the clusters of one repository.

use std::sync::{Arc, Mutex, OnceLock};

use groundup_kustomize::Build;
use groundup_manifest::{Node, Object, Tree};
use groundup_repo::{Bases, SourceFolder};
use rustc_hash::FxHashMap;

use super::files::SourceError;
use crate::spec::{Source, path_of};

/// What a Kustomization's build does not read, and in which clusters mostly differ.
const AFTER_THE_BUILD: [&str; 3] = ["dependsOn", "postBuild", "sourceRef"];

type Slot<T> = Arc<OnceLock<T>>;
/// The files, or why they are not available.
type CachedArtifact = Result<Arc<Tree>, SourceError>;
/// The address of an artifact, which is kept alive beside it, and a path in that.
type Folder = (usize, String);

#[derive(Default)]
pub(crate) struct BuildCache {
    artifacts: Mutex<FxHashMap<String, Slot<CachedArtifact>>>,
    builds: Mutex<FxHashMap<Folder, Vec<Built>>>,
}

struct Built {
    _tree: Arc<Tree>,
    unit: Object,
    bases: Arc<Bases>,
    build: Slot<Build>,
}

impl BuildCache {
    /// The artifact that `source` cuts from `folder`.
    pub(super) fn artifact(
        &self,
        folder: &SourceFolder,
        source: &Source,
        cut: impl FnOnce() -> Result<Tree, SourceError>,
    ) -> CachedArtifact {
        let place = (Arc::as_ptr(&folder.checkout), &folder.path);
        let key =
            format!("{place:?} {:?} {}", source.ignore.text(), source.sparse_checkout.to_json());
        let slot = Arc::clone(
            self.artifacts.lock().expect("nothing panics under the lock").entry(key).or_default(),
        );
        slot.get_or_init(|| cut().map(Arc::new)).clone()
    }

    pub(super) fn build(
        &self,
        tree: &Arc<Tree>,
        unit: &Object,
        bases: &Arc<Bases>,
        build: impl FnOnce() -> Build,
    ) -> Build {
        let slot = {
            let mut builds = self.builds.lock().expect("nothing panics under the lock");
            let alike =
                builds.entry((Arc::as_ptr(tree).addr(), path_of(unit).text().into())).or_default();
            let known = alike
                .iter()
                .position(|built| built.bases == *bases && builds_alike(&built.unit, unit))
                .unwrap_or_else(|| {
                    alike.push(Built {
                        _tree: Arc::clone(tree),
                        unit: unit.clone(),
                        bases: Arc::clone(bases),
                        build: Slot::default(),
                    });
                    alike.len() - 1
                });
            Arc::clone(&alike[known].build)
        };
        slot.get_or_init(build).clone()
    }
}

/// Findings point at where a value was written, so the places must be the same too.
fn builds_alike(a: &Object, b: &Object) -> bool {
    fn read(unit: &Object) -> impl Iterator<Item = (&str, &Node)> {
        unit["spec"].entries().filter(|(key, _)| !AFTER_THE_BUILD.contains(key))
    }
    let places = |unit| read(unit).flat_map(|(_, field)| field.leaves()).map(|leaf| &leaf.origin);
    a.place() == b.place() && read(a).eq(read(b)) && places(a).eq(places(b))
}
