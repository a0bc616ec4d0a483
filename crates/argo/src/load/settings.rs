//! Argo CD's own settings. They may be in a ConfigMap, a patch, a chart's values or a provisioning
//! tool, and are spelled alike in all, so they are read by line.

use groundup_manifest::{File, Node, Origin, Tree, path};
use groundup_repo::baseline::Site;
use groundup_repo::layout::is_aside;

const ENDINGS: [&str; 9] =
    [".yaml", ".yml", ".gotmpl", ".j2", ".tf", ".tftpl", ".tpl", ".env", ".nix"];
const HEALTH: &str = "resource.customizations.health.";
/// What shows that the repository holds the settings, so that one which it lacks is not set.
const INSTALLATION: [&str; 4] =
    ["argocd-cmd-params-cm", "argoproj.github.io/argo-helm", "argoproj/argo-cd/", "kind: ArgoCD"];

/// What lets Applications lie outside Argo CD's namespace, or starts another Argo CD.
const ANY_NAMESPACE: [&str; 5] = [
    "application.namespaces",
    "application-namespaces",
    "APPLICATION_NAMESPACES",
    "sourceNamespaces",
    "kind: ArgoCD",
];

#[derive(Default)]
pub(super) struct Settings {
    pub scripts: Vec<Script>,
    /// Whether RollingSync is on, if that can be told.
    pub progressive_syncs: Option<bool>,
    /// In the pattern of a Git file generator, `*` stops at a slash.
    pub strict_globs: bool,
    /// Applications may lie in other namespaces than that of the root.
    pub any_namespace: bool,
}

/// A health check of the user's, in Lua.
#[derive(Clone)]
pub(crate) struct Script {
    /// `group/Kind`, perhaps with wildcards. The core group is empty.
    pub kinds: String,
    /// Empty if it lies in another file.
    pub text: String,
    pub origin: Origin,
}

impl Settings {
    pub(super) fn find(tree: &Tree, site: &Site) -> Self {
        let (mut settings, mut installed) = (Self::default(), false);
        let may_hold_some = |name: &str| {
            // A chart's or a role's templates are in use.
            let place = name.split("templates/").next().unwrap_or(name);
            ENDINGS.iter().any(|it| name.ends_with(it))
                && (!is_aside(place) || is_aside(site.entry))
        };
        for (name, file) in tree.files().filter(|(name, _)| may_hold_some(name)) {
            let text = file.text().unwrap_or_default();
            installed |= INSTALLATION.iter().any(|it| says(text, it));
            settings.any_namespace |= ANY_NAMESPACE.iter().any(|it| says(text, it));
            let words = [
                "ustomizations",
                "resourceHealthChecks",
                "rogressive",
                "PROGRESSIVE",
                "globbing",
                "GLOBBING",
            ];
            if words.iter().any(|it| text.contains(it))
                && site.owns(name)
                && !is_commented_out(tree, name)
            {
                let known = settings.scripts.len();
                settings.read(text, file.origin());
                if holds_only_other_maps(file) {
                    settings.scripts.truncate(known);
                }
            }
        }
        settings.progressive_syncs = settings.progressive_syncs.or(installed.then_some(false));
        settings
    }

    fn read(&mut self, text: &str, start: &Origin) {
        let lines: Vec<&str> = text.lines().collect();
        for (index, number) in
            (0..lines.len()).zip(1..).filter(|&(it, _)| !lines[it].trim_start().starts_with('#'))
        {
            let line = lines[index].replace('\\', "");
            let flag = line.to_lowercase().replace(['-', '_'], ".");
            let is_on = || !flag.contains("false");
            if flag.contains("enable.progressive.syncs")
                && !flag.trim_start().starts_with("key:")
                && !flag.contains("name:")
            {
                self.progressive_syncs = Some(self.progressive_syncs == Some(true) || is_on());
            }
            self.strict_globs |=
                flag.contains("enable.new.git.file.globbing") && flag.contains("true");

            let body = block(&lines[index..]);
            let kinds = match line.split_once(HEALTH) {
                Some((_, key)) => {
                    key.split([':', '=', '"', '\'', ' ']).next().map(|it| it.replacen('_', "/", 1))
                }
                None => nested_key(&line, &body).or_else(|| listed_kind(&lines[index..])),
            };
            let Some(kinds) = kinds else { continue };
            let kinds = if kinds.contains('/') { kinds } else { format!("/{kinds}") };
            let text = if line.contains("return") { line } else { body.join("\n") };
            self.scripts.push(Script { kinds, text, origin: start.at_line(number) });
        }
    }
}

/// Whether `text` has `words` outside its comments.
fn says(text: &str, words: &str) -> bool {
    let is_in_force =
        |line: &str| line.split_once(words).is_some_and(|(before, _)| !before.contains('#'));
    text.contains(words) && text.lines().any(is_in_force)
}

/// Whether the kustomization beside the file `name` names it only in a comment.
fn is_commented_out(tree: &Tree, name: &str) -> bool {
    let beside = groundup_kustomize::kustomization_file(tree, path::parent(name));
    let (text, name) =
        (beside.and_then(|it| it.text().ok()).unwrap_or_default(), path::file_name(name));
    text.contains(name) && !says(text, name)
}

/// Argo CD reads health checks from `argocd-cm` alone. Any other ConfigMap may hold a chart's values.
fn holds_only_other_maps(file: &File) -> bool {
    let documents = file.documents().unwrap_or_default();
    let maps = || documents.iter().filter(|it| it["kind"].text() == "ConfigMap");
    let customizes =
        |it: &Node| it["data"].entries().any(|(key, _)| key.starts_with("resource.customizations"));
    maps().any(customizes) && maps().all(|it| it.at("metadata.name").text() != "argocd-cm")
}

/// The lines that are indented below the first.
fn block<'t>(lines: &[&'t str]) -> Vec<&'t str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_within = |it: &&&str| it.trim().is_empty() || indent(it) > indent(lines[0]);
    lines[1..].iter().take_while(is_within).copied().collect()
}

/// The older form: `group/Kind:`, with a `health.lua` right below it.
fn nested_key(line: &str, body: &[&str]) -> Option<String> {
    let key = line.trim().strip_suffix(':')?.trim_matches(['"', '\'']);
    let margin = body.first().map(|it| &it[..it.len() - it.trim_start().len()])?;
    let has_one = body
        .iter()
        .any(|it| it.strip_prefix(margin).is_some_and(|it| it.starts_with("health.lua:")));
    has_one.then(|| key.into())
}

/// The operator's form: an item with a `group`, a `kind` and a `check`.
fn listed_kind(lines: &[&str]) -> Option<String> {
    let first = lines[0].trim_start().strip_prefix("- ")?;
    let item: Vec<&str> =
        [first].into_iter().chain(block(lines).into_iter().map(str::trim)).collect();
    let field = |key: &str| {
        item.iter().find_map(|it| Some(it.strip_prefix(key)?.trim().trim_matches(['"', '\''])))
    };
    field("check:")
        .and(field("kind:"))
        .map(|kind| format!("{}/{kind}", field("group:").unwrap_or_default()))
}
