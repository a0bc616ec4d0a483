//! Who owns the repository that a source points at.

use groundup_manifest::Object;
use groundup_manifest::secret::expose;
use groundup_repo::git_url::normalized;

use crate::spec::url_of;

/// Whether `url` has another owner than the root source.
pub(crate) fn is_third_party(root: &Object, url: &str) -> bool {
    // A private server may have no owners in its URLs. The host then counts as the owner.
    let owner = |url: &str| match normalized(&expose(url)).split('/').collect::<Vec<_>>()[..] {
        [owner, _] | [_, owner, _, ..] => Some(owner.to_owned()),
        _ => None,
    };
    let own = owner(url_of(root));
    own.is_some() && own != owner(url)
}

#[cfg(test)]
mod tests {
    use groundup_manifest::{Node, Origin};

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
