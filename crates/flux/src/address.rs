//! Where a source points.

use groundup_fetch::{GitReference, OciReference, Wanted};
use groundup_manifest::secret::expose;
use groundup_manifest::{Node, Object};
use groundup_repo::git_url::normalized;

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
pub(crate) fn is_third_party(root: &Object, url: &str) -> bool {
    // A private server may have no owners, and then all on it is one's own.
    let owner = |url: &str| match normalized(&expose(url)).split('/').collect::<Vec<_>>()[..] {
        [owner, _] | [_, owner, _, ..] => Some(owner.to_owned()),
        _ => None,
    };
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

#[cfg(test)]
mod tests {
    use groundup_manifest::Origin;

    use super::*;

    #[test]
    fn a_third_party_has_another_owner_or_else_another_host() {
        let is_foreign = |own: &str, url: &str| {
            let mut root = Object::new("v1", "GitRepository", "", "root", &Origin::default());
            root.set(&["spec", "url"], Node::string(own, &Origin::default()));
            is_third_party(&root, url)
        };
        assert!(!is_foreign("https://example.com/team/fleet", "oci://oci.example.com/team/apps"));
        assert!(is_foreign("https://example.com/team/fleet", "https://example.com/others/apps"));
        assert!(!is_foreign("ssh://git@example.com/fleet.git", "https://example.com/apps.git"));
        assert!(is_foreign("ssh://git@example.com/fleet.git", "https://example.org/apps.git"));
    }
}
