//! The charts and kustomizations through which a file of Applications is applied.

use std::collections::{BTreeMap, BTreeSet};

use groundup_kustomize::FILE_NAMES;
use groundup_manifest::{Tree, path};

use crate::scan::Scan;

#[derive(Default)]
pub(super) struct Holders {
    /// What could be applied first: each chart or kustomization that no other includes, and each
    /// file that none includes.
    pub outermost: BTreeSet<String>,
    /// Every file of Applications, and every holder at any depth.
    all: BTreeSet<String>,
}

impl Holders {
    pub(super) fn find(tree: &Tree, scan: &Scan) -> Self {
        let includers = includers(tree);
        let mut holders = Self::default();
        for file in &scan.files {
            let is_whole = scan.units_in(file).any(|unit| unit.spec.is_complete());
            let chart = chart_of(tree, file);
            if chart.is_none() && !is_whole && !is_malformed(tree, file) {
                continue;
            }
            let mut open = vec![chart.unwrap_or(file).to_owned()];
            while let Some(held) = open.pop() {
                if holders.all.insert(held.clone()) {
                    match includers.get(&held) {
                        Some(outer) => open.extend_from_slice(outer),
                        None => _ = holders.outermost.insert(held),
                    }
                }
            }
        }
        holders
    }

    /// Whether a source with this path may yield Applications.
    pub(super) fn lie_in(&self, folder: &str) -> bool {
        self.all.iter().any(|holder| path::below(folder, holder).is_some())
    }
}

/// Whether `file` is bad YAML, and not a template of some tool.
pub(super) fn is_malformed(tree: &Tree, file: &str) -> bool {
    let is_a_template =
        |text: &str| text.contains("{{") || text.contains("{%") || text.contains("%{");
    tree.file(file)
        .is_some_and(|found| found.documents().is_err() && !found.text().is_ok_and(is_a_template))
}

fn chart_of<'f>(tree: &Tree, file: &'f str) -> Option<&'f str> {
    let templates = path::folders(file).filter(|folder| path::file_name(folder) == "templates");
    let is_chart = |folder: &&str| {
        path::join(folder, "Chart.yaml").is_some_and(|chart| tree.file(&chart).is_some())
    };
    let own = (path::file_name(file) == "Chart.yaml").then_some(file);
    templates.chain(own).map(path::parent).find(is_chart)
}

/// For each file or folder, the folders whose kustomizations list it.
fn includers(tree: &Tree) -> BTreeMap<String, Vec<String>> {
    let mut includers: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, file) in tree.files().filter(|(name, _)| FILE_NAMES.contains(&path::file_name(name)))
    {
        let (folder, documents) = (path::parent(name), file.documents().unwrap_or_default());
        let lists = documents
            .iter()
            .flat_map(|document| ["resources", "bases", "components"].map(|key| &document[key]));
        for listed in
            lists.flat_map(|list| list.items()).filter_map(|entry| path::join(folder, entry.text()))
        {
            includers.entry(listed).or_default().push(folder.into());
        }
    }
    includers
}
