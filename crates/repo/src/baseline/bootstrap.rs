//! Kustomizations and loose manifests in a `bootstrap` folder, which someone applies before the
//! engine runs.

use groundup_kustomize::kustomization_file;
use groundup_manifest::{Object, path};
use rustc_hash::FxHashSet;

use super::{Reader, masked};

/// Deeper than this below `bootstrap`, loose files are templates of the repository itself.
const MAX_LOOSE_DEPTH: usize = 2;

impl Reader<'_> {
    pub(super) fn discover_manifests(&mut self) {
        let tree = &self.repository.tree;
        let applied = self.site.applied.iter().filter_map(|object| object.origin.file());
        let applied_later: FxHashSet<&str> = applied.filter_map(bootstrap_folder).collect();
        for (file, content) in tree.files() {
            let Some(top) = bootstrap_folder(file)
                .filter(|folder| !applied_later.contains(folder) && self.site.owns(file))
            else {
                continue;
            };
            let mut folders = path::folders(file).filter(|folder| folder.len() >= top.len());
            match folders.find_map(|folder| Some((folder, kustomization_file(tree, folder)?))) {
                Some((folder, kustomization)) if kustomization.origin() == content.origin() => {
                    let is_component = content.documents().is_ok_and(|documents| {
                        documents.iter().any(|document| document["kind"].text() == "Component")
                    });
                    if !is_component {
                        self.add_path(folder, "", &format!("{top}/"));
                    }
                }
                Some((folder, _)) if folder != path::parent(file) => {}
                _ if file.contains(".yaml")
                    && file[top.len()..].matches('/').count() <= MAX_LOOSE_DEPTH =>
                {
                    let documents =
                        masked::documents(content).unwrap_or_default().into_iter().map(Object);
                    let seeds = documents.filter(|object| {
                        ["Namespace", "Secret", "ConfigMap"].iter().any(|kind| object.is("", kind))
                    });
                    self.add_manifests(&format!("{top}/"), seeds.collect());
                }
                _ => {}
            }
        }
    }
}

fn bootstrap_folder(file: &str) -> Option<&str> {
    let mut folders = path::folders(file);
    folders.find(|folder| matches!(path::file_name(folder), "bootstrap" | ".bootstrap"))
}
