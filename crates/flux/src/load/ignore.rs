//! From a checkout to a source's artifact: `.sourceignore`, `spec.ignore` and the defaults.

use groundup_manifest::{Tree, path};
use groundup_repo::ignore::Patterns;

use super::files::SourceError;
use crate::spec::Source;

const ALWAYS: [&str; 3] = [".gitignore", ".gitmodules", ".gitattributes"];
/// These apply only while the user gives no pattern at all.
const DEFAULT_ENDINGS: [&str; 8] =
    [".jpg", ".jpeg", ".gif", ".png", ".wmv", ".flv", ".tar.gz", ".zip"];
const DEFAULT_NAMES: [&str; 12] = [
    ".github",
    ".circleci",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
];

/// The files below `prefix` that `source` keeps, with `prefix` as their top.
/// Fails if its patterns cannot be read.
pub(super) fn artifact(
    checkout: &Tree,
    prefix: &str,
    source: &Source,
) -> Result<Tree, SourceError> {
    let files = || {
        checkout
            .below(prefix)
            .filter_map(|(file, content)| Some((path::below(prefix, file)?, content)))
    };
    let mut lists: Vec<(&str, &str)> = files()
        .filter(|(file, _)| path::file_name(file) == ".sourceignore")
        .map(|(file, content)| content.text().map(|text| (path::parent(file), text)))
        .collect::<Result<_, _>>()?;
    lists.sort_by_key(|(folder, _)| folder.len());
    lists.push(("", source.ignore.text()));
    let patterns = Patterns::new(&lists).map_err(SourceError::IgnorePatterns)?;

    let sparse: Vec<String> = source
        .sparse_checkout
        .items()
        .iter()
        .filter_map(|folder| path::join("", folder.text()))
        .collect();
    let kept = |file: &str| {
        let by_default = || {
            DEFAULT_ENDINGS.iter().any(|ending| file.ends_with(ending))
                || file.split('/').any(|part| DEFAULT_NAMES.contains(&part))
        };
        let ignored = patterns.verdict(file).unwrap_or_else(|| {
            ALWAYS.contains(&path::file_name(file)) || (patterns.is_empty() && by_default())
        });
        !ignored
            && (sparse.is_empty()
                || sparse.iter().any(|folder| path::below(folder, file).is_some()))
    };
    Ok(files()
        .filter(|(file, _)| kept(file))
        .map(|(file, content)| (file, content.clone()))
        .collect())
}
