//! The values of a HelmRelease: `valuesFrom`, and then its own.

use groundup_helm::{set_literal_value, set_value};
use groundup_manifest::{Dialect, Error, Node, Object, Value, parse_embedded};
use groundup_model::{Obstacle, Part, Unseen};
use groundup_repo::charts::Values;
use groundup_repo::config_data;

use crate::load::Loaded;
use crate::spec::{ConfigRef, HelmRelease};

pub(crate) fn values_of(loaded: &Loaded, release: &Object, spec: &HelmRelease) -> Values {
    let mut values = Values::none(release.place());
    let (targeted, whole): (Vec<_>, Vec<_>) =
        spec.values_from.iter().partition(|entry| entry.target_path.non_empty().is_some());
    whole.iter().for_each(|entry| add(&mut values, loaded, entry));
    if spec.values.as_mapping().is_some() {
        values.tree.overlay(&spec.values);
    }
    targeted.iter().for_each(|entry| add(&mut values, loaded, entry));
    values
}

fn add(values: &mut Values, loaded: &Loaded, reference: &ConfigRef) {
    if let Err(error) = try_add(values, loaded, reference) {
        values.fault.get_or_insert(error);
    }
}

fn try_add(values: &mut Values, loaded: &Loaded, reference: &ConfigRef) -> Result<(), Error> {
    let ConfigRef { id, entry, .. } = reference;
    let key = reference.values_key.non_empty().unwrap_or("values.yaml");
    let data = loaded.get(id).and_then(config_data);
    let value = match data.map(|data| data.into_iter().rfind(|(name, _)| *name == key)) {
        Some(None) if reference.optional => return Ok(()),
        Some(None) => return Err(Error::new(&entry.origin, format!("{id} has no key {key}"))),
        found => found.flatten().and_then(|(_, value)| value),
    };
    match (reference.target_path.non_empty(), value) {
        (Some(path), Some(value)) if id.kind == "ConfigMap" && !reference.literal => {
            set_value(&mut values.tree, path, &value)
        }
        (Some(path), value) => {
            // One value from a Secret is a credential, and is better left unknown.
            let value = value.filter(|_| id.kind == "ConfigMap");
            set_literal_value(
                &mut values.tree,
                path,
                &value.unwrap_or_else(|| Node::string(format!("${{{key}}}"), &entry.origin)),
            )
        }
        (None, Some(text)) => {
            let maps =
                documents(&text)?.into_iter().filter(|document| document.as_mapping().is_some());
            maps.for_each(|map| values.tree.overlay(&map));
            Ok(())
        }
        (None, None) => {
            values.unseen = Some(Unseen::new(
                Part::ValuesIn(id.clone()),
                Obstacle::ValuesHidden,
                &entry.origin,
            ));
            Ok(())
        }
    }
}

/// The documents in `text`, in which whatever came from a Secret is still marked.
fn documents(text: &Node) -> Result<Vec<Node>, Error> {
    let values = parse_embedded(&text.exposed(), Dialect::Kubectl)?;
    if !text.has_marks() {
        return Ok(values);
    }
    let with_marks = parse_embedded(text, Dialect::Kubectl).ok().filter(|all| *all == values);
    Ok(with_marks.unwrap_or_else(|| values.iter().map(|document| marked(document, "")).collect()))
}

/// Each value is labelled by its path. Booleans stay unmarked: they are no secrets, and no message
/// shows one.
fn marked(node: &Node, path: &str) -> Node {
    match &node.value {
        Value::Mapping(map) => {
            let entry = |(key, value)| (key, marked(value, &format!("{path}.{key}")));
            Node::mapping(map.iter().map(entry), &node.origin)
        }
        Value::Sequence(items) => {
            Node::sequence(items.iter().map(|item| marked(item, path)), &node.origin)
        }
        Value::Scalar(_) if node.is_null() || node.as_bool().is_some() => node.clone(),
        Value::Scalar(_) => node.marked(&format!("${{{}}}", path.trim_start_matches('.'))),
    }
}
