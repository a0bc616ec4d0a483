//! From a checkout to a source's artifact: `.sourceignore`, `spec.ignore` and the defaults.

use globset::{GlobBuilder, GlobSetBuilder};
use groundup_manifest::{Node, Tree, path};

/// How many lines the patterns of one source may have. They are compiled into one automaton.
const MAX_LINES: usize = 5_000;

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

/// The files below `prefix` that a source with this `spec` keeps, with `prefix` as their top.
/// Fails if its patterns cannot be read.
pub(super) fn artifact(checkout: &Tree, prefix: &str, spec: &Node) -> Result<Tree, String> {
    let files = || {
        checkout
            .below(prefix)
            .filter_map(|(file, content)| Some((path::below(prefix, file)?, content)))
    };
    let mut lists: Vec<(&str, &str)> = files()
        .filter(|(file, _)| path::file_name(file) == ".sourceignore")
        .map(|(file, content)| content.text().map(|text| (path::parent(file), text)))
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    lists.sort_by_key(|(folder, _)| folder.len());
    lists.push(("", spec["ignore"].text()));
    let patterns = Patterns::new(&lists)?;

    let sparse: Vec<String> =
        spec["sparseCheckout"].items().iter().filter_map(|it| path::join("", it.text())).collect();
    let kept = |file: &str| {
        let by_default = || {
            DEFAULT_ENDINGS.iter().any(|ending| file.ends_with(ending))
                || file.split('/').any(|part| DEFAULT_NAMES.contains(&part))
        };
        let ignored = patterns.verdict(file).unwrap_or_else(|| {
            ALWAYS.contains(&path::file_name(file)) || (patterns.ignores.is_empty() && by_default())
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

/// Whether `lists`, each a folder and the patterns written there, ignore `file`.
pub(crate) fn is_ignored(lists: &[(&str, &str)], file: &str) -> bool {
    Patterns::new(lists).is_ok_and(|it| it.verdict(file) == Some(true))
}

/// Flux judges each file by the last pattern that matches it or a folder above it. So, unlike Git,
/// it can take back a file from an ignored folder.
struct Patterns {
    globs: globset::GlobSet,
    /// For each glob, whether it ignores or takes back.
    ignores: Vec<bool>,
}

impl Patterns {
    fn new(lists: &[(&str, &str)]) -> Result<Self, String> {
        if lists.iter().flat_map(|(_, text)| text.lines()).nth(MAX_LINES).is_some() {
            return Err(format!("its ignore patterns have more than {MAX_LINES} lines"));
        }
        let (mut globs, mut ignores) = (GlobSetBuilder::new(), Vec::new());
        for (folder, line) in
            lists.iter().flat_map(|(folder, text)| text.lines().map(move |it| (folder, it)))
        {
            let line = line.trim_end();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let pattern = line.strip_prefix('!').unwrap_or(line);
            let name = pattern.trim_end_matches('/');
            let depth = if name.contains('/') { "" } else { "**/" };
            let base =
                format!("{}/{depth}{}", globset::escape(folder), name.trim_start_matches('/'));
            let base = base.trim_start_matches('/');
            let spellings =
                [Some(format!("{base}/**")), (name == pattern).then(|| base.to_owned())];
            let valid = spellings
                .iter()
                .flatten()
                .flat_map(|it| GlobBuilder::new(it).literal_separator(true).build());
            for glob in valid {
                globs.add(glob);
                ignores.push(pattern == line);
            }
        }
        let globs = globs.build().map_err(|_| "its ignore patterns are too large to compile")?;
        Ok(Self { globs, ignores })
    }

    fn verdict(&self, file: &str) -> Option<bool> {
        self.globs.matches(file).last().map(|&glob| self.ignores[glob])
    }
}
