//! A scan of the repository's files for Argo CD's objects, before anything is built.

use groundup_manifest::{File, Object, path};
use groundup_repo::Repository;
use rayon::prelude::*;

use crate::kinds::{GROUP, is_cluster_secret, is_unit};
use crate::spec::UnitSpec;

#[derive(Default)]
pub(crate) struct Scan {
    /// The files that hold an Application or ApplicationSet, or a template of one, and each `Chart.yaml`
    /// with a dependency that makes them of its values.
    pub files: Vec<String>,
    /// The Applications and ApplicationSets in those files that parse.
    pub units: Vec<WrittenUnit>,
    pub projects: Vec<Object>,
    pub cluster_secrets: Vec<Object>,
}

/// An Application or ApplicationSet as a file has it, before any build.
pub(crate) struct WrittenUnit {
    pub object: Object,
    pub spec: UnitSpec,
}

impl Scan {
    pub(crate) fn find(Repository { tree, catalogue, .. }: &Repository) -> Self {
        let files: Vec<_> = tree.files().filter(|(name, _)| path::is_yaml(name)).collect();
        let relevant = files.into_par_iter().filter(|(_, file)| mentions(file, "argoproj.io/"));
        let read: Vec<_> = relevant.map(|(name, file)| (name, file, objects(file))).collect();
        let mut scan = Self::default();
        for (name, chart) in tree.files().filter(|(name, _)| path::file_name(name) == "Chart.yaml")
        {
            let dependencies = chart
                .documents()
                .into_iter()
                .flatten()
                .flat_map(|document| document["dependencies"].items());
            if dependencies
                .into_iter()
                .any(|dependency| catalogue.chart_makes(dependency["name"].text(), "Application"))
            {
                scan.files.push(name.into());
            }
        }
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

    pub(crate) fn units_in(&self, file: &str) -> impl Iterator<Item = &WrittenUnit> {
        self.units.iter().filter(move |unit| unit.object.origin.file() == Some(file))
    }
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
        && kinds.any(|kind| matches!(kind.trim(), "Application" | "ApplicationSet"))
}
