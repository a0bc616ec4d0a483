//! What applying a path or a URL writes.

use std::cell::RefCell;

use groundup_bootstrap::Release;
use groundup_catalogue::defaulted;
use groundup_kustomize::{Call, Extension, Generated, Kustomize, Remote, kustomization_file};
use groundup_manifest::{Dialect, Node, Object, Origin, Tree, parse_embedded, path};
use groundup_model::{Obstacle, Part, Unseen};

use super::{Reader, masked};

#[derive(Clone, Default)]
pub(super) struct Manifests {
    pub objects: Vec<Object>,
    /// Each with the place that asks for it.
    pub releases: Vec<(Release, Origin)>,
    pub unseen: Vec<Unseen>,
}

impl Manifests {
    pub(super) fn extend(&mut self, other: Self) {
        self.objects.extend(other.objects);
        self.releases.extend(other.releases);
        self.unseen.extend(other.unseen);
    }
}

impl Reader<'_> {
    pub(super) fn add(&mut self, source: &str, mut manifests: Manifests) {
        for object in &manifests.objects {
            let parse = |values: &Node| parse_embedded(values, Dialect::Kubectl).ok();
            let release = Release::of_helm_chart(object, parse);
            manifests.releases.extend(release.map(|release| (release, object.place().clone())));
        }
        self.add_manifests(source, manifests.objects);
        for (release, origin) in &manifests.releases {
            self.add_release(source, release, origin);
        }
        manifests.unseen.into_iter().for_each(|unseen| self.miss(unseen));
    }

    pub(super) fn add_path(&mut self, listed: &str, namespace: &str, source: &str) {
        self.add(source, self.read_path(listed, namespace));
    }

    /// A file, a kustomization or a folder of manifests, as `kubectl apply --namespace` takes it.
    pub(super) fn read_path(&self, listed: &str, namespace: &str) -> Manifests {
        let mut read = self.read_from(&self.repository.tree, listed);
        read.objects = read.objects.into_iter().map(|it| defaulted(it, namespace)).collect();
        read
    }

    pub(super) fn read_url(&self, url: &str, origin: &Origin) -> Manifests {
        let Some(Remote { tree, path, .. }) = self.repository.remotes.base(url) else {
            let unseen = Unseen::new(Part::File(url.into()), Obstacle::AppliedByBootstrap, origin);
            return Manifests { unseen: vec![unseen], ..Manifests::default() };
        };
        self.read_from(&tree, &path)
    }

    fn read_from(&self, tree: &Tree, listed: &str) -> Manifests {
        let mut read = Manifests::default();
        if kustomization_file(tree, listed).is_some() {
            let (remotes, charts) = (&self.repository.remotes, Charts::default());
            let build =
                Kustomize::new(tree, &|entry| remotes.base(entry)).build_with(listed, &charts);
            let failed = |error| Unseen::failed(Part::PartOfFolder(listed.into()), error);
            read = Manifests {
                objects: build.objects,
                releases: charts.0.take(),
                unseen: build.unseen,
            };
            read.unseen.extend(build.errors.into_iter().next().map(failed));
        } else {
            let below = tree.below(listed).filter(|(file, _)| path::is_yaml(file));
            for file in tree.file(listed).into_iter().chain(below.map(|(_, file)| file)) {
                match masked::documents(file) {
                    Ok(documents) => {
                        read.objects
                            .extend(groundup_kustomize::objects(&documents).into_iter().flatten());
                    }
                    Err(error) => {
                        read.unseen.push(Unseen::failed(Part::File(listed.into()), error))
                    }
                }
            }
        }
        read
    }
}

/// Takes the `helmCharts` of a kustomization as releases.
#[derive(Default)]
struct Charts(RefCell<Vec<(Release, Origin)>>);

impl Extension for Charts {
    fn edit(&self, _: &mut Node) {}

    fn chart(&self, Call { tree, folder, config }: Call, kustomization: &Node) -> Generated {
        let [name, address, version] = ["name", "repo", "version"].map(|key| config[key].text());
        let home = kustomization.at("helmGlobals.chartHome").non_empty().unwrap_or("charts");
        let namespace = config["namespace"].non_empty().or(kustomization["namespace"].non_empty());
        let files =
            config.get("valuesFile").into_iter().chain(config["additionalValuesFiles"].items());
        let release = Release {
            name: config["releaseName"].non_empty().unwrap_or(name).into(),
            namespace: namespace.unwrap_or("default").into(),
            creates_namespace: false,
            chart: name.into(),
            address: address.into(),
            folder: path::join(folder, &format!("{home}/{name}")).filter(|it| tree.is_folder(it)),
            version: version.into(),
            values_files: files.filter_map(|file| path::join(folder, file.text())).collect(),
            values: config["valuesInline"].clone(),
            crds_only: false,
        };
        self.0.borrow_mut().push((release, config.origin.clone()));
        Generated { objects: Vec::new(), whole: false }
    }

    fn plugin(&self, _: Call) -> Option<Generated> {
        None
    }
}
