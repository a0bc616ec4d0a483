//! Which chart a HelmRelease names, and where its files are.

use std::sync::Arc;

use groundup_fetch::Wanted;
use groundup_helm::metadata;
use groundup_manifest::secret::{self, expose};
use groundup_manifest::{File, Node, Object, ObjectId, Tree, path, to_yaml};
use groundup_repo::Repository;
use groundup_repo::charts::{Chart, Files};

use crate::address::wanted;
use crate::kinds::source_id;
use crate::load::{Loaded, Loader};
use crate::root::RootKind;

/// Where to look for a chart's files.
pub(super) enum Place {
    /// A folder of a Git source or an artifact.
    Folder(Arc<Tree>, String),
    Published(Wanted),
    Nowhere(String),
}

/// The reference to the source that the release waits for.
pub(crate) fn chart_source(release: &Object) -> &Node {
    release["spec"].get("chartRef").unwrap_or(release.at("spec.chart.spec.sourceRef"))
}

/// The chart of `release`, its source, and the chart's path or name in that source.
pub(crate) fn reference(loaded: &Loaded, release: &Object) -> (Chart, ObjectId, String) {
    let mut source = source_id(release, chart_source(release));
    let mut spec = release.at("spec.chart.spec");
    if let Some(helm_chart) = loaded.get(&source).filter(|it| it.kind() == "HelmChart") {
        spec = &helm_chart["spec"];
        source = source_id(helm_chart, &spec["sourceRef"]);
    }
    let declared = loaded.get(&source).map(|it| &it["spec"]);
    let address = declared.map_or("", |it| it["url"].text());
    let (path, version) = match (source.kind.as_str(), declared) {
        ("OCIRepository", Some(it)) => (address, it.at("ref.tag").text()),
        ("OCIRepository" | "ExternalArtifact", _) => (source.name.as_str(), ""),
        _ => (spec["chart"].text(), spec["version"].text()),
    };
    let name = secret::map(path, |path| path::file_name(path.trim_end_matches(['/', '.'])).into());
    let name = Some(name.as_str()).filter(|name| !name.is_empty());
    let origin = spec["chart"].origin.or(&chart_source(release).origin);
    let chart = Chart::new(name.unwrap_or(&source.name), address, version, origin);
    let path = spec["chart"].text().to_owned();
    (chart, source, path)
}

pub(super) fn locate(loader: &mut Loader, release: &Object) -> (Chart, Place) {
    let (chart, id, path) = reference(&loader.loaded, release);
    let place = match (id.kind.as_str(), loader.loaded.get(&id)) {
        ("HelmRepository", Some(source)) => Place::Published(Wanted::Chart {
            repository: chart.address.clone(),
            name: path,
            version: chart.version.clone(),
            insecure: source.at("spec.insecure").is_true(),
        }),
        ("OCIRepository", Some(source)) => {
            wanted(source).map_or_else(Place::Nowhere, Place::Published)
        }
        _ => match loader.files_of(&id, &path) {
            Some(Ok(tree)) => {
                Place::Folder(tree, path::join("", &expose(&path)).unwrap_or_default())
            }
            Some(Err(unavailable)) => Place::Nowhere(unavailable.why),
            None => Place::Nowhere("its source is not declared".into()),
        },
    };
    (chart, place)
}

impl Place {
    /// The chart's files, or why they are not at hand.
    pub(super) fn open(
        &self,
        chart: &Chart,
        local: &LocalCharts,
        repository: &Repository,
    ) -> Result<Files, String> {
        match self {
            Self::Nowhere(why) => Err(why.clone()),
            Self::Folder(tree, folder) => Files::within(tree, folder),
            Self::Published(wanted) => match local.find(chart, repository) {
                Some(folder) => {
                    Ok(Files { stand_in: true, ..Files::within(&repository.tree, folder)? })
                }
                None => Files::whole(repository.remotes.get(wanted)),
            },
        }
    }
}

/// The charts whose source is in this repository, by the name in their `Chart.yaml`.
pub(super) struct LocalCharts {
    folders: Vec<(String, String)>,
    in_a_kit: bool,
}

impl LocalCharts {
    pub(super) fn new(loader: &Loader) -> Self {
        let tree = &loader.repository.tree;
        let folders = tree
            .files()
            .filter(|(file, _)| path::file_name(file) == "Chart.yaml")
            .map(|(it, _)| path::parent(it));
        let named = folders.filter_map(|folder| {
            Some((metadata(&Files::within(tree, folder).ok()?.tree).ok()?.name, folder.into()))
        });
        Self { folders: named.collect(), in_a_kit: loader.cluster.root.kind == RootKind::Kit }
    }

    /// Outside a kit, a folder that shares its name with a well-known chart is only a wrapper or a
    /// copy.
    fn find(&self, chart: &Chart, repository: &Repository) -> Option<&str> {
        let (_, folder) = self.folders.iter().find(|(name, _)| secret::same(name, &chart.name))?;
        let own = expose(&chart.address).starts_with("oci://")
            && !repository.catalogue.lists(&chart.name, &chart.address);
        (self.in_a_kit || own).then_some(folder)
    }
}

/// `valuesFiles` take the place of the chart's own `values.yaml`.
pub(super) fn with_values_files(files: Files, chart_spec: &Node) -> Result<Files, String> {
    let Some(listed) = chart_spec.get("valuesFiles").filter(|it| !it.items().is_empty()) else {
        return Ok(files);
    };
    let source = files
        .surroundings
        .as_ref()
        .filter(|_| !files.stand_in)
        .map_or(&files.tree, |(around, _)| around);
    let mut values = Node::empty_mapping(&listed.origin);
    for name in listed.items().iter().map(Node::text) {
        match path::join("", &expose(name))
            .and_then(|it| source.file(&it))
            .map(|file| file.documents())
        {
            Some(documents) => {
                documents.map_err(|it| it.to_string())?.iter().for_each(|it| values.overlay(it))
            }
            None if chart_spec["ignoreMissingValuesFiles"].is_true() => {}
            None => return Err(format!("its values file {name} is absent")),
        }
    }
    let mut tree = Tree::clone(&files.tree);
    tree.insert(
        "values.yaml",
        File::new(listed.origin.file().unwrap_or_default(), to_yaml(&values)),
    );
    Ok(Files { tree: Arc::new(tree), ..files })
}
