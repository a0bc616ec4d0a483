//! The transformers behind a kustomization's own fields.

mod field_path;
mod image;
mod namespace;
mod replacement;

use groundup_manifest::{Dialect, Error, Node, Scalar};

pub(crate) use self::field_path::{lookup, split_field_path};
pub(crate) use self::image::image;
pub(crate) use self::namespace::Namespace;
pub(crate) use self::replacement::replacements;
use crate::config::{Config, Purpose};
use crate::context::Context;
use crate::field_spec::{FieldSpec, Gvk};
use crate::resource::Id;
use crate::set::Set;
use crate::{fault, patch, plugin};

#[derive(Clone, Copy)]
pub(crate) enum Affix {
    Prefix,
    Suffix,
}

/// Runs every transformer of a kustomization, in kustomize's order.
pub(crate) fn all(context: &Context, kustomization: &Node, set: &mut Set) {
    let list = |field| kustomization[field].items();
    let text = |field| kustomization.get(field).filter(|value| !value.text().is_empty());

    if let [first, ..] = list("patchesStrategicMerge") {
        patch::strategic_merge(context, list("patchesStrategicMerge"), first, set);
    }
    for entry in list("patches") {
        patch::any(context, entry, set).unwrap_or_else(|gap| set.skip_edits(gap));
    }
    if let Some(namespace) = text("namespace") {
        Namespace::new(namespace).apply(&set.config.fields(Purpose::Namespace), set);
    }
    if let Some(prefix) = text("namePrefix") {
        affix(Affix::Prefix, prefix, &set.config.fields(Purpose::Prefix), set);
    }
    if let Some(suffix) = text("nameSuffix") {
        affix(Affix::Suffix, suffix, &set.config.fields(Purpose::Suffix), set);
    }
    for entry in list("labels") {
        match label_fields(entry, &set.config) {
            Ok(fields) => pairs(&entry["pairs"], &fields, set),
            Err(error) => set.skip_edits(error),
        }
    }
    if let Some(labels) = kustomization.get("commonLabels") {
        pairs(labels, &set.config.fields(Purpose::CommonLabels), set);
    }
    if let Some(annotations) = kustomization.get("commonAnnotations") {
        pairs(annotations, &set.config.fields(Purpose::Annotations), set);
    }
    for entry in list("patchesJson6902") {
        let result = patch::json_6902(context, entry, &entry["patch"], set);
        result.unwrap_or_else(|gap| set.skip_edits(gap));
    }
    for entry in list("replicas") {
        replicas(entry, &set.config.fields(Purpose::Replicas), set);
    }
    for entry in list("images").iter().chain(list("imageTags")) {
        image(entry, &set.config.fields(Purpose::Images), set).unwrap_or_else(|e| set.fail(e));
    }
    replacements(context, &kustomization["replacements"], set);
    plugin::transform(context, list("transformers"), set);
}

/// Adds `text` to one end of names.
pub(crate) fn affix(end: Affix, text: &Node, fields: &[FieldSpec], set: &mut Set) {
    let Some(affix) = text.non_empty() else { return };
    set.edit_each(|resource| {
        if has_fixed_name(&resource.original_id()) {
            return Ok(());
        }
        for field in fields {
            if field.has_path(&["metadata", "name"]) && field.gvk.matches(&resource.original_id()) {
                resource.remember_id();
                match end {
                    Affix::Prefix => resource.prefixes.push(affix.into()),
                    Affix::Suffix => resource.suffixes.push(affix.into()),
                }
            }
            field.update(&mut resource.object, Some(&text.origin), &mut |name| {
                let renamed = match end {
                    Affix::Prefix => format!("{affix}{}", scalar_text(name)?),
                    Affix::Suffix => format!("{}{affix}", scalar_text(name)?),
                };
                // The name keeps its place, which stands for the whole object.
                Ok(Some(Node::string(renamed, &name.origin)))
            })?;
        }
        Ok(())
    });
}

/// Sets labels or annotations.
pub(crate) fn pairs(pairs: &Node, fields: &[FieldSpec], set: &mut Set) {
    if pairs.entries().next().is_none() {
        return;
    }
    let mut add = |map: &Node| {
        if map.as_mapping().is_none() && !map.is_null() {
            return Err(fault(map, "expected a map of labels or annotations"));
        }
        Ok(Some(Node::mapping(map.entries().chain(pairs.entries()).map(owned), &map.origin)))
    };
    set.edit_each(|resource| {
        let object = &mut resource.object;
        fields.iter().try_for_each(|field| field.update(object, Some(&pairs.origin), &mut add))
    });
}

/// Sets the replica count of the workloads that have, or had, the entry's name.
pub(crate) fn replicas(entry: &Node, fields: &[FieldSpec], set: &mut Set) {
    let name = entry["name"].text();
    let count = Scalar::plain(entry["count"].as_int().unwrap_or(0).to_string(), Dialect::Kustomize);
    let count = Node::scalar(count, entry["count"].origin.or(&entry.origin));
    let mut found = false;
    set.edit_each(|resource| {
        for field in fields {
            if resource.ids().any(|id| id.name == name && field.gvk.matches(&id)) {
                found = true;
                field.update(&mut resource.object, Some(&count.origin), &mut |old| {
                    scalar_text(old).map(|_| Some(patch::in_style_of(old, &count)))
                })?;
            }
        }
        Ok(())
    });
    if !found {
        set.not_found(fault(entry, format!("no workload with replicas is named `{name}`")));
    }
}

/// The fields that one entry of `labels` sets.
fn label_fields(entry: &Node, config: &Config) -> Result<Vec<FieldSpec>, Error> {
    let mut defaults = config.fields(Purpose::Labels);
    if entry["includeSelectors"].is_true() {
        defaults.extend(config.fields(Purpose::CommonLabels));
    } else if entry["includeTemplates"].is_true() {
        defaults.extend(config.fields(Purpose::TemplateLabels));
    } else {
        defaults.push(FieldSpec::new(Gvk::default(), "metadata/labels", true));
    }
    let mut fields = FieldSpec::list(&entry["fields"]);
    for default in defaults {
        match fields.iter().find(|field| field.shadows(&default)) {
            Some(field) if field.contradicts(&default) => {
                return Err(fault(entry, "a field differs in `create` from the built-in one"));
            }
            Some(_) => {}
            None => fields.push(default),
        }
    }
    Ok(fields)
}

fn has_fixed_name(id: &Id) -> bool {
    matches!(
        (id.group, id.kind),
        (_, "CustomResourceDefinition" | "Namespace") | ("apiregistration.k8s.io", "APIService")
    )
}

fn scalar_text(node: &Node) -> Result<&str, Error> {
    let is_scalar = node.as_scalar().is_some();
    is_scalar
        .then(|| node.text())
        .ok_or_else(|| fault(node, "expected a scalar, not a map or list"))
}

fn owned<'a>((key, value): (&'a str, &Node)) -> (&'a str, Node) {
    (key, value.clone())
}
