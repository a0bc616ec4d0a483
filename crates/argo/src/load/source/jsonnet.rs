//! The Jsonnet files of a directory.

use std::collections::BTreeMap;
use std::sync::Arc;

use groundup_catalogue::symbol;
use groundup_manifest::Tree;
use groundup_manifest::{Error, path};
use groundup_model::{Doubt, Obstacle, Part};
use groundup_template::{Failure, Jsonnet, JsonnetValue};

use super::directory::add_objects;
use super::environment::substituted;
use super::reading::Reading;
use crate::spec::{JsonnetVariable, Source};

/// Adds the objects of `file`, which lies in the source's `folder` or below it.
pub(super) fn read_jsonnet(
    reading: &mut Reading,
    source: &Source,
    tree: &Arc<Tree>,
    folder: &str,
    file: &str,
    has_plugin: bool,
) {
    let settings = &source.directory.jsonnet;
    let libraries = settings.libs.iter().filter_map(|library| path::join("", library.text()));
    // A plugin may pass more variables, as may whatever syncs an assumed root. Discovery does not
    // know the plugins.
    let may_get_more = has_plugin || reading.unit.assumed || reading.loader.only.is_some();
    let jsonnet = Jsonnet {
        file: file.into(),
        libraries: [folder.into()].into_iter().chain(libraries).collect(),
        external_variables: values(reading, source, &settings.ext_vars),
        arguments: values(reading, source, &settings.tlas),
        may_get_more,
    };
    let mut inputs = jsonnet.external_variables.values().chain(jsonnet.arguments.values());
    let has_an_unknown =
        inputs.any(|(JsonnetValue::Text(text) | JsonnetValue::Code(text))| symbol::is_in(text));
    let unit = &mut *reading.unit;
    if has_an_unknown {
        unit.doubt.get_or_insert(Doubt::UnknownUnitValues);
    }
    let output = groundup_repo::jsonnet::evaluate(reading.loader.repository, tree, &jsonnet)
        .and_then(|values| match values.iter().find(|value| value["kind"].non_empty().is_none()) {
            Some(value) => Err(Failure::Invalid(Error::new(
                &value.origin,
                "the Jsonnet must give an object with a `kind`, or an array of such",
            ))),
            None => Ok(values),
        });
    match output {
        Ok(values) => {
            unit.assumptions.has_unknown_values |= has_an_unknown || may_get_more;
            add_objects(unit, values);
        }
        Err(Failure::Invalid(error)) if !has_an_unknown && !may_get_more => unit.fail(error),
        Err(Failure::Invalid(error) | Failure::Unsupported(error)) => {
            let why = Obstacle::Error(error.message);
            unit.record_unread(Part::File(file.into()), why, &error.origin, "");
        }
    }
}

fn values(
    reading: &Reading,
    source: &Source,
    variables: &[JsonnetVariable],
) -> BTreeMap<String, JsonnetValue> {
    let value = |variable: &JsonnetVariable| {
        let value = if variable.is_code { JsonnetValue::Code } else { JsonnetValue::Text };
        (variable.name.text().into(), value(substituted(reading, source, variable.value.text())))
    };
    variables.iter().map(value).collect()
}
