//! The values of a chart: its files, then those written in place, then its parameters.

use std::sync::Arc;

use groundup_catalogue::symbol;
use groundup_helm::{set_literal_value, set_value};
use groundup_manifest::{Dialect, Error, File, Node, Origin, SmolStr, parse, parse_embedded, path};
use groundup_model::{Doubt, Obstacle, Part, Unseen};
use groundup_repo::charts::{Files, Values};

use super::environment::{holds_an_unknown, substituted};
use super::reading::Reading;
use crate::load::fitting::fitting_file;
use crate::load::glob::glob;
use crate::load::remote::{Checkout, find_checkout, hides};
use crate::spec::{InlineValues, Source};

/// `place` is the chart's folder, unless it is published.
pub(super) fn helm_values(
    reading: &Reading,
    source: &Source,
    files: Option<&Files>,
    place: Option<(&Checkout, &str)>,
    origin: &Origin,
) -> Values {
    let (settings, mut values) = (&source.helm, Values::none(origin));
    for entry in &settings.value_files {
        // A reference to another source is no variable.
        let (reference, rest) = entry.text().split_at(reference_length(reading, entry.text()));
        let written = format!("{reference}{}", substituted(reading, source, rest));
        match value_files(reading, &written, files, place) {
            Ok(found) if found.is_empty() && !settings.ignore_missing_value_files => {
                values.fault.get_or_insert(Error::new(
                    &entry.origin,
                    format!("its values file {written} does not exist"),
                ));
            }
            Ok(found) => found.iter().for_each(|file| add_file(&mut values, file)),
            Err(mut why) => {
                if let Some((name, file)) = fitting_values(reading, &written) {
                    add_file(&mut values, &file);
                    why = Obstacle::Doubt(Doubt::FittingPath(name));
                }
                let what = Part::ValuesFile(path::file_name(&written).into())
                    .wanted_by(reading.unit.object.id());
                values.unseen = Some(Unseen::new(what, why, &entry.origin));
            }
        }
    }
    match &settings.values {
        Some(InlineValues::Object(object)) => add(&mut values, Ok(vec![object.clone()])),
        Some(InlineValues::Yaml(text)) => match parse_embedded(text, Dialect::Kubectl) {
            // `[${NAME}]` is bad YAML only while the value is unknown.
            Err(error) if holds_an_unknown(reading, text.text()) => {
                let what = Part::ValuesIn(reading.unit.object.id());
                values.unseen = Some(Unseen::new(what, Obstacle::HoldsUnknownValue, &error.origin));
            }
            documents => add(&mut values, documents),
        },
        Some(InlineValues::NotText(origin)) => {
            values.fault =
                Some(Error::new(origin, "`helm.values` must be text; `valuesObject` takes a map"));
        }
        None => {}
    }
    for parameter in &settings.parameters {
        let text = parameter
            .value
            .as_ref()
            .map_or("${file}".into(), |value| substituted(reading, source, value.text()));
        let is_typed = !parameter.force_string && (!text.contains(',') || text.starts_with('{'));
        let set = if is_typed { set_value } else { set_literal_value };
        let outcome =
            set(&mut values.tree, parameter.name.text(), &Node::string(text, &parameter.origin));
        values.fault = values.fault.take().or(outcome.err());
    }
    values
}

/// How much of `written` is a `$ref`. With several sources, Argo CD takes any first `$word` for one.
fn reference_length(reading: &Reading, written: &str) -> usize {
    let first = written.split('/').next().unwrap_or_default();
    let is_one = first.starts_with('$') && !first.contains("ARGOCD_");
    if is_one && reading.unit.spec.application.is_multi_source() { first.len() } else { 0 }
}

/// The files that an entry of `valueFiles` names, or why that is not known.
fn value_files(
    reading: &Reading,
    written: &str,
    files: Option<&Files>,
    place: Option<(&Checkout, &str)>,
) -> Result<Vec<Arc<File>>, Obstacle> {
    if symbol::is_in(written) {
        return Err(Obstacle::HoldsUnknownValue);
    }
    if written.contains("://") {
        return Err(Obstacle::ValuesElsewhere);
    }
    let application = &reading.unit.spec.application;
    let referenced = application.resolve_ref(written);
    if application.is_multi_source() && written.starts_with('$') && referenced.is_none() {
        return Ok(Vec::new());
    }
    let other = referenced
        .map(|(source, _)| find_checkout(reading.loader, reading.unit, &source.repo))
        .transpose()?;
    let (tree, folder, checkout) = match (&other, place, files) {
        (Some(checkout), ..) => (&checkout.tree, "", Some(checkout)),
        (None, Some((checkout, folder)), _) => (&checkout.tree, folder, Some(checkout)),
        (None, None, Some(files)) => (&files.tree, "", None),
        (None, None, None) if written == "values.yaml" => {
            return Ok(vec![File::new(written, "")]);
        }
        (None, None, None) => return Err(Obstacle::ValuesInChart),
    };
    let Some(name) = path::join(folder, referenced.map_or(written, |(_, rest)| rest)) else {
        return Ok(Vec::new());
    };
    let found: Vec<_> = match glob(&name, true).filter(|_| name.contains(['*', '?', '['])) {
        Some(pattern) => tree
            .files()
            .filter(|(name, _)| pattern.is_match(name))
            .map(|(_, file)| file.clone())
            .collect(),
        None => tree.file(&name).into_iter().cloned().collect(),
    };
    match checkout.filter(|_| found.is_empty()) {
        Some(Checkout { doubt: Some(why), .. }) => Err(Obstacle::Doubt(why.clone())),
        Some(checkout)
            if checkout.own_path(&name).is_some_and(|own| hides(reading.loader, &own)) =>
        {
            Err(Obstacle::ValuesLinked)
        }
        _ => Ok(found),
    }
}

/// The only file that `written` may be, where an unknown value follows its `$ref`.
fn fitting_values(reading: &Reading, written: &str) -> Option<(SmolStr, Arc<File>)> {
    let referenced = reading.unit.spec.application.resolve_ref(written);
    let (source, rest) = referenced.filter(|(_, rest)| holds_an_unknown(reading, rest))?;
    let tree = find_checkout(reading.loader, reading.unit, &source.repo).ok()?.tree;
    let name = fitting_file(&tree, rest)?;
    // A fault of a file that is only guessed at proves nothing.
    let file = tree.file(name).filter(|file| file.documents().is_ok())?;
    Some((name.into(), file.clone()))
}

pub(super) fn add_file(values: &mut Values, file: &File) {
    add(values, file.text().and_then(|text| parse(text, file.origin(), Dialect::Kubectl)));
}

fn add(values: &mut Values, documents: Result<Vec<Node>, Error>) {
    match documents {
        Ok(all) => all
            .iter()
            .filter(|document| document.as_mapping().is_some())
            .for_each(|document| values.tree.overlay(document)),
        Err(error) => _ = values.fault.get_or_insert(error),
    }
}
