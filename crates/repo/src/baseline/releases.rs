//! The charts that a program installs.

use groundup_bootstrap as bootstrap;
use groundup_fetch::Wanted;
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Obstacle, Part, Supply, Unseen};

use super::{Reader, Release, masked};
use crate::charts::{Chart, Files, Install, Request, Values};

impl Reader<'_> {
    /// Adds a release, from a render if its chart is at hand, and else from the catalogue.
    pub(super) fn add_release(
        &mut self,
        source: &str,
        release: &bootstrap::Release,
        origin: &Origin,
    ) {
        let bootstrap::Release { name, namespace, chart, address, version, crds_only, .. } =
            release;
        let id = id_of(release);
        if release.creates_namespace {
            let home = Object::new("v1", "Namespace", "", namespace, origin);
            self.baseline.manifests.push((Supply::CreatedFor.by(&id), vec![home]));
        }
        let is_it = |known: &Release| {
            let same = known.id.name == id.name && known.install.namespace == *namespace;
            same && (*crds_only || !known.crds_only)
        };
        if self.baseline.releases.iter().any(is_it) {
            return;
        }
        let repository = self.repository;
        let (chart, values) =
            (Chart::new(chart, address, version, origin), self.given_values(release, origin));
        let request = Request { chart: &chart, name, namespace, values: &values };
        let files = match &release.folder {
            Some(folder) => Files::within(&repository.tree, folder),
            None if address.is_empty() => Err(Obstacle::UnknownAddress),
            None => Files::whole(repository.remotes.get(&Wanted::Chart {
                repository: address.clone(),
                name: chart.name.clone(),
                version: version.clone(),
                insecure: false,
            })),
        };
        let install = match files {
            Ok(files) => repository.renders.get(repository, request, &files, &[]).0,
            Err(why) => Install::from_catalogue(&repository.catalogue, request, why),
        };
        self.baseline.releases.push(Release::new(id, install, *crds_only));
        self.credit(source);
    }

    /// Whether the engine has a release of the same name.
    pub(super) fn is_adopted(&self, release: &bootstrap::Release) -> bool {
        self.site.namesake.is_some_and(|find| find(&id_of(release)).is_some())
    }

    /// Values that are not at hand are mostly those of the engine's release of the same name.
    fn given_values(&self, release: &bootstrap::Release, origin: &Origin) -> Values {
        let mut values = Values::none(origin);
        for name in &release.values_files {
            let read = self.repository.tree.file(name).and_then(|it| masked::documents(it).ok());
            let borrowed = || Some(vec![self.site.namesake?(&id_of(release))?.1.tree]);
            match read.or_else(borrowed) {
                Some(documents) => documents.iter().for_each(|layer| values.tree.overlay(layer)),
                None => {
                    let what = Part::ValuesFile(name.as_str().into());
                    values.unseen = Some(Unseen::new(what, Obstacle::NotInRepository, origin));
                }
            }
        }
        if release.values.as_mapping().is_some() {
            values.tree.overlay(&release.values);
        }
        values
    }
}

fn id_of(release: &bootstrap::Release) -> ObjectId {
    ObjectId::new("", "bootstrap release", &release.namespace, &release.name)
}
