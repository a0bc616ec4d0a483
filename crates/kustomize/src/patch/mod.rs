//! Reading patches and finding their targets.

mod cache;
mod json;
mod merge_keys;
mod strategic;

use std::sync::Arc;

use groundup_manifest::{Dialect, Error, File, Node, Object, Scalar, parse};
use groundup_model::{Obstacle, Part};

pub(crate) use self::cache::Cache;
pub(crate) use self::strategic::in_style_of;
use crate::context::Context;
use crate::resource::{self, Id, Resource};
use crate::selector::Selector;
use crate::set::{Gap, Set};
use crate::{edit, fault, plugin};

/// The text of a patch.
enum Body<'a> {
    Inline(Node, &'a Cache),
    File(Arc<File>),
}

/// One entry of `patches`, which may be of either type.
pub(crate) fn any(context: &Context, entry: &Node, set: &mut Set) -> Result<(), Gap> {
    let body = Body::of(context, entry, trimmed(&entry["patch"]))?;
    let target = entry.get("target").map(Selector::parse).transpose()?;
    // A repeated key does no harm in a patch until it is copied into an object.
    let documents = body.parse(Dialect::Kustomize).or_else(|_| body.parse(Dialect::Kubectl))?;
    if documents.first().is_some_and(|first| !first.items().is_empty()) {
        let target = target.ok_or_else(|| fault(entry, "a JSON patch needs a target"))?;
        let operations = body.operations()?;
        edit_targets(&target, set, |resource| {
            resource.remember_id();
            json::apply(&operations, resource)
        })?;
        return Ok(());
    }
    let options = &entry["options"];
    match (target, &merge_patches(&documents)?[..]) {
        (None, patches) => patches.iter().for_each(|patch| merge_by_name(patch, options, set)),
        (Some(_), []) => {}
        (Some(target), [patch]) => {
            let patch = for_any_target(patch);
            edit_targets(&target, set, |resource| strategic::apply(&patch, options, resource))?;
        }
        (Some(_), _) => {
            return Err(fault(entry, "a patch with a target must be one document").into());
        }
    }
    drop_deleted(set);
    Ok(())
}

/// One entry of `patchesJson6902`.
pub(crate) fn json_6902(
    context: &Context,
    entry: &Node,
    inline: &Node,
    set: &mut Set,
) -> Result<(), Gap> {
    if entry["target"]["name"].text().is_empty() {
        return Err(fault(entry, "the patch's target needs a name").into());
    }
    let operations = match inline.as_sequence() {
        // Flux's older APIs hold a patch as a tree.
        Some(operations) => operations.to_vec(),
        None => Body::of(context, entry, inline.clone())?.operations()?,
    };
    if operations.is_empty() {
        return Err(fault(entry, "the patch is empty").into());
    }
    let target = Selector::parse(&entry["target"])?;
    Ok(edit_targets(&target, set, |resource| json::apply(&operations, resource))?)
}

/// All of `patchesStrategicMerge`, whose entries are paths or patches.
pub(crate) fn strategic_merge<'a>(
    context: &Context,
    entries: impl IntoIterator<Item = &'a Node>,
    list: &Node,
    set: &mut Set,
) {
    let read = |entry: &Node| -> Result<Vec<Object>, Gap> {
        Ok(match plugin::inline_documents(entry) {
            Some(documents) => merge_patches(&documents)?,
            None => merge_patches(context.file(entry.text(), entry)?.documents()?)?,
        })
    };
    let loaded: Vec<_> = entries.into_iter().map(read).collect();
    if loaded.iter().all(|patches| patches.as_ref().is_ok_and(Vec::is_empty)) {
        return set.fail(fault(list, "the patches are all empty"));
    }
    let no_options = Node::null(&list.origin);
    for patches in loaded {
        match patches {
            Ok(patches) => patches.iter().map(with_string_metadata).for_each(|patch| {
                merge_by_name(&patch, &no_options, set);
            }),
            Err(gap) => set.skip_edits(gap),
        }
    }
    drop_deleted(set);
}

