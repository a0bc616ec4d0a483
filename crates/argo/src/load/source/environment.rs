//! The build environment: the variables that Argo CD fills into the options of a source.

use groundup_catalogue::symbol;

use super::reading::Reading;
use crate::spec::Source;

/// What the names of the variables start with that only the running Argo CD knows.
const UNKNOWN: [&str; 3] = ["ARGOCD_APP_REVISION", "KUBE_VERSION", "KUBE_API_VERSIONS"];
const COMMIT_LENGTH: usize = 40;

/// `text` with each `$NAME` and `${NAME}` filled in, and `$$` as `$`.
pub(super) fn substituted(reading: &Reading, source: &Source, mut text: &str) -> String {
    let mut output = String::new();
    while let Some((before, rest)) = text.split_once('$') {
        output.push_str(before);
        let braced = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, after) = braced.unwrap_or_else(|| rest.split_at(name_length(rest)));
        match variable(reading, source, name) {
            Some(value) => output.push_str(&value),
            None if name.is_empty() || name == "$" => output.push('$'),
            // Argo CD drops any other, but whoever applies a root may have filled it in.
            None if braced.is_some() || reading.unit.is_a_root(&reading.loader.units) => {
                output.extend(["${", name, "}"]);
            }
            None => {}
        }
        text = after;
    }
    output + text
}

/// Whether `text` holds an unknown value that the build environment or an ApplicationSet put there.
/// Any other `${...}` is only text to Argo CD.
pub(super) fn holds_an_unknown(reading: &Reading, text: &str) -> bool {
    (reading.unit.assumptions.has_unknown_values && symbol::is_in(text))
        || text.split("${").skip(1).any(is_unknown)
}

fn is_unknown(name: &str) -> bool {
    UNKNOWN.iter().any(|start| name.starts_with(start))
}

/// As in a shell, a digit or one of a few marks is a name by itself.
fn name_length(text: &str) -> usize {
    match text.starts_with(|first: char| first.is_ascii_digit() || "$*#@!?-".contains(first)) {
        true => 1,
        false => text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()),
    }
}

fn variable(reading: &Reading, source: &Source, name: &str) -> Option<String> {
    let (application, revision) = (&reading.unit.spec.application, source.version.text());
    let is_a_commit = revision.len() == COMMIT_LENGTH && hex::decode(revision).is_ok();
    let value = match name {
        "ARGOCD_APP_NAME" => return Some(instance_name(reading)),
        "ARGOCD_APP_NAMESPACE" => application.destination.namespace.text(),
        "ARGOCD_APP_PROJECT_NAME" => application.project.non_empty().unwrap_or("default"),
        "ARGOCD_APP_SOURCE_PATH" => source.path.text(),
        "ARGOCD_APP_SOURCE_REPO_URL" => source.repo.url.text(),
        "ARGOCD_APP_SOURCE_TARGET_REVISION" => revision,
        "ARGOCD_APP_REVISION" if is_a_commit => revision,
        "ARGOCD_APP_REVISION_SHORT" if is_a_commit => &revision[..7],
        "ARGOCD_APP_REVISION_SHORT_8" if is_a_commit => &revision[..8],
        _ => return is_unknown(name).then(|| format!("${{{name}}}")),
    };
    Some(value.into())
}

/// An Application outside Argo CD's own namespace is called `NAMESPACE_NAME`.
fn instance_name(Reading { loader, unit }: &Reading) -> String {
    let (namespace, name) = (unit.object.namespace(), unit.object.name());
    let lineage = std::iter::successors(unit.parent, |&index| loader.units[index].parent);
    let root = lineage.map(|index| &loader.units[index]).filter(|unit| !unit.assumed).last();
    match loader.settings.any_namespace && root.is_some_and(|it| it.object.namespace() != namespace)
    {
        true => format!("{namespace}_{name}"),
        false => name.into(),
    }
}
