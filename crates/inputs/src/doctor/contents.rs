//! What a repository holds for one cluster, whichever engine applies it.

use groundup_manifest::secret::Scrubber;
use groundup_manifest::{Object, ObjectId};
use rustc_hash::FxHashMap;

use crate::flux::{self, Cluster};
use crate::repository::Repository;
use crate::{Failure, argo};

#[derive(Default)]
pub(super) struct Contents {
    /// Each unit, and the objects that it surely leaves on the cluster.
    pub units: Vec<(Object, Vec<Object>)>,
    /// The first definition of each object, those of charts and hooks too.
    pub manifests: FxHashMap<ObjectId, Object>,
    /// The root, if its name is only a guess.
    pub assumed: Option<ObjectId>,
    /// Its units run on one cluster and apply to another, so no one snapshot shows both.
    pub remote: bool,
    pub scrubber: Scrubber,
}

impl Contents {
    pub(super) fn of_flux(repository: &Repository, cluster: &Cluster) -> Result<Self, Failure> {
        let (loaded, _) = flux::load(repository, cluster)?;
        let root = &cluster.root;
        let mut contents = Self {
            assumed: root.is_assumed().then(|| root.kustomization.id()),
            scrubber: loaded.scrubber(),
            ..Self::default()
        };
        for unit in &loaded.units {
            contents.add(&unit.object, unit.sets.concat(), unit.objects());
        }
        Ok(contents)
    }

    pub(super) fn of_argo(loaded: &argo::Loaded) -> Self {
        let units = &loaded.units;
        let mut contents = Self {
            assumed: units.iter().find(|it| it.assumed).map(|it| it.object.id()),
            remote: units.iter().any(|it| it.destination.is_some() && !it.elsewhere),
            ..Self::default()
        };
        for unit in units {
            let lasting = unit.tasks.iter().filter(|it| !(it.hook || it.outlined || it.optional));
            contents.add(
                &unit.object,
                lasting.map(|it| it.object.clone()).collect(),
                unit.objects(),
            );
        }
        contents
    }

    fn add<'a>(
        &mut self,
        unit: &'a Object,
        lasting: Vec<Object>,
        all: impl Iterator<Item = &'a Object>,
    ) {
        for object in all.chain([unit]) {
            self.manifests.entry(object.id()).or_insert_with(|| object.clone());
        }
        self.units.push((unit.clone(), lasting));
    }
}