impl<'a> Body<'a> {
    fn of(context: &Context<'a>, entry: &Node, inline: Node) -> Result<Self, Gap> {
        match (entry["path"].non_empty(), inline.non_empty()) {
            (Some(path), None) => Ok(Self::File(context.file(path, &entry["path"])?)),
            (None, Some(_)) => Ok(Self::Inline(inline, &context.kustomize.patches)),
            _ => Err(fault(entry, "a patch needs either a path or a text").into()),
        }
    }

    fn parse(&self, dialect: Dialect) -> Result<Vec<Node>, Error> {
        match self {
            Self::Inline(text, cache) => cache.parse(text, dialect),
            Self::File(file) if dialect == Dialect::Kustomize => file.documents().map(Vec::from),
            Self::File(file) => parse(file.text()?, file.origin(), dialect),
        }
    }

    /// The operations of a JSON patch.
    fn operations(&self) -> Result<Vec<Node>, Error> {
        let text = match self {
            Self::Inline(text, _) => text.text(),
            Self::File(file) => file.text()?,
        };
        let Some(list) = self.parse(Dialect::Kubectl)?.into_iter().next() else {
            return Ok(Vec::new());
        };
        if text.starts_with('[') && text.parse::<serde_json::Value>().is_err() {
            return Err(fault(&list, "a patch that starts with `[` must be strict JSON"));
        }
        let operations =
            list.as_sequence().filter(|all| all.iter().all(|it| it.as_mapping().is_some()));
        operations.map(Vec::from).ok_or_else(|| fault(&list, "expected a list of operations"))
    }
}

/// kustomize trims an inline patch, and so takes the last newline from a block at its end.
fn trimmed(patch: &Node) -> Node {
    let Some(scalar) = patch.as_scalar().filter(|_| !patch.is_null()) else { return patch.clone() };
    let blank = &scalar.text[..scalar.text.len() - scalar.text.trim_start().len()];
    // The blank lines at the start stay, so that the others keep their numbers.
    let lines = "\n".repeat(blank.matches('\n').count());
    let text = match scalar.text.trim() {
        "" => String::new(),
        text => lines + text,
    };
    Node::scalar(Scalar { text: text.into(), ..scalar.clone() }, &patch.origin)
}

fn merge_patches(documents: &[Node]) -> Result<Vec<Object>, Error> {
    let as_patch =
        |error: Error| Error { message: format!("the patch is {}", error.message), ..error };
    resource::objects(documents).into_iter().map(|patch| patch.map_err(as_patch)).collect()
}

/// A patch with a target keeps each object's own version.
fn for_any_target(patch: &Object) -> Object {
    let mut patch = with_string_metadata(patch);
    edit::remove(&mut patch, "apiVersion");
    patch
}

/// On some routes kustomize turns a patch's labels and annotations into strings, `null` too.
fn with_string_metadata(patch: &Object) -> Object {
    let mut patch = patch.clone();
    edit::stringify_metadata(&mut patch, "labels");
    edit::stringify_metadata(&mut patch, "annotations");
    patch
}

fn edit_targets(
    target: &Selector,
    set: &mut Set,
    mut edit: impl FnMut(&mut Resource) -> Result<(), Error>,
) -> Result<(), Error> {
    let chosen = set.resources.iter().map(|resource| target.targets(resource));
    let mut chosen = chosen.collect::<Result<Vec<bool>, Error>>()?.into_iter();
    set.edit_each(|resource| if chosen.next() == Some(true) { edit(resource) } else { Ok(()) });
    Ok(())
}

/// Applies a patch to the one object that has, or had, the identity that the patch gives.
fn merge_by_name(patch: &Object, options: &Node, set: &mut Set) {
    let id = Id::of(patch);
    let error = |problem| Error::new(patch.place(), format!("the patch for {id} {problem}"));
    match set.positions(|other| other == id)[..] {
        [] if id.name.starts_with("ENC[") => {
            set.skip_edits(Gap::unseen(Part::Patch, Obstacle::EncryptedTarget, patch));
        }
        [] => set.not_found(error("matches no object")),
        [index] => {
            let resource = &mut set.resources[index];
            if let Err(error) = strategic::apply(patch, options, resource) {
                (resource.uncertain, resource.misses_an_edit) = (true, true);
                set.fail(error);
            }
        }
        _ => set.fail(error("matches more than one object")),
    }
}

fn drop_deleted(set: &mut Set) {
    set.resources.retain(|resource| !resource.object.is_null());
}
