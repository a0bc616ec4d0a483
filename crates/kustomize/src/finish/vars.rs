//! `vars`: the deprecated `$(NAME)` references to fields of other objects.

use groundup_manifest::{Node, ScalarKind, split_api_version};
use rustc_hash::FxHashMap;

use crate::config::Purpose;
use crate::edit::{self, Edit};
use crate::fault;
use crate::resource::Resource;
use crate::secret::copied_from;
use crate::set::Set;
use crate::transform::{lookup, split_field_path};

type Values = FxHashMap<String, Node>;

/// Marks the object that `var` reads, so that it is found after any renaming.
pub(crate) fn declare(var: &Node, set: &mut Set) {
    let target = &var["objref"];
    let (group, version) = match target["apiVersion"].non_empty() {
        Some(api_version) => split_api_version(api_version),
        None => (target["group"].text(), target["version"].text()),
    };
    let wanted = (group, version, target["kind"].text(), target["name"].text());
    let namespace = target["namespace"].non_empty();
    let found = set.positions(|id| {
        (id.group, id.version, id.kind, id.name) == wanted
            && (id.is_cluster_scoped() || namespace.is_none_or(|it| it == id.namespace))
    });
    match found[..] {
        [] => {}
        [index] => set.resources[index].vars.push(var["name"].text().into()),
        _ => return set.fail(fault(var, "more than one object matches the var")),
    }
    set.vars.push(var.clone());
}

pub(super) fn resolve(set: &mut Set) {
    let values = read_values(set);
    if values.is_empty() {
        return;
    }
    let fields = set.config.fields(Purpose::Vars);
    let mut edit = |field: &Node| match field.as_scalar() {
        Some(_) => expand(field, &values),
        None => edit::children(field, |_, child| expand(child, &values)),
    };
    set.edit_each(|resource| {
        fields.iter().try_for_each(|field| field.update(&mut resource.object, None, &mut edit))
    });
}

fn read_values(set: &mut Set) -> Values {
    let mut values = Values::default();
    for var in std::mem::take(&mut set.vars) {
        let name = var["name"].text();
        let path = var["fieldref"]["fieldPath"].non_empty().unwrap_or("metadata.name");
        let source = set.resources.iter().find(|it| it.vars.iter().any(|var| var == name));
        let steps = steps(path);
        let read = |source: &Resource| {
            lookup(&source.object, &steps).map(|value| copied_from(&source.object, &steps, value))
        };
        let Some(value) = source.and_then(read) else {
            set.not_found(fault(&var, format!("var `{name}` matches no field of any object")));
            continue;
        };
        if values.insert(name.to_owned(), value).is_some() {
            set.fail(fault(&var, format!("var `{name}` is already defined")));
        }
    }
    values
}

/// As in a replacement's path, but an index may also follow its key: `ports[0].port`.
fn steps(path: &str) -> Vec<String> {
    let split = |step: String| match step.strip_suffix(']').and_then(|it| it.rsplit_once('[')) {
        Some((key, index)) if index.parse::<usize>().is_ok() => vec![key.into(), index.into()],
        _ => vec![step],
    };
    split_field_path(path).into_iter().flat_map(split).collect()
}

/// A string that is one reference and nothing else takes the value's type.
fn expand(node: &Node, values: &Values) -> Edit {
    let is_string = node.as_scalar().is_some_and(|scalar| scalar.kind == ScalarKind::String);
    if !is_string || !node.text().contains('$') {
        return Ok(None);
    }
    let mut expanded = String::new();
    let mut rest = node.text();
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        let Some((name, after)) = after.strip_prefix('(').and_then(|it| it.split_once(')')) else {
            expanded.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        match values.get(name).filter(|value| value.as_scalar().is_some()) {
            Some(value) if node.text().len() == name.len() + "$()".len() => {
                return Ok(Some(value.clone()));
            }
            Some(value) => expanded.push_str(value.text()),
            None => expanded.extend(["$(", name, ")"]),
        }
        rest = after;
    }
    Ok(Some(Node::string(expanded + rest, &node.origin)))
}
