//! Where a source points.

use groundup_fetch::{GitReference, OciReference, Wanted};
use groundup_manifest::{Node, Object};

pub(super) use crate::git_url::{normalized, without_host};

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
