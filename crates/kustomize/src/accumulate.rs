//! One kustomization's work, in kustomize's order: gather, generate, add components, transform.

use groundup_manifest::Node;
use groundup_model::{Obstacle, Part};

use crate::context::{Context, Entry};
use crate::finish::vars;
use crate::set::{Gap, Set};
use crate::{fault, generate, kustomization, plugin, transform};

/// A component is handed its includer's `set`; any other kustomization starts from nothing.
pub(crate) fn accumulate(context: &Context, kustomization: &Node, set: &mut Set) {
    let list = |field| kustomization[field].items();
    add_resources(context, list("resources").iter().chain(list("bases")), set);
    for entry in list("configurations") {
        let file = context.file(entry.text(), entry);
        if let Err(gap) = file.and_then(|file| Ok(set.config.read(&file)?)) {
            set.skip_objects(gap);
        }
    }
    for entry in list("crds").iter().chain(kustomization["openapi"].get("path")) {
        let unseen = Gap::unseen(Part::Schema(entry.text().into()), Obstacle::CustomSchema, entry);
        set.skip_objects(context.file(entry.text(), entry).err().unwrap_or(unseen));
    }
    generate::all(context, kustomization, set);
    for entry in list("components") {
        if let Err(gap) = add_component(context, entry, set) {
            set.skip_edits(gap);
        }
    }
    transform::all(context, kustomization, set);
    plugin::validate(context, list("validators"), set);
    list("vars").iter().for_each(|var| vars::declare(var, set));
}

pub(crate) fn add_resources<'a>(
    context: &Context,
    entries: impl IntoIterator<Item = &'a Node>,
    set: &mut Set,
) {
    for entry in entries {
        if let Err(gap) = add_resource(context, entry, set) {
            set.skip_objects(gap);
        }
    }
    if context.is_exhausted() {
        // The build has failed, and what was gathered would only be costly.
        set.resources.clear();
        set.doubt_searches();
    }
    set.refuse_duplicates();
}

fn add_resource(context: &Context, entry: &Node, set: &mut Set) -> Result<(), Gap> {
    match context.resolve(entry.text(), entry)? {
        _ if context.is_exhausted() => {}
        Entry::File(file) => {
            let before = set.resources.len();
            set.add_documents(file.documents()?);
            context.gather(entry, set.resources.len() - before)?;
        }
        Entry::Folder { remote, path } => {
            let context = context.enter(entry, remote.as_deref(), &path)?;
            let mut base = Set::default();
            if let Some(kustomization) = kustomization::load(&context, &entry.origin, &mut base) {
                if kustomization::is_component(&kustomization) {
                    let message = format!("`{}` is a Component, not a resource", entry.text());
                    return Err(fault(entry, message).into());
                }
                accumulate(&context, &kustomization, &mut base);
            }
            set.absorb(base);
        }
    }
    Ok(())
}

fn add_component(context: &Context, entry: &Node, set: &mut Set) -> Result<(), Gap> {
    let not_a_component = || fault(entry, format!("`{}` is not a Component", entry.text())).into();
    let Entry::Folder { remote, path } = context.resolve(entry.text(), entry)? else {
        return Err(not_a_component());
    };
    if context.is_exhausted() {
        return Ok(());
    }
    let context = context.enter(entry, remote.as_deref(), &path)?;
    if let Some(kustomization) = kustomization::load(&context, &entry.origin, set) {
        if !kustomization::is_component(&kustomization) {
            return Err(not_a_component());
        }
        accumulate(&context, &kustomization, set);
    }
    Ok(())
}
