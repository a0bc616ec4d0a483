//! `groundup.toml`. `docs/configuration.md` has the format.

use std::collections::BTreeMap;
use std::sync::Arc;

use groundup_manifest::secret;
use groundup_manifest::{Error, File, ObjectId, Origin, Tree, path};
use groundup_model::{Finding, Outcome};
use groundup_needs::Level;
use groundup_plan::{Expressions, Until};
use groundup_report::wording;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{FluxVersion, PlanName};

pub(crate) const FILE_NAME: &str = "groundup.toml";
const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    format: Option<u32>,
    pub flux_version: Option<FluxVersion>,
    pub strict: bool,
    pub plan_name: Option<PlanName>,
    pub catalogue: Vec<String>,
    pub vars: BTreeMap<String, String>,
    pub baseline: Declared,
    #[serde(rename = "cluster")]
    pub clusters: Vec<ClusterConfig>,
    #[serde(rename = "accept")]
    accepted: Vec<Acceptance>,
    pub ready: Vec<ReadyRule>,
}

/// One start, with what is particular to it. One entry may be listed with several sets of
/// variables.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ClusterConfig {
    pub entry: String,
    pub name: Option<String>,
    pub flux_version: Option<FluxVersion>,
    #[serde(default)]
    pub vars: BTreeMap<String, String>,
    #[serde(default)]
    pub baseline: Declared,
}

/// What the user says exists before the engine starts. Presets are written in the same terms.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Declared {
    pub preset: Option<String>,
    pub discover: Option<bool>,
    pub mirror: Option<String>,
    pub namespaces: Vec<String>,
    pub secrets: Vec<String>,
    pub config_maps: Vec<String>,
    pub storage_classes: Vec<String>,
    pub default_storage_class: Option<String>,
    pub priority_classes: Vec<String>,
    pub runtime_classes: Vec<String>,
    pub api_groups: Vec<String>,
    pub charts: Vec<String>,
    pub provides: Vec<String>,
    pub pod_security: Option<Level>,
    pub manifests: Vec<String>,
    pub helmfiles: Vec<String>,
}

/// How the user wants objects of a kind judged.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ReadyRule {
    kind: String,
    group: Option<String>,
    name: Option<String>,
    condition: Option<String>,
    current: Option<String>,
    in_progress: Option<String>,
    failed: Option<String>,
}

impl ReadyRule {
    pub(crate) fn test_of(&self, id: &ObjectId) -> Option<Until> {
        let covers = allows(&self.group, &id.group) && allows(&self.name, &id.name);
        self.test().filter(|_| covers && self.kind == id.kind)
    }

    fn test(&self) -> Option<Until> {
        let (in_progress, failed) = (self.in_progress.clone(), self.failed.clone());
        match (&self.condition, self.current.clone()) {
            (Some(condition), None) if in_progress.is_none() && failed.is_none() => {
                Some(Until::Condition(condition.into()))
            }
            (None, Some(current)) => Some(Until::Expressions(Expressions {
                in_progress,
                failed,
                current,
                origin: origin(),
            })),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Acceptance {
    reason: String,
    mentions: Vec<String>,
    class: Option<String>,
    need: Option<String>,
    cluster: Option<String>,
}

impl Config {
    pub(crate) fn read(tree: &Tree) -> Result<Self, Error> {
        let Some(file) = tree.file(FILE_NAME) else { return Ok(Self::default()) };
        let config: Self = parse(file.text()?, file.origin())?;
        if let Some(format) = config.format.filter(|format| *format != FORMAT) {
            return Err(error(format!(
                "format {format} is not known to this groundup, which reads format {FORMAT}"
            )));
        }
        if config.accepted.iter().any(|it| it.reason.trim().is_empty() || it.mentions.is_empty()) {
            return Err(error(
                "each [[accept]] needs a `reason`, and at least one word in `mentions`",
            ));
        }
        if let Some(rule) = config.ready.iter().find(|rule| rule.test().is_none()) {
            return Err(error(format!(
                "the [[ready]] of {} needs either `condition`, or `current` and its like",
                rule.kind
            )));
        }
        Ok(config)
    }

    /// Sets apart the findings that the user accepts.
    pub(crate) fn accept(&self, outcome: &mut Outcome) {
        for finding in std::mem::take(&mut outcome.findings) {
            match self.acceptance(&outcome.cluster, &finding) {
                Some(reason) => outcome.accepted.push((finding, reason.into())),
                None => outcome.findings.push(finding),
            }
        }
    }

    fn acceptance(&self, cluster: &str, finding: &Finding) -> Option<&str> {
        let accepted = self.accepted.iter().find(|it| {
            allows(&it.class, finding.class.name())
                && allows(&it.need, finding.need.name())
                && allows(&it.cluster, cluster)
                && it
                    .mentions
                    .iter()
                    .all(|word| secret::hide(&wording::headline(finding)).contains(word))
        });
        accepted.map(|it| it.reason.as_str())
    }
}

fn allows(filter: &Option<String>, value: &str) -> bool {
    filter.as_ref().is_none_or(|it| it == value)
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str, origin: &Origin) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = u32::try_from(before.matches('\n').count() + 1).unwrap_or(u32::MAX);
        Error::new(&origin.at_line(line), with_suggestion(error.message()))
    })
}

/// An error in `groundup.toml` that no one line holds.
pub(crate) fn error(message: impl Into<String>) -> Error {
    Error::new(&origin(), message)
}

pub(crate) fn origin() -> Origin {
    Origin::new(FILE_NAME, 1)
}

/// A path that `groundup.toml` names, which must be in the repository.
pub(crate) fn existing(tree: &Tree, listed: &str) -> Result<String, Error> {
    let found = path::join("", listed).filter(|it| tree.file(it).is_some() || tree.is_folder(it));
    found.ok_or_else(|| error(format!("`{listed}` is not in the repository")))
}

/// The listed file, or the YAML files below the listed folder.
pub(crate) fn yaml_files<'t>(tree: &'t Tree, listed: &str) -> Result<Vec<&'t Arc<File>>, Error> {
    let listed = existing(tree, listed)?;
    let below = tree.below(&listed).filter(|(path, _)| path::is_yaml(path)).map(|(_, file)| file);
    Ok(tree.file(&listed).into_iter().chain(below).collect())
}

/// The closest of `known` to a mistyped word, as a question.
pub(crate) fn did_you_mean<'a>(
    typed: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let scored = known.map(|word| (strsim::jaro_winkler(typed, word), word));
    let (_, closest) =
        scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("did you mean `{closest}`?"))
}

/// serde says "unknown field `x`, expected one of `a`, `b`".
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let typed = quoted.next().filter(|_| message.starts_with("unknown field"));
    match typed.and_then(|typed| Some((typed, did_you_mean(typed, quoted)?))) {
        Some((typed, suggestion)) => format!("unknown key `{typed}`; {suggestion}"),
        None => message.into(),
    }
}
