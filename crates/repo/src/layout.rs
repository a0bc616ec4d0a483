//! What the names of files and folders tell.

use groundup_kustomize::FILE_NAMES;
use groundup_manifest::{Tree, path};

/// Folders whose manifests are not meant for a cluster.
const ASIDE: &str = "archive archived deprecated disabled doc docs example examples fixtures old \
    sample samples template templates test testdata tests";

/// Whether `entry` lies in a folder, such as `examples`, that is meant for no cluster.
pub fn is_aside(entry: &str) -> bool {
    entry
        .split('/')
        .any(|part| part.starts_with('.') || ASIDE.split_whitespace().any(|name| name == part))
}

/// Every folder that has a kustomization.
pub fn kustomization_folders(tree: &Tree) -> impl Iterator<Item = &str> {
    let files = tree.files().map(|(file, _)| file);
    files.filter(|file| FILE_NAMES.contains(&path::file_name(file))).map(path::parent)
}

/// Whether an engine would read `file` as manifests.
pub fn is_a_manifest(file: &str) -> bool {
    path::is_yaml(file) || file.ends_with(".json")
}
