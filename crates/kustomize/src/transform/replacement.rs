//! Copying a field of one object into fields of others.

use std::{iter, slice};

use groundup_manifest::{Dialect, Error, Node, Scalar, ScalarKind, Style, secret};

use super::field_path::{self, MAX_STEPS, Reached, Writer};
use super::scalar_text;
use crate::context::Context;
use crate::field_spec::Gvk;
use crate::resource::{Id, Resource, or_default};
use crate::secret::copied_from;
use crate::selector::Selector;
use crate::set::{Gap, Set};
use crate::shape::{Decoder, REPLACEMENT};
use crate::{edit, fault, kustomization};

const DEFAULT_FIELD: &str = "metadata.name";

/// Carries out a list of replacements, each given inline or in a file.
pub(crate) fn replacements(context: &Context, entries: &Node, set: &mut Set) {
    for entry in entries.items() {
        let result = load(context, entry)
            .and_then(|loaded| Ok(loaded.iter().try_for_each(|each| replace(each, set))?));
        result.unwrap_or_else(|gap| set.skip_edits(gap));
    }
}

/// What text becomes in a field that had no type.
pub(super) fn untyped(text: &str) -> Scalar {
    Scalar::plain(text, Dialect::Kustomize)
}

fn load(context: &Context, entry: &Node) -> Result<Vec<Node>, Gap> {
    let Some(path) = entry["path"].non_empty() else { return Ok(vec![entry.clone()]) };
    if entry.get("source").is_some() || !entry["targets"].items().is_empty() {
        return Err(fault(entry, "a replacement has both a path and inline fields").into());
    }
    let document = kustomization::first_document(&*context.file(path, &entry["path"])?)?;
    let decode = |node| {
        let (replacement, errors) = REPLACEMENT.decode(node, Decoder::Lenient);
        errors.into_iter().next().map_or(Ok(replacement), |error| Err(error.into()))
    };
    document.as_sequence().unwrap_or(slice::from_ref(&document)).iter().map(decode).collect()
}

fn replace(replacement: &Node, set: &mut Set) -> Result<(), Error> {
    let parts = ["source", "sourceValue", "targets"].map(|key| replacement.get(key));
    let value = match parts {
        [Some(source), None, Some(_)] => read_source(source, set)?,
        [None, Some(value), Some(_)] => Some(value.clone()),
        _ => return Err(fault(replacement, "a replacement needs one source, and targets")),
    };
    let targets = replacement["targets"].items();
    targets.iter().try_for_each(|target| write_target(target, value.as_ref(), set))
}

/// `None` if the value is not there.
fn read_source(source: &Node, set: &mut Set) -> Result<Option<Node>, Error> {
    let gvk = Gvk::from_node(source);
    let (name, namespace) = (source["name"].non_empty(), source["namespace"].non_empty());
    let selects = |id: Id| {
        gvk.matches(&id)
            && name.is_none_or(|name| name == id.name)
            && namespace.is_none_or(|namespace| namespace == or_default(id.namespace))
    };
    let mut selected = set.resources.iter().filter(|resource| ids(resource).any(selects));
    let Some(resource) = selected.next() else {
        set.not_found(fault(source, "no object matches the replacement's source"));
        return Ok(None);
    };
    if selected.next().is_some() {
        return Err(fault(source, "more than one object matches the replacement's source"));
    }
    let path = source["fieldPath"].non_empty().unwrap_or(DEFAULT_FIELD);
    let steps = field_path::split_field_path(path);
    match field_path::lookup(&resource.object, &steps).filter(|value| !edit::is_empty(value)) {
        Some(value) if edit::fits(value, MAX_STEPS) => {
            cut(&copied_from(&resource.object, &steps, value), &source["options"]).map(Some)
        }
        _ if resource.uncertain => Ok(None),
        Some(_) => Err(fault(source, edit::TOO_LARGE)),
        None => Err(fault(source, format!("{} has no field `{path}`", resource.id()))),
    }
}

/// The part of `value` that the options pick.
fn cut(value: &Node, options: &Node) -> Result<Node, Error> {
    let Some(delimiter) = options["delimiter"].non_empty() else { return Ok(value.clone()) };
    let index = usize::try_from(options["index"].as_int().unwrap_or(0)).ok();
    let part = |text: &str| Some(text.trim().split(delimiter).nth(index?)?.to_owned());
    let text = scalar_text(value)?;
    if part(&secret::expose(text)).is_none() {
        return Err(fault(options, "the source has no part at this index"));
    }
    Ok(Node::string(secret::map(text, |text| part(text).unwrap_or_default()), &value.origin))
}

