//! The values of a chart: its files, then those written in place, then its parameters.

use groundup_helm::{set_literal_value, set_value};
use groundup_manifest::{Dialect, Error, File, Node, Origin, parse, parse_embedded, path};
use groundup_model::Unseen;
use groundup_needs::symbol;
use groundup_repo::charts::{Files, Values};
use groundup_report::wording;

use super::{Checkout, Reading};
use crate::kinds::sources;
use crate::load::glob;

impl Reading<'_, '_> {
    /// `place` is the chart's folder, unless it is published.
    pub(super) fn values(
        &self,
        settings: &Node,
        files: Option<&Files>,
        place: Option<(&Checkout, &str)>,
        origin: &Origin,
    ) -> Values {
        let mut values = Values::none(origin);
        for entry in settings["valueFiles"].items() {
            let written = self.with_variables(entry.text());
            match self.value_files(&written, files, place) {
                Ok(found) if found.is_empty() && !settings["ignoreMissingValueFiles"].is_true() => {
                    values.fault.get_or_insert(Error::new(
                        &entry.origin,
                        format!("its values file {written} does not exist"),
                    ));
                }
                Ok(found) => found.iter().for_each(|file| add_file(&mut values, file)),
                Err(why) => {
                    let what = format!(
                        "the values in {}, for {}",
                        path::file_name(&written),
                        self.unit.object.id()
                    );
                    values.unseen = Some(Unseen::new(what, why, &entry.origin));
                }
            }
        }
        match (settings.get("valuesObject"), settings.get("values")) {
            (Some(object), _) => add(&mut values, Ok(vec![object.clone()])),
            (None, Some(text)) if text.as_str().is_some() => {
                add(&mut values, parse_embedded(text, Dialect::Kubectl))
            }
            (None, Some(other)) => {
                values.fault = Some(Error::new(
                    &other.origin,
                    "`helm.values` must be text; `valuesObject` takes a map",
                ))
            }
            (None, None) => {}
        }
        for parameter in
            settings["parameters"].items().iter().chain(settings["fileParameters"].items())
        {
            let text = parameter
                .get("path")
                .map_or(self.with_variables(parameter["value"].text()), |_| "${file}".into());
            let is_typed = !parameter["forceString"].is_true()
                && (!text.contains(',') || text.starts_with('{'));
            let set = if is_typed { set_value } else { set_literal_value };
            let outcome = set(
                &mut values.tree,
                parameter["name"].text(),
                &Node::string(text, &parameter.origin),
            );
            values.fault = values.fault.take().or(outcome.err());
        }
        values
    }

    /// The files that an entry of `valueFiles` names, or why that is not known.
    fn value_files(
        &self,
        written: &str,
        files: Option<&Files>,
        place: Option<(&Checkout, &str)>,
    ) -> Result<Vec<std::sync::Arc<File>>, String> {
        if written.contains("://") || symbol::is_in(written) {
            return Err("they are not in the repository".into());
        }
        let referenced =
            written.strip_prefix('$').and_then(|it| it.split_once('/')).and_then(|(name, rest)| {
                Some((
                    sources(&self.unit.object["spec"])
                        .iter()
                        .find(|it| it["ref"].text() == name)?,
                    rest,
                ))
            });
        let has_several = self.unit.object["spec"].get("sources").is_some();
        if has_several && written.starts_with('$') && referenced.is_none() {
            return Ok(Vec::new());
        }
        let other = referenced.map(|(source, _)| self.loader.checkout(source)).transpose()?;
        let (tree, folder, checkout) = match (&other, place, files) {
            (Some(checkout), ..) => (&checkout.tree, "", Some(checkout)),
            (None, Some((checkout, folder)), _) => (&checkout.tree, folder, Some(checkout)),
            (None, None, Some(files)) => (&files.tree, "", None),
            (None, None, None) if written == "values.yaml" => {
                return Ok(vec![File::new(written, "")]);
            }
            (None, None, None) => return Err("they are in the chart, which is not at hand".into()),
        };
        let Some(name) = path::join(folder, referenced.map_or(written, |(_, rest)| rest)) else {
            return Ok(Vec::new());
        };
        let found: Vec<_> = match glob(&name, true).filter(|_| name.contains(['*', '?', '['])) {
            Some(pattern) => tree
                .files()
                .filter(|(it, _)| pattern.is_match(it))
                .map(|(_, it)| it.clone())
                .collect(),
            None => tree.file(&name).into_iter().cloned().collect(),
        };
        match checkout.filter(|_| found.is_empty()) {
            Some(Checkout { doubt: Some(why), .. }) => Err(wording::doubt(why)),
            Some(Checkout { own: true, .. }) if self.loader.hides(&name) => {
                Err("the file is a link, or in a submodule".into())
            }
            _ => Ok(found),
        }
    }

    /// `text` with the variables of the build filled in, as far as they are known.
    fn with_variables(&self, text: &str) -> String {
        let known = [("NAME", self.unit.object.name()), ("NAMESPACE", self.unit.namespace())];
        let filled = known.iter().rev().fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("${{ARGOCD_APP_{name}}}"), value)
                .replace(&format!("$ARGOCD_APP_{name}"), value)
        });
        filled.replace("$ARGOCD_", "${ARGOCD}_")
    }
}

pub(super) fn add_file(values: &mut Values, file: &File) {
    add(values, file.text().and_then(|text| parse(text, file.origin(), Dialect::Kubectl)));
}

fn add(values: &mut Values, documents: Result<Vec<Node>, Error>) {
    match documents {
        Ok(all) => {
            all.iter().filter(|it| it.as_mapping().is_some()).for_each(|it| values.tree.overlay(it))
        }
        Err(error) => _ = values.fault.get_or_insert(error),
    }
}
