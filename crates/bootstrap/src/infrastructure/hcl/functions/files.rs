//! Functions that read the repository's files, and those that encode and decode.

use globset::GlobBuilder;
use groundup_manifest::{Node, path};

use super::Call;
use crate::infrastructure::hcl::render;
use crate::infrastructure::hcl::value::known_text;
use crate::infrastructure::run::{Run, relative};
use crate::infrastructure::unknown;

const MAX_PATTERN: usize = 500;
/// What compiling a pattern costs, in values.
const GLOB_FUEL: usize = 500;

pub(super) fn call(call: &Call) -> Option<Node> {
    let run = call.run;
    let (first, rest) = call.arguments.split_first().filter(|(first, _)| !unknown::is(first))?;
    Some(match (call.name, rest) {
        ("file", []) => run.file(first.text())?,
        ("filebase64", []) => call.string(&run.encode(&run.file(first.text())?)),
        ("fileexists", []) => call.boolean(run.tree.file(&run.path(known_text(first)?)?).is_some()),
        ("fileset", [pattern]) => {
            let folder = run.path(known_text(first)?)?;
            let files = matching_files(run, &folder, known_text(pattern)?)?;
            call.list(files.into_iter().map(|file| call.string(&relative(&folder, file))))
        }
        ("abspath", []) => call.string(&run.absolute(first.as_str()?)),
        ("pathexpand", []) => first.clone(),
        ("templatefile", [variables]) => render(run, &run.file(first.text())?, variables)?,
        ("templatestring", [variables]) => render(run, first, variables)?,
        ("yamlencode", []) => run.lines.to_yaml(first),
        ("jsonencode", []) => call.string(&first.to_json().to_string()),
        ("yamldecode" | "jsondecode" | "manifest_decode", []) => {
            let first = run.documents(first)?.into_iter().next();
            first.or_else(|| call.fault())?
        }
        ("manifest_decode_multi", []) => call.list(run.documents(first)?),
        // Only what reads the text back matters, and so it need not be compressed.
        ("base64encode" | "base64gzip", []) => call.string(&run.encode(first)),
        ("base64decode", []) => run.decode(first)?,
        _ => return None,
    })
}

/// The files that `pattern`, which starts from `folder`, matches.
pub(in crate::infrastructure) fn matching_files<'a>(
    run: &Run<'a>,
    folder: &str,
    pattern: &str,
) -> Option<Vec<&'a str>> {
    let pattern = path::join(folder, pattern)?;
    let fixed = path::parent(pattern.split(['*', '?', '[', '{']).next()?);
    // The library takes stack for each level of braces.
    run.within_limit(pattern.len() <= MAX_PATTERN)?;
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build().ok()?;
    let matcher = globset::GlobSet::builder().add(glob).build().ok()?;
    run.spend(GLOB_FUEL + run.tree.below(fixed).count())?;
    Some(
        run.tree.below(fixed).map(|(file, _)| file).filter(|file| matcher.is_match(file)).collect(),
    )
}
