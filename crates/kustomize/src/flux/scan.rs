//! The resources of a folder that has no kustomization file.

use groundup_manifest::{Tree, path};
use rustc_hash::FxHashSet;

use crate::kustomization::FILE_NAMES;

/// Every YAML file at any depth, relative to `folder`, in the order of a walk. A folder that has
/// a kustomization file stands for all that it holds.
pub(super) fn resources<'t>(tree: &'t Tree, folder: &str) -> Vec<&'t str> {
    let files = || tree.below(folder).filter_map(|(file, _)| path::below(folder, file));
    let is_kustomization = |file: &&str| FILE_NAMES.contains(&path::file_name(file));
    let bases: FxHashSet<&str> = files().filter(is_kustomization).map(path::parent).collect();
    let entry = |file: &'t str| {
        let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
        folders.find(|folder| bases.contains(folder)).or(path::is_yaml(file).then_some(file))
    };
    let mut entries: Vec<&str> = files().filter_map(entry).collect();
    entries.dedup();
    entries.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    entries
}
