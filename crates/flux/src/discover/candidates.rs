//! The documents that may declare a root, and the folders that their paths lead to.

use groundup_manifest::{Node, Object, Tree, path};
use rayon::prelude::*;

/// A document that may declare a root, and the path of its file.
pub(super) type Document<'a> = (&'a str, Object);

pub(super) fn flux_documents(tree: &Tree) -> Vec<Document<'_>> {
    let files: Vec<_> = tree.files().filter(|(file, _)| path::is_yaml(file)).collect();
    let relevant = files.into_par_iter().filter(|(_, file)| {
        let words = [".toolkit.fluxcd.io/v", "fluxcd.controlplane.io/v", "sync:"];
        file.text().is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    });
    let documents = relevant.flat_map_iter(|(path, file)| {
        file.documents().into_iter().flatten().map(move |document| (path, Object(document.clone())))
    });
    documents.collect()
}

/// The folder, at or above `file`, from which `wanted` leads to a folder. A source may be published
/// from a subfolder of the repository.
pub(super) fn prefix_for<'a>(tree: &Tree, file: &'a str, wanted: &Node) -> Option<&'a str> {
    let mut prefixes = [""].into_iter().chain(path::folders(file));
    prefixes.find(|prefix| {
        path::join(prefix, wanted.text().trim_start_matches('/'))
            .is_some_and(|folder| tree.is_folder(&folder))
    })
}