/// With no `value`, the objects that it would have changed become uncertain.
fn write_target(target: &Node, value: Option<&Node>, set: &mut Set) -> Result<(), Error> {
    let select = target.get("select").ok_or_else(|| fault(target, "a target needs `select`"))?;
    let select = Selector::parse(select)?;
    let rejects = target["reject"].items().iter().map(|node| Ok((node, Selector::parse(node)?)));
    let rejects = rejects.collect::<Result<Vec<_>, Error>>()?;
    let default = [Node::string(DEFAULT_FIELD, &target.origin)];
    let paths = Some(target["fieldPaths"].items()).filter(|paths| !paths.is_empty());
    let options = &target["options"];

    set.edit_each(|resource| {
        if !is_selected(resource, &select, &rejects)? {
            return Ok(());
        }
        let Some(value) = value else {
            resource.uncertain = true;
            return Ok(());
        };
        let write = &|field: &mut Node, reached| write(field, reached, value, options);
        for path in paths.unwrap_or(&default) {
            let writer = Writer { path, create: options["create"].is_true(), write };
            let mut object = resource.object.clone();
            if writer.run(&mut object)? == 0 {
                let message = format!("{} has no field `{}`", resource.id(), path.text());
                return Err(fault(path, message));
            }
            resource.object = object;
        }
        Ok(())
    });
    Ok(())
}

/// A `reject` entry rejects by identity and by metadata, each on its own.
fn is_selected(
    resource: &Resource,
    select: &Selector,
    rejects: &[(&Node, Selector)],
) -> Result<bool, Error> {
    let has_id = |selector: &Selector| ids(resource).any(|id| selector.matches_id(&id));
    if !select.matches_metadata(&resource.object)? || !has_id(select) {
        return Ok(false);
    }
    for (node, reject) in rejects {
        let gives = |keys: &[&str]| keys.iter().any(|key| node[key].non_empty().is_some());
        if (gives(&["group", "version", "kind", "name", "namespace"]) && has_id(reject))
            || (gives(&["labelSelector", "annotationSelector"])
                && reject.matches_metadata(&resource.object)?)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Replacements see the current namespace as it is written.
fn ids(resource: &Resource) -> impl Iterator<Item = Id<'_>> {
    let current = Id { namespace: resource.object.namespace(), ..resource.id() };
    iter::once(current).chain(resource.former_ids())
}

/// A scalar field takes only the text of the value, and keeps its own type.
fn write(field: &mut Node, reached: Reached, value: &Node, options: &Node) -> Result<(), Error> {
    let text = match options["delimiter"].non_empty().filter(|_| reached != Reached::Embedded) {
        Some(delimiter) => {
            let index = options["index"].as_int().unwrap_or(0);
            let part = secret::map(value.text(), |text| text.trim().into());
            splice(scalar_text(field)?, delimiter, index, &part)
        }
        None => value.text().to_owned(),
    };
    let is_new = reached == Reached::Created && field.is_null();
    let Some(old) = field.as_scalar().filter(|_| !is_new || value.as_scalar().is_some()) else {
        *field = value.clone();
        return Ok(());
    };
    let new = untyped(&text);
    let scalar = match (old.kind, new.kind) {
        _ if is_new => new,
        (ScalarKind::String, _) if old.style == Style::Plain => Scalar::string(text),
        (ScalarKind::String, _) => Scalar { style: Style::Quoted, ..Scalar::string(text) },
        (ScalarKind::Float, ScalarKind::Int) => new,
        (was, is) if was == is => new,
        _ => return Err(fault(field, "a replacement puts a value of another type in this field")),
    };
    *field = Node::scalar(scalar, &value.origin);
    Ok(())
}

/// Replaces one part of `text`. An index out of range adds a part at that end.
fn splice(text: &str, delimiter: &str, index: i64, part: &str) -> String {
    let mut parts: Vec<&str> = text.split(delimiter).collect();
    match usize::try_from(index) {
        Ok(index) if index < parts.len() => parts[index] = part,
        Ok(_) => parts.push(part),
        Err(_) => parts.insert(0, part),
    }
    parts.join(delimiter)
}
