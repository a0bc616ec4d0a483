//! JSON patches (RFC 6902), with the liberties of the Go library that kustomize uses.

use groundup_manifest::{Error, Node, Scalar, ScalarKind, Style, secret};

use crate::reprint::reprint;
use crate::resource::Resource;
use crate::substitute::needs_quotes;
use crate::{edit, fault};

/// Applies all the operations, or none.
pub(super) fn apply(operations: &[Node], resource: &mut Resource) -> Result<(), Error> {
    let mut object = resource.object.0.clone();
    reprint(&mut object);
    // Patches rely on this: `add /metadata/annotations/x` works on an object that has none.
    if resource.has_build_annotations() && object["metadata"]["annotations"].is_null() {
        let origin = operations.first().map_or(&object.origin, |first| &first.origin);
        let annotations = Node::empty_mapping(origin);
        object.set(&["metadata", "annotations"], annotations);
    }
    for operation in operations {
        run(operation, &mut object).map_err(|problem| {
            let (name, path) = (operation["op"].text(), operation["path"].text());
            fault(operation, format!("cannot {name} `{path}` in {}: {problem}", resource.id()))
        })?;
    }
    edit::stringify_metadata(&mut object, "annotations");
    resource.object.0 = edit::scalars(&object, &through_json).unwrap_or(object);
    Ok(())
}

type Outcome<T = ()> = Result<T, &'static str>;

fn run(operation: &Node, object: &mut Node) -> Outcome {
    let pointer = |key| operation[key].as_str().ok_or("the operation lacks a path");
    let path = pointer("path")?;
    let value = || operation.get("value").cloned().unwrap_or_else(|| Node::null(&operation.origin));
    match operation["op"].text() {
        "add" => add(object, path, value()),
        "remove" => remove(object, path).map(drop),
        "replace" if path.is_empty() => {
            *object = Some(value()).filter(|new| new.as_mapping().is_some()).ok_or("not a map")?;
            Ok(())
        }
        "replace" => replace(object, path, value()),
        "move" => {
            let moved = taken(object, pointer("from")?, remove)?;
            add(object, path, moved)
        }
        "copy" => {
            let copied = taken(object, pointer("from")?, get)?;
            add(object, path, copied)
        }
        "test" if path.is_empty() => (*object == value()).then_some(()).ok_or("the value differs"),
        "test" => (get(object, path)? == value()).then_some(()).ok_or("the value differs"),
        _ => Err("there is no such operation"),
    }
}

/// What `take` gives for `path`, marked if it is a Secret's value.
fn taken(
    object: &mut Node,
    path: &str,
    take: fn(&mut Node, &str) -> Outcome<Node>,
) -> Outcome<Node> {
    let is_secret = get(&mut secret::marked_in(object), path).is_ok_and(|it| it.has_marks());
    take(object, path).map(|value| if is_secret { value.marked(secret::HIDDEN) } else { value })
}

fn add(object: &mut Node, path: &str, value: Node) -> Outcome {
    if !edit::fits(&value, path.matches('/').count()) {
        return Err(edit::TOO_LARGE);
    }
    let (parent, step) = parent(object, path)?;
    match parent.as_sequence_mut() {
        Some(items) if step == "-" => items.push(value),
        Some(items) => items.insert(index(&step, items.len() + 1)?, value),
        None => parent.set(&[&step], value),
    }
    Ok(())
}

/// Replacing a key that is absent adds it.
fn replace(object: &mut Node, path: &str, value: Node) -> Outcome {
    if parent(object, path)?.0.as_sequence().is_some() {
        remove(object, path)?;
    }
    add(object, path, value)
}

fn remove(object: &mut Node, path: &str) -> Outcome<Node> {
    let (parent, step) = parent(object, path)?;
    match parent.as_sequence_mut() {
        Some(items) => Ok(items.remove(index(&step, items.len())?)),
        None => edit::remove(parent, &step).ok_or("it does not exist"),
    }
}

/// A key that is absent reads as null.
fn get(object: &mut Node, path: &str) -> Outcome<Node> {
    let (parent, step) = parent(object, path)?;
    match parent.as_sequence() {
        Some(items) => Ok(items[index(&step, items.len())?].clone()),
        None => Ok(parent[&step].clone()),
    }
}

/// The map or list that holds `path`, and the last step. What precedes the first `/` is ignored.
fn parent<'a>(object: &'a mut Node, path: &str) -> Outcome<(&'a mut Node, String)> {
    let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
    let (steps, last) = path.rsplit_once('/').ok_or("a path starts with `/`")?;
    let mut node = object;
    for step in steps.split('/').skip(1).map(unescape) {
        let child = if node.as_sequence().is_some() {
            node.as_sequence_mut().and_then(|all| index(&step, all.len()).ok().map(|i| &mut all[i]))
        } else {
            node.as_mapping_mut().and_then(|mapping| mapping.get_mut(&step))
        };
        node =
            child.filter(|child| child.as_scalar().is_none()).ok_or("its parent does not exist")?;
    }
    Ok((node, unescape(last)))
}

/// A position below `length`. A negative one counts from the end.
fn index(step: &str, length: usize) -> Outcome<usize> {
    let index: isize = step.parse().map_err(|_| "a list needs an index")?;
    let position =
        if index < 0 { length.checked_add_signed(index) } else { Some(index.unsigned_abs()) };
    position.filter(|&position| position < length).ok_or("the index is out of range")
}

/// JSON forgets how a value was written, and a later merge patch can tell.
fn through_json(scalar: &Scalar) -> Option<Scalar> {
    match (scalar.kind, scalar.style) {
        (ScalarKind::Null, _) if scalar.text.is_empty() => {
            Some(Scalar { text: "null".into(), ..scalar.clone() })
        }
        (ScalarKind::String, Style::Quoted) if !needs_quotes(&scalar.text) => {
            Some(Scalar { style: Style::Plain, ..scalar.clone() })
        }
        (_, Style::Folded) => Some(Scalar { style: Style::Quoted, ..scalar.clone() }),
        _ => None,
    }
}
