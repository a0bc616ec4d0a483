//! The readers that are no object of an engine, or that cannot be parsed as one.

use groundup_engine::readers::{
    Folders, Method, Reader, Surroundings, Survey, down_to, is_the_top,
};
use groundup_fetch::{GitReference, Wanted};
use groundup_kustomize::kustomization_file;
use groundup_manifest::{Node, Tree, path};
use groundup_model::ReaderName;
use groundup_repo::layout::{is_a_manifest, kustomization_folders};

pub(super) fn readers(Survey { analysis, surroundings, tree, .. }: &Survey) -> Vec<Reader> {
    let mut readers = remote_bases(surroundings, tree);
    for (name, file) in tree.files().filter(|(name, _)| is_a_manifest(name)) {
        let Ok(text) = file.text() else { continue };
        if analysis.engines.may_declare(name, text) && file.documents().is_err() {
            readers.extend(paths_in_text(name, text));
        }
    }
    readers
}

/// The kustomizations that fetch a folder of this repository by its URL.
fn remote_bases(surroundings: &Surroundings, tree: &Tree) -> Vec<Reader> {
    let files = kustomization_folders(tree).filter_map(|folder| kustomization_file(tree, folder));
    let kustomizations = files.flat_map(|file| file.documents().unwrap_or_default());
    let entries = kustomizations.flat_map(|kustomization| {
        ["resources", "bases", "components"].into_iter().flat_map(|key| kustomization[key].items())
    });
    let reader = |entry: &Node| {
        let (Wanted::Git { url, reference }, folder) = Wanted::remote_base(entry.text())? else {
            return None;
        };
        let follows = !matches!(reference, GitReference::Commit(_));
        (follows && surroundings.may_be_ours(&url, &folder)).then(|| {
            Reader::new(
                ReaderName::RemoteBase(entry.origin.clone()),
                Folders::only(&folder),
                Method::Plain,
            )
        })
    };
    entries.filter_map(reader).collect()
}

/// No parser reads a template or a broken file, so it may read any path that it spells out.
fn paths_in_text(name: &str, text: &str) -> Vec<Reader> {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || "\"',{}".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let paths = words.windows(2).filter(|pair| pair[0] == "path:").map(|pair| pair[1]);
    let reader = |written| {
        Reader::new(
            ReaderName::UnparsedFile(name.into()),
            Folders::of_path(written, down_to(path::parent(name))),
            Method::Plain,
        )
    };
    paths.filter(|written| !is_the_top(written)).map(reader).collect()
}
