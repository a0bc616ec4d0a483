//! The ways that a kustomization spells a remote resource.

use groundup_manifest::path;
use percent_encoding::percent_decode_str;

use crate::{GitReference, Wanted, http};

impl Wanted {
    /// What an entry of `resources` or `components` names, and the path to it in the fetched tree.
    /// `None` if the entry is not remote.
    ///
    /// kustomize tries an `http(s)` URL as a file and then as a repository. This must answer
    /// without the network, so it goes by the URL's shape.
    pub fn remote_base(entry: &str) -> Option<(Wanted, String)> {
        let (location, query) = entry.split_once('?').unwrap_or((entry, ""));
        let (host, rest) = split_host(strip_prefix(location, "git::").unwrap_or(location))?;
        let is_web = ["https://", "http://"].iter().any(|s| strip_prefix(entry, s).is_some());
        if is_web && looks_like_a_file(rest, query) {
            return Some((Wanted::File { url: entry.into() }, http::file_name(entry).into()));
        }
        let (repository, folder) = split_at_marker(rest).or_else(|| split_after_two(rest))?;
        let reference = match parameter(query, "ref").or_else(|| parameter(query, "version")) {
            None => GitReference::Default,
            Some(name) if name.len() == 40 && hex::decode(&name).is_ok() => {
                GitReference::Commit(name)
            }
            Some(name) => GitReference::Name(name),
        };
        Some((Wanted::Git { url: host + repository, reference }, path::join("", folder)?))
    }
}

/// The scheme, user and host up to their separator, and the path that follows.
fn split_host(location: &str) -> Option<(String, &str)> {
    for scheme in ["https://", "http://", "ssh://"] {
        if let Some(rest) = strip_prefix(location, scheme) {
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            // GitHub's `ssh://git@github.com:org/repo` has a path where the port belongs.
            if !host.to_lowercase().contains("github.com:") {
                return Some((format!("{scheme}{host}/"), path));
            }
            return split_host(rest);
        }
    }
    let (host, path) = location.split_once([':', '/'])?;
    let is_user = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    match host.split_once('@') {
        Some((user, _)) if is_user(user) => Some((format!("{host}:"), path)),
        None if host.eq_ignore_ascii_case("github.com") => {
            Some(("https://github.com/".into(), path))
        }
        _ => None,
    }
}

fn looks_like_a_file(path: &str, query: &str) -> bool {
    if path::is_yaml(path) || path.ends_with(".json") {
        return true;
    }
    let is_for_git = |pair: &str| {
        ["ref=", "version=", "timeout=", "submodules="].iter().any(|key| pair.starts_with(key))
    };
    split_at_marker(path).is_none()
        && (!path.contains('/')
            || path.split('/').skip(2).any(|part| matches!(part, "raw" | "download"))
            || !query.split_terminator('&').all(is_for_git))
}

/// The repository and the folder in it, where the URL says which is which.
fn split_at_marker(path: &str) -> Option<(&str, &str)> {
    let end = if let Some((_, name)) = path.split_once("_git/") {
        path.len() - name.len() + name.find('/').unwrap_or(name.len())
    } else {
        path.find("//").or_else(|| Some(path.find(".git")? + ".git".len()))?
    };
    Some(path.split_at(end))
}

/// With no marker, the repository is taken to be `owner/name`.
fn split_after_two(path: &str) -> Option<(&str, &str)> {
    let mut slashes = path.match_indices('/').map(|(index, _)| index);
    slashes.next()?;
    Some(path.split_at(slashes.next().unwrap_or(path.len())))
}

fn parameter(query: &str, key: &str) -> Option<String> {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?;
    (!value.is_empty()).then(|| percent_decode_str(value).decode_utf8_lossy().into_owned())
}

fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
