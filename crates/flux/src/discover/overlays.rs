//! Which kustomizations list which files and folders.

use std::collections::BTreeSet;

use groundup_kustomize::FILE_NAMES;
use groundup_manifest::{Tree, path};
use rustc_hash::FxHashMap;

use super::search::holds;

pub(super) struct Overlays<'a> {
    /// For each file or folder, the folders whose kustomizations list it.
    listers: FxHashMap<String, Vec<&'a str>>,
    /// The paths that stand in comments of kustomizations, as items of a list.
    commented_out: Vec<String>,
}

impl<'a> Overlays<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        let mut overlays = Self { listers: FxHashMap::default(), commented_out: Vec::new() };
        for (name, file) in tree.files().filter(|it| FILE_NAMES.contains(&path::file_name(it.0))) {
            let folder = path::parent(name);
            let lists = file.documents().into_iter().flatten().flat_map(|kustomization| {
                ["resources", "bases", "components"].map(|key| kustomization[key].items())
            });
            for listed in lists.flatten().filter_map(|item| path::join(folder, item.non_empty()?)) {
                overlays.listers.entry(listed).or_default().push(folder);
            }
            let items = file.text().unwrap_or_default().lines().filter_map(commented_item);
            let places = items.filter_map(|item| path::join(folder, item));
            overlays.commented_out.extend(places.filter(|place| !holds(place, folder)));
        }
        overlays
    }

    /// The folders whose builds take in `place`, the nearest first.
    pub(super) fn above(&self, place: &str) -> Vec<&'a str> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        let mut next = Some(place);
        let mut visited = 0;
        while let Some(place) = next {
            let listers = self.listers.get(place).into_iter().flatten();
            found.extend(listers.copied().filter(|lister| seen.insert(*lister)));
            next = found.get(visited).copied();
            visited += 1;
        }
        found
    }

    /// Those of them that no kustomization lists in turn.
    pub(super) fn outermost(&self, place: &str) -> Vec<&'a str> {
        let mut above = self.above(place);
        above.retain(|folder| !self.is_listed(folder));
        above
    }

    pub(super) fn is_listed(&self, place: &str) -> bool {
        self.listers.contains_key(place)
    }

    /// Whether a kustomization has `place`, or a folder above it, in a comment.
    pub(super) fn is_commented_out(&self, place: &str) -> bool {
        self.commented_out.iter().any(|commented| holds(commented, place))
    }
}

/// `x` of a line such as `# - x`.
fn commented_item(line: &str) -> Option<&str> {
    let comment = line.trim_start().strip_prefix('#')?.trim_start_matches(['#', ' ']);
    Some(comment.strip_prefix("- ")?.split_whitespace().next()?.trim_matches(['"', '\'']))
}
