//! The manifests and the scripts that steps name.

use groundup_engine::Operation;
use groundup_manifest::{Dialect, Error, Object, Origin, parse};
use groundup_needs::built_in_group;
use groundup_plan::{Manifest, Policy, Script};
use groundup_repo::config::did_you_mean;
use groundup_template::render_jinja;

use crate::sequence::{PlanFolder, Values};

pub(super) struct Files<'a> {
    pub folder: PlanFolder,
    pub values: &'a Values,
    pub namespace: &'a str,
}

impl Files<'_> {
    /// The objects of the manifest `name`, which a step asks for `at` its line.
    pub(super) fn manifests(
        &mut self,
        name: &str,
        policy: Policy,
        at: &Origin,
    ) -> Result<Vec<Manifest>, Vec<Error>> {
        let candidates = ["templates/", ""]
            .into_iter()
            .flat_map(|folder| [".yaml.j2", ".yaml"].map(|end| format!("{folder}{name}{end}")));
        let mut found = candidates
            .map(|path| Ok(self.folder.file(&path, at)?.map(|file| (file, path.ends_with(".j2")))));
        let absent = || {
            Err(Error::new(
                at,
                format!("the file `{name}` is absent (templates/{name}.yaml.j2 or the like)"),
            ))
        };
        let documents = found.find_map(Result::transpose).unwrap_or_else(absent).and_then(
            |(file, is_a_template)| match is_a_template {
                true => render_jinja(file.text()?, file.origin(), &self.values.tree)?.documents(),
                false => parse(file.text()?, file.origin(), Dialect::Kubectl),
            },
        );
        let objects = PlanFolder::objects(&documents.map_err(|error| vec![error])?)?;
        Ok(objects
            .into_iter()
            .map(|object| self.folder.manifest(object, "", policy, self.values))
            .collect())
    }

    /// The script of a custom action. It is read, and never run.
    pub(super) fn script(
        &mut self,
        tag: &str,
        operation: Operation,
        file: &str,
        at: &Origin,
    ) -> Result<Script, Vec<Error>> {
        let name = format!("actions/{tag}.sh");
        let hint = did_you_mean(
            tag,
            ["apply", "delete", "rollout-restart", "wait-ready"]
                .into_iter()
                .filter(|known| known.len().abs_diff(tag.len()) < 3),
        );
        let absent = || {
            Error::new(
                at,
                format!(
                    "the script `{name}` is absent{}",
                    hint.map(|hint| format!("; {hint}")).unwrap_or_default()
                ),
            )
        };
        let source = self
            .folder
            .file(&name, at)
            .and_then(|file| file.ok_or_else(absent))
            .map_err(|error| vec![error])?;
        let text = String::from_utf8_lossy(source.bytes().map_err(|error| vec![error])?);
        let (mut provides, mut errors) = (Vec::new(), Vec::new());
        for (line, number) in text.lines().zip(1..) {
            let listed = line
                .trim_start()
                .strip_prefix('#')
                .and_then(|comment| comment.trim_start().strip_prefix("provides:"));
            for reference in listed
                .into_iter()
                .flat_map(|line| line.split([',', ' ', '\t']))
                .filter(|reference| !reference.is_empty())
            {
                match self.provided(reference, &source.origin().at_line(number)) {
                    Ok(object) => provides.push(object),
                    Err(error) => errors.push(error),
                }
            }
        }
        let variables = [
            ("PLAN_OPERATION", operation.name()),
            ("PLAN_NAMESPACE", self.namespace),
            ("PLAN_FILE", file),
        ];
        let variables = variables.map(|(name, value)| (name, value.to_owned())).into();
        let folder = self.folder.disk.path(&self.folder.home);
        let script = Script { name, source: text.into(), folder, variables, provides };
        if errors.is_empty() { Ok(script) } else { Err(errors) }
    }

    fn provided(&self, reference: &str, at: &Origin) -> Result<Object, Error> {
        let (kind, namespace, name) = match *reference.split('/').collect::<Vec<_>>() {
            [kind, name] if !kind.is_empty() && !name.is_empty() => (kind, self.namespace, name),
            [kind, namespace, name] if ![kind, namespace, name].contains(&"") => {
                (kind, namespace, name)
            }
            _ => {
                return Err(Error::new(
                    at,
                    format!("`{reference}` is neither KIND/NAME nor KIND/NAMESPACE/NAME"),
                ));
            }
        };
        let group = built_in_group(kind).unwrap_or(groundup_plan::Target::ANY_GROUP);
        Ok(Object::new(format!("{group}/v1").trim_start_matches('/'), kind, namespace, name, at))
    }
}
