//! The readers that are no object of Flux or Argo CD, or that cannot be parsed as one.

use groundup_fetch::{GitReference, Wanted};
use groundup_kustomize::kustomization_file;
use groundup_manifest::{Node, Tree, path};

use super::super::flux::layout;
use super::declarations::{is_of_an_engine, names_an_engine};
use super::folders::{Folders, down_to, has_a_placeholder};
use super::surroundings::{Surroundings, is_the_top};
use super::{Method, Reader, is_a_manifest};
use crate::sets;

pub(super) fn readers(surroundings: &Surroundings, tree: &Tree) -> Vec<Reader> {
    let mut readers = remote_bases(surroundings, tree);
    for (name, file) in tree.files().filter(|(name, _)| is_a_manifest(name)) {
        let Ok(text) = file.text() else { continue };
        let is_a_plan = path::file_name(name) == sets::FILE_NAME;
        if !is_a_plan && !text.contains("repoURL") && !names_an_engine(text) {
            continue;
        }
        match file.documents() {
            Ok(documents) if is_a_plan => readers.extend(files_of_a_plan(name, documents)),
            Ok(documents) => readers.extend(sources_in_values(surroundings, name, documents)),
            Err(_) => readers.extend(paths_in_text(name, text)),
        }
    }
    readers
}

/// The kustomizations that fetch a folder of this repository by its URL.
fn remote_bases(surroundings: &Surroundings, tree: &Tree) -> Vec<Reader> {
    let files = layout::indexed(tree).filter_map(|folder| kustomization_file(tree, folder));
    let kustomizations = files.flat_map(|file| file.documents().unwrap_or_default());
    let entries = kustomizations.flat_map(|kustomization| {
        ["resources", "bases", "components"].into_iter().flat_map(|key| kustomization[key].items())
    });
    let reader = |entry: &Node| {
        let (Wanted::Git { url, reference }, folder) = Wanted::remote_base(entry.text())? else {
            return None;
        };
        let follows = !matches!(reference, GitReference::Commit(_));
        (follows && surroundings.may_be_ours(&url, &folder)).then(|| Reader {
            name: format!("a remote base ({})", entry.origin),
            folders: Folders::only(&folder),
            method: Method::Plain,
        })
    };
    entries.filter_map(reader).collect()
}

fn files_of_a_plan(name: &str, documents: &[Node]) -> Vec<Reader> {
    let reader = |entry: &Node| {
        Some(Reader {
            name: format!("a plan ({})", entry.origin),
            folders: Folders::only(&path::join(path::parent(name), entry["path"].non_empty()?)?),
            method: Method::Plain,
        })
    };
    nodes(documents).into_iter().filter_map(reader).collect()
}

/// The sources of Argo CD outside any Application, as in the values of a chart that makes one.
fn sources_in_values(surroundings: &Surroundings, name: &str, documents: &[Node]) -> Vec<Reader> {
    let reader = |source: &Node| {
        let (url, written) = (source["repoURL"].non_empty()?, source["path"].non_empty()?);
        (!has_a_placeholder(written) && surroundings.may_be_ours(url, written)).then(|| Reader {
            name: format!("a source of Argo CD ({})", source.origin),
            folders: Folders::of_path(written, down_to(path::parent(name))),
            method: Method::Argo(source.clone()),
        })
    };
    nodes(documents).into_iter().filter_map(reader).collect()
}

/// No parser reads a template or a broken file, so it may read any path that it spells out.
fn paths_in_text(name: &str, text: &str) -> Vec<Reader> {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || "\"',{}".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let paths = words.windows(2).filter(|pair| pair[0] == "path:").map(|pair| pair[1]);
    let reader = |written| Reader {
        name: format!("{name}, which cannot be parsed,"),
        folders: Folders::of_path(written, down_to(path::parent(name))),
        method: Method::Plain,
    };
    paths.filter(|written| !is_the_top(written)).map(reader).collect()
}

/// Every node that lies outside the objects of the engines.
fn nodes(documents: &[Node]) -> Vec<&Node> {
    let (mut all, mut next): (Vec<&Node>, _) = (documents.iter().collect(), 0);
    while let Some(&node) = all.get(next) {
        if !is_of_an_engine(node) {
            all.extend(node.items().iter().chain(node.entries().map(|(_, value)| value)));
        }
        next += 1;
    }
    all
}
