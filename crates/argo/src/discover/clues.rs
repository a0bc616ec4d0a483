//! What the files say of Argo CD before anything is built.

use groundup_manifest::{File, Object, path};
use groundup_repo::Repository;
use rayon::prelude::*;

use crate::kinds::{GROUP, is_unit};
use crate::load::is_cluster_secret;

#[derive(Default)]
pub(crate) struct Clues {
    /// The files that hold an Application or ApplicationSet, or a template of one, and each `Chart.yaml`
    /// with a dependency that makes them of its values.
    pub files: Vec<String>,
    /// Those that parse.
    pub units: Vec<Object>,
    pub projects: Vec<Object>,
    pub cluster_secrets: Vec<Object>,
}

impl Clues {
    pub(crate) fn find(Repository { tree, catalogue, .. }: &Repository) -> Self {
        let files: Vec<_> = tree.files().filter(|(name, _)| path::is_yaml(name)).collect();
        let telling = files.into_par_iter().filter(|(_, file)| mentions(file, "argoproj.io/"));
        let read: Vec<_> = telling.map(|(name, file)| (name, file, objects(file))).collect();
        let mut clues = Self::default();
        for (name, chart) in tree.files().filter(|(name, _)| path::file_name(name) == "Chart.yaml")
        {
            let dependencies =
                chart.documents().into_iter().flatten().flat_map(|it| it["dependencies"].items());
            if dependencies
                .into_iter()
                .any(|it| catalogue.chart_makes(it["name"].text(), "Application"))
            {
                clues.files.push(name.into());
            }
        }
        for (name, file, objects) in read {
            if objects.iter().any(is_unit) || has_a_template(file) {
                clues.files.push(name.into());
            }
            for object in objects {
                match object {
                    _ if is_unit(&object) => clues.units.push(object),
                    _ if object.is(GROUP, "AppProject") => clues.projects.push(object),
                    _ if is_cluster_secret(&object) => clues.cluster_secrets.push(object),
                    _ => {}
                }
            }
        }
        clues
    }

    pub(crate) fn units_in(&self, file: &str) -> impl Iterator<Item = &Object> {
        self.units.iter().filter(move |it| it.origin.file() == Some(file))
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
        file.text().unwrap_or_default().lines().filter_map(|it| it.strip_prefix("kind:"));
    mentions(file, "argoproj.io/v")
        && kinds.any(|kind| matches!(kind.trim(), "Application" | "ApplicationSet"))
}
