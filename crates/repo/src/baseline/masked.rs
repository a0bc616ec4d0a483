//! Reading bootstrap files that are templates, without their environment.

use groundup_manifest::{Dialect, Error, File, Node, parse};

/// The documents of `file`, with each `{{ }}` as an unknown value and each line that holds nothing
/// else left blank. The release's own name and namespace stay, for the caller to fill in.
pub(super) fn documents(file: &File) -> Result<Vec<Node>, Error> {
    let mut masked = String::new();
    // Jinja's statements stand on lines of their own, and are blanked like any action there.
    let text = file.text()?.replace("{%", "{{").replace("%}", "}}");
    let mut rest = text.as_str();
    while let Some((before, (action, after))) =
        rest.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
    {
        masked.push_str(before);
        let starts_line = masked.rsplit('\n').next().is_some_and(|line| line.trim().is_empty());
        let ends_line = after.lines().next().is_none_or(|line| line.trim().is_empty());
        match action.trim_matches([' ', '-']) {
            _ if starts_line && ends_line => masked.extend(action.matches('\n')),
            name @ (".Release.Name" | ".Release.Namespace") => masked.extend(["${", name, "}"]),
            _ => masked.push_str("${template}"),
        }
        rest = after;
    }
    masked.push_str(rest);
    parse(&masked, file.origin(), Dialect::Kubectl)
}
