//! A scan of the repository's files for Argo CD's objects, before anything is built.

use groundup_bootstrap::Release;
use groundup_kustomize::FILE_NAMES;
use groundup_manifest::{File, Node, Object, Tree, path};
use groundup_repo::Repository;
use rayon::prelude::*;

use crate::bootstraps::{Bootstrap, Weight, may_name};
use crate::kinds::{GROUP, is_cluster_secret, is_unit};
use crate::spec::UnitSpec;

#[derive(Default)]
pub(crate) struct Scan {
    /// The files that hold an Application or ApplicationSet, or a template of one, and the `makers`.
    pub files: Vec<String>,
    /// The files whose folder may yield Applications that no YAML spells out: Jsonnet, and a
    /// `Chart.yaml` or kustomization with a chart that makes them of its values.
    pub makers: Vec<String>,
    /// The Applications and ApplicationSets in those files that parse.
    pub units: Vec<WrittenUnit>,
    pub projects: Vec<Object>,
    pub cluster_secrets: Vec<Object>,
    pub bootstraps: Vec<Bootstrap>,
}

/// An Application or ApplicationSet as a file has it, before any build.
pub(crate) struct WrittenUnit {
    pub object: Object,
    pub spec: UnitSpec,
}

impl Scan {
    pub(crate) fn find(repository: &Repository) -> Self {
        let files: Vec<_> =
            repository.tree.files().filter(|(name, _)| path::is_yaml(name)).collect();
        let relevant = files.into_par_iter().filter(|(_, file)| mentions(file, "argoproj.io/"));
        let read: Vec<_> = relevant.map(|(name, file)| (name, file, objects(file))).collect();
        let (makers, bootstraps) = (makers(repository), Bootstrap::all(repository));
        let mut scan = Self { files: makers.clone(), makers, bootstraps, ..Self::default() };
        for (name, file, objects) in read {
            if objects.iter().any(is_unit) || has_a_template(file) {
                scan.files.push(name.into());
            }
            for object in objects {
                match object {
                    _ if is_unit(&object) => {
                        scan.units.push(WrittenUnit { spec: UnitSpec::parse(&object), object });
                    }
                    _ if object.is(GROUP, "AppProject") => scan.projects.push(object),
                    _ if is_cluster_secret(&object) => scan.cluster_secrets.push(object),
                    _ => {}
                }
            }
        }
        scan
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.bootstraps.iter().all(|it| it.units().next().is_none())
    }

    pub(crate) fn units_in(&self, file: &str) -> impl Iterator<Item = &WrittenUnit> {
        self.units.iter().filter(move |unit| unit.object.origin.file() == Some(file))
    }

    /// Whether Applications may be written at `place` or below it.
    pub(crate) fn has_files_in(&self, place: &str) -> bool {
        self.files.iter().any(|file| path::below(place, file).is_some())
    }

    pub(crate) fn bootstrap(&self, name: &str) -> Option<&Bootstrap> {
        self.bootstraps.iter().find(|bootstrap| bootstrap.name == name)
    }

    /// Whether `bootstrap` has roots that no path of the repository stands for.
    pub(crate) fn declares_roots(&self, bootstrap: &Bootstrap) -> bool {
        bootstrap.units().next().is_some() || self.own_charts(bootstrap).next().is_some()
    }

    /// The charts of Applications that `bootstrap` provisions, and that another does too from the same
    /// values files. Only the bootstrap then tells their clusters apart.
    pub(crate) fn own_charts<'s>(
        &'s self,
        bootstrap: &'s Bootstrap,
    ) -> impl Iterator<Item = (&'s str, &'s Release)> {
        let provisions = |it: &&Bootstrap| it.weight == Weight::Provisioning;
        let releases = Some(bootstrap).filter(provisions).into_iter().flat_map(|it| &it.charts);
        releases.filter_map(move |release| {
            let chart = release.folder.as_deref().filter(|chart| self.has_files_in(chart))?;
            let others = self.bootstraps.iter().filter(provisions);
            let mut others =
                others.filter(|it| it.name != bootstrap.name).flat_map(|it| it.releases_of(chart));
            others
                .any(|other| other.values_files == release.values_files)
                .then_some((chart, release))
        })
    }

    /// If a bootstrap applies `place`, the namespace that it gives, if any.
    pub(crate) fn applied(&self, place: &str) -> Option<Option<&str>> {
        let mut applied = self.bootstraps.iter().flat_map(|bootstrap| &bootstrap.applied);
        let (_, namespace) = applied.find(|(written, _)| may_name(written, place))?;
        Some(namespace.as_deref())
    }

    /// Each release of the chart in this folder that some bootstrap installs, the surest first.
    pub(crate) fn releases_of(&self, chart: &str) -> impl Iterator<Item = &Release> {
        self.bootstraps.iter().flat_map(move |bootstrap| bootstrap.releases_of(chart))
    }
}

pub(crate) fn is_chart(tree: &Tree, folder: &str) -> bool {
    path::join(folder, "Chart.yaml").is_some_and(|chart| tree.file(&chart).is_some())
}

fn makers(Repository { tree, catalogue, .. }: &Repository) -> Vec<String> {
    let is_listed = |chart: &Node| catalogue.chart_makes(chart["name"].text(), "Application");
    let file_has_a_source = |folder: &str, name: &str| {
        let file = path::join(folder, name).and_then(|name| tree.file(&name));
        let file = file.filter(|file| mentions(file, "repoURL"));
        file.is_some_and(|file| file.documents().unwrap_or_default().iter().any(has_a_source))
    };
    // The kind is often spelled out only in a library.
    let jsonnet_has_units = tree.files().any(|(name, file)| {
        (name.ends_with(".jsonnet") || name.ends_with(".libsonnet"))
            && mentions(file, "argoproj.io/v")
    });
    let makes_units = |name: &str, file: &File| {
        let folder = path::parent(name);
        let list = |key| file.documents().into_iter().flatten().flat_map(move |it| it[key].items());
        match path::file_name(name) {
            "Chart.yaml" => {
                list("dependencies").any(is_listed) || file_has_a_source(folder, "values.yaml")
            }
            own if FILE_NAMES.contains(&own) && mentions(file, "helmCharts") => list("helmCharts")
                .any(|chart| {
                    is_listed(chart)
                        || has_a_source(&chart["valuesInline"])
                        || file_has_a_source(folder, chart["valuesFile"].text())
                }),
            own => jsonnet_has_units && own.ends_with(".jsonnet"),
        }
    };
    tree.files()
        .filter(|(name, file)| makes_units(name, file))
        .map(|(name, _)| name.into())
        .collect()
}

/// Whether a chart's `values` hold what looks like the source of an Application.
fn has_a_source(values: &Node) -> bool {
    let is_a_source =
        |node: &Node| node.get("repoURL").is_some() && node.get("targetRevision").is_some();
    values.find(&is_a_source).is_some()
}

fn mentions(file: &File, words: &str) -> bool {
    file.text().is_ok_and(|text| text.contains(words))
}

fn objects(file: &File) -> Vec<Object> {
    let documents = file.documents().unwrap_or_default();
    groundup_kustomize::objects(documents).into_iter().flatten().collect()
}

/// The root Applications may be the templates of a chart, which do not parse.
fn has_a_template(file: &File) -> bool {
    let mut kinds =
        file.text().unwrap_or_default().lines().filter_map(|line| line.strip_prefix("kind:"));
    mentions(file, "argoproj.io/v")
        && kinds.any(|kind| {
            matches!(kind.trim().trim_matches(['"', '\'']), "Application" | "ApplicationSet")
        })
}
