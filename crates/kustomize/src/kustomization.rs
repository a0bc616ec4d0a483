//! Finding, checking and caching kustomization files.

use std::sync::{Arc, PoisonError, RwLock};

use groundup_manifest::{Dialect, Error, File, Node, Origin, Tree, parse, path};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::set::Set;
use crate::shape::{Decoder, KUSTOMIZATION};
use crate::{edit, fault};

/// The names that a kustomization file may have, the usual one first.
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Decoded files by address. An entry holds its file, so that the address is not used again.
#[derive(Default)]
pub(crate) struct Cache(RwLock<FxHashMap<usize, (Arc<File>, Decoded)>>);

/// As much of a kustomization as makes sense, and what is wrong with the rest.
type Decoded = (Option<Node>, Vec<Error>);

pub(crate) fn files<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = &'t Arc<File>> {
    FILE_NAMES.iter().filter_map(move |name| tree.file(&path::join(folder, name)?))
}

/// The kustomization of the context's folder, which the line `asked_by` names.
pub(crate) fn load(context: &Context, asked_by: &Origin, set: &mut Set) -> Option<Node> {
    let Some(file) = find(context, set) else {
        let folder = if context.folder.is_empty() { "." } else { context.folder };
        set.skip_edits(Error::new(asked_by, format!("`{folder}` has no kustomization.yaml")));
        return None;
    };
    let (kustomization, errors) = context.kustomize.cache.decode(file);
    errors.into_iter().for_each(|error| set.skip_edits(error));
    kustomization
}

/// The folder's kustomization file. A second one is an error.
pub(crate) fn find<'a>(context: &Context<'a>, set: &mut Set) -> Option<&'a Arc<File>> {
    let mut files = files(context.tree, context.folder);
    let first = files.next()?;
    if let Some(second) = files.next() {
        set.skip_objects(Error::new(second.origin(), "the folder has two kustomization files"));
    }
    Some(first)
}

pub(crate) fn decode(file: &File, decoder: Decoder) -> Decoded {
    let document = match first_document(file) {
        Ok(document) => document,
        Err(error) => return (None, vec![error]),
    };
    let (kustomization, mut errors) = KUSTOMIZATION.decode(&document, decoder);
    errors.extend(check_type(&kustomization));
    // Flux, the lenient reader, fills an empty file in.
    if decoder == Decoder::Strict && errors.is_empty() && is_empty(&kustomization) {
        errors.push(Error::new(file.origin(), "the kustomization is empty"));
    }
    (Some(kustomization), errors)
}

/// kustomize reads its own files as kubectl reads YAML, and ignores all after the first document.
pub(crate) fn first_document(file: &File) -> Result<Node, Error> {
    let documents = parse(file.text()?, file.origin(), Dialect::Kubectl)?;
    Ok(documents.into_iter().next().unwrap_or_else(|| Node::null(file.origin())))
}

pub(crate) fn is_component(kustomization: &Node) -> bool {
    kustomization["kind"].text() == "Component"
}

impl Cache {
    fn decode(&self, file: &Arc<File>) -> Decoded {
        let key = Arc::as_ptr(file).addr();
        if let Some((_, known)) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let decoded = decode(file, Decoder::Strict);
        let entry = (file.clone(), decoded.clone());
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, entry);
        decoded
    }
}

fn check_type(kustomization: &Node) -> Option<Error> {
    let (kind, api_version) = (&kustomization["kind"], &kustomization["apiVersion"]);
    let required = match kind.text() {
        "" | "Kustomization" => "kustomize.config.k8s.io/v1beta1",
        "Component" => "kustomize.config.k8s.io/v1alpha1",
        _ => return Some(fault(kind, "kind must be Kustomization or Component")),
    };
    let is_wrong = api_version.non_empty().is_some_and(|written| written != required);
    is_wrong.then(|| fault(api_version, format!("apiVersion must be {required}")))
}

/// An empty list counts as content, except under the old names that are folded into new ones.
fn is_empty(kustomization: &Node) -> bool {
    kustomization.entries().all(|(key, value)| match key {
        "apiVersion" | "kind" => true,
        "bases" | "imageTags" | "helmChartInflationGenerator" => edit::is_empty(value),
        _ => value.is_null() || value.as_str() == Some(""),
    })
}
