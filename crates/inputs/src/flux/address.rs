//! Where a source points.

use groundup_fetch::{GitReference, OciReference, Wanted};
use groundup_manifest::{Node, Object};

/// What to fetch for a Git or OCI source.
pub(crate) fn wanted(source: &Object) -> Result<Wanted, String> {
    let spec = &source["spec"];
    let url = spec["url"].text().to_owned();
    let field = |key: &str| spec["ref"][key].non_empty().map(String::from);
    match source.kind() {
        "GitRepository" => {
            let reference = (field("commit").map(GitReference::Commit))
                .or_else(|| field("name").map(GitReference::Name))
                .or_else(|| field("semver").map(GitReference::Semver))
                .or_else(|| field("tag").map(GitReference::Tag))
                .unwrap_or_else(|| {
                    GitReference::Branch(field("branch").unwrap_or_else(|| "master".into()))
                });
            Ok(Wanted::Git { url, reference })
        }
        "OCIRepository" => {
            let reference = (field("digest").map(OciReference::Digest))
                .or_else(|| field("semver").map(OciReference::Semver))
                .unwrap_or_else(|| {
                    OciReference::Tag(field("tag").unwrap_or_else(|| "latest".into()))
                });
            Ok(Wanted::Oci { url, reference, insecure: spec["insecure"].is_true() })
        }
        kind => Err(format!("groundup cannot read a {kind}")),
    }
}

/// Whether `url` has another owner than the root source.
pub(super) fn is_third_party(root: &Object, url: &str) -> bool {
    let owner = |url: &str| normalized(url).split('/').nth(1).map(String::from);
    let own = owner(root.at("spec.url").text());
    own.is_some() && own != owner(url)
}

/// `owner/name`, which says more of a repository than its host does.
pub(super) fn without_host(url: &str) -> String {
    normalized(url).split_once('/').map_or_else(String::new, |(_, path)| path.into())
}

/// `host/owner/name`, however the URL spells it.
pub(super) fn normalized(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.split_once('@').map_or(rest, |(_, rest)| rest);
    let (host, path) = rest.split_once([':', '/']).unwrap_or((rest, ""));
    let path = path
        .split_once('/')
        .filter(|(port, _)| port.parse::<u16>().is_ok())
        .map_or(path, |(_, path)| path);
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    format!("{host}/{path}").trim_matches('/').to_lowercase()
}

pub(super) fn revision(source: &Object) -> &str {
    let reference = source.at("spec.ref");
    let set = ["commit", "digest", "name", "semver", "tag", "branch"]
        .into_iter()
        .find_map(|it| reference.get(it));
    set.map_or("", Node::text).trim_start_matches("refs/heads/")
}

pub(super) fn is_on_a_branch(source: &Object) -> bool {
    source
        .at("spec.ref")
        .entries()
        .all(|(key, it)| key == "branch" || it.text().starts_with("refs/heads/"))
}

#[cfg(test)]
mod tests {
    use super::normalized;

    #[test]
    fn one_repository_has_one_address() {
        for url in [
            "ssh://git@git.example.com:22/Team/fleet.git",
            "git@git.example.com:team/fleet",
            "https://git.example.com/team/fleet/",
        ] {
            assert_eq!(normalized(url), "git.example.com/team/fleet");
        }
    }
}
