//! The OCI artifacts that scripts and workflows push from folders of a checkout.

use groundup_bootstrap::{Effect, Program};
use groundup_manifest::secret::expose;
use groundup_manifest::{Tree, path};

use crate::Repository;
use crate::git_url::normalized;

/// Matching tries every way to share an address among its unknown values.
const MAX_UNKNOWNS: usize = 3;
/// Registries allow no longer name.
const MAX_ADDRESS_BYTES: usize = 255;

/// An OCI artifact, as a source asks for it.
#[derive(Clone, Copy)]
pub struct Artifact<'a> {
    /// Its address, without a tag.
    pub url: &'a str,
    /// Its tag, which may be empty.
    pub tag: &'a str,
}

/// Each unknown value of a push, such as `${component}`, with what it stands for.
type Bindings<'a> = Vec<(&'a str, &'a str)>;

impl Repository {
    /// The folders that a program pushes as `artifact`. There are several if its tag does not tell
    /// them apart. `own` is an address that is known to be this repository's, or is empty.
    pub fn pushed_folders(&self, artifact: Artifact, own: &str) -> Vec<String> {
        let own = || -> Vec<String> {
            let remotes = self.git_remotes().iter().map(|remote| remote.url.as_str());
            remotes.chain([own]).map(String::from).collect()
        };
        folders(self.programs(), &self.tree, artifact, own)
    }
}

/// As [`Repository::pushed_folders`], for any checkout. `own` gives its addresses.
pub(crate) fn folders(
    programs: &[Program],
    tree: &Tree,
    artifact: Artifact,
    own: impl Fn() -> Vec<String>,
) -> Vec<String> {
    let (pulled, tag) = (normalized(&expose(artifact.url)), expose(artifact.tag));
    let mut found = Vec::new();
    for action in programs.iter().flat_map(|program| &program.actions) {
        let Effect::Publish { url, folder } = &action.effect else { continue };
        let pushed = url.trim_start_matches("oci://").trim_end_matches('/');
        let folder_for = |bindings: &Bindings| {
            let filled = fill(folder, bindings, &tag).filter(|filled| tree.is_folder(filled))?;
            let unknowns = bindings.iter().map(|it| it.0);
            let free: Vec<&str> = unknowns.filter(|unknown| !folder.contains(*unknown)).collect();
            is_credible(pushed, &pulled, &free, &own).then_some(filled)
        };
        found.extend(correspondences(pushed, &pulled).iter().find_map(folder_for));
    }
    found.sort();
    found.dedup();
    let is_tagged = |folder: &String| folder.split('/').any(|part| part == tag && !tag.is_empty());
    if found.iter().any(is_tagged) {
        found.retain(is_tagged);
    }
    found
}

/// Each set of values that makes `pushed` the address `pulled`. A registry often has one host name
/// for those who push and another inside the cluster, so hosts are not compared.
fn correspondences<'a>(pushed: &'a str, pulled: &'a str) -> Vec<Bindings<'a>> {
    let without_hosts = pushed.split_once('/').zip(pulled.split_once('/'));
    let without_hosts = without_hosts.map(|(pushed, pulled)| (pushed.1, pulled.1));
    let whole = pushed.starts_with("${").then_some((pushed, pulled));
    let is_small = |(pattern, text): &(&str, &str)| {
        pattern.matches("${").count() <= MAX_UNKNOWNS && text.len() <= MAX_ADDRESS_BYTES
    };
    let pairs = without_hosts.into_iter().chain(whole).filter(is_small);
    pairs.flat_map(|(pattern, text)| bind(pattern, text)).collect()
}

fn bind<'a>(pattern: &'a str, text: &'a str) -> Vec<Bindings<'a>> {
    let Some((before, unknown, after)) = split_at_unknown(pattern) else {
        return if pattern.eq_ignore_ascii_case(text) { vec![Vec::new()] } else { Vec::new() };
    };
    let Some(text) = text.strip_prefix(before.to_lowercase().as_str()) else { return Vec::new() };
    let mut all = Vec::new();
    for end in (1..=text.len()).filter(|&end| text.is_char_boundary(end)) {
        for mut bindings in bind(after, &text[end..]) {
            bindings.push((unknown, &text[..end]));
            all.push(bindings);
        }
    }
    all
}

/// A value that the address does not give is taken to be the tag.
fn fill(folder: &str, bindings: &Bindings, tag: &str) -> Option<String> {
    let (mut filled, mut rest) = (String::new(), folder);
    while let Some((before, unknown, after)) = split_at_unknown(rest) {
        let bound = bindings.iter().find(|it| it.0 == unknown).map_or(tag, |it| it.1);
        filled.extend([before, Some(bound).filter(|value| !value.is_empty())?]);
        rest = after;
    }
    path::join("", &(filled + rest))
}

/// Unknown values that are `free` of the folder fit any third party's artifact too. So the push must
/// spell out the artifact's name, or the artifact must bear the checkout's name or lie beside it.
fn is_credible(pushed: &str, pulled: &str, free: &[&str], own: &impl Fn() -> Vec<String>) -> bool {
    let name = path::file_name(pushed);
    if free.is_empty() || !name.contains("${") {
        return true;
    }
    let is_name_free = free.contains(&name);
    own().iter().map(|own| normalized(&expose(own))).filter(|own| !own.is_empty()).any(|own| {
        let own_name = path::file_name(&own);
        match is_name_free {
            true => path::file_name(pulled) == own_name,
            false => {
                pulled.split('/').any(|part| part == own_name)
                    || path::file_name(path::parent(pulled)) == path::file_name(path::parent(&own))
            }
        }
    })
}

fn split_at_unknown(text: &str) -> Option<(&str, &str, &str)> {
    let start = text.find("${")?;
    let end = start + text[start..].find('}')? + 1;
    Some((&text[..start], &text[start..end], &text[end..]))
}
