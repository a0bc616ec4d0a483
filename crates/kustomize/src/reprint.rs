//! How values change when kustomize prints an object and reads it back, as it does on its way to
//! JSON: before a JSON patch, and at the end.

use groundup_manifest::{Error, Mapping, Node, Scalar, ScalarKind, Style};

use crate::substitute::fits_a_block;
use crate::{edit, fault};

pub(crate) fn reprint(object: &mut Node) {
    // Annotations have been rewritten as plain strings by then.
    edit::stringify_metadata(object, "annotations");
    let annotations = object["metadata"].get("annotations").cloned();
    if let Some(mut new) = edit::scalars(object, &reprinted) {
        if let Some(annotations) = annotations {
            new.set(&["metadata", "annotations"], annotations);
        }
        *object = new;
    }
}

/// JSON has only string keys, and kustomize does not convert others.
pub(crate) fn check_keys(object: &Node) -> Result<(), Error> {
    fn typed_key(node: &Node) -> Option<(&str, &Node)> {
        node.as_mapping().and_then(Mapping::typed_key)
    }
    let holder = object.entries().find_map(|(_, field)| field.find(&|it| typed_key(it).is_some()));
    match holder.and_then(typed_key) {
        Some((key, value)) => {
            Err(fault(value, format!("key `{key}` is no string: put it in quotes")))
        }
        None => Ok(()),
    }
}

fn reprinted(scalar: &Scalar) -> Option<Scalar> {
    let text = match (scalar.kind, scalar.style) {
        (ScalarKind::Timestamp, _) => rfc_3339(&scalar.text),
        (_, Style::Folded) if fits_a_block(&scalar.text) => refolded(&scalar.text),
        _ => return None,
    };
    Some(Scalar { style: Style::Quoted, ..Scalar::string(text) })
}

/// An unquoted date is read as a time, and printed in full.
fn rfc_3339(text: &str) -> String {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:0:0"));
    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let (time, fraction) = time.split_once('.').unwrap_or((time, ""));
    let padded = |text: &str, separator: &str| {
        text.split(separator).map(|part| format!("{part:0>2}")).collect::<Vec<_>>().join(separator)
    };
    let fraction = fraction.get(..9).unwrap_or(fraction).trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    let zone = if matches!(zone, "" | "+00:00" | "-00:00") { "Z" } else { zone };
    format!("{}T{}{point}{fraction}{zone}", padded(date, "-"), padded(time, ":"))
}

/// go-yaml's `>` block gains an empty line wherever an indented line follows an unindented one.
fn refolded(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut after_unindented = false;
    for line in text.split_inclusive('\n') {
        let is_indented = line.starts_with([' ', '\t']);
        if is_indented && after_unindented {
            result.push('\n');
        }
        if line != "\n" {
            after_unindented = !is_indented;
        }
        result.push_str(line);
    }
    result
}
