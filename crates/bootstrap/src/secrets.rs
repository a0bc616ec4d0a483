//! What of a Secret may be kept.

use groundup_manifest::Object;

/// The keys by whose values Argo CD knows a cluster or a repository.
pub(crate) fn public_keys(secret: &Object) -> &'static [&'static str] {
    match secret.label("argocd.argoproj.io/secret-type") {
        Some("cluster") => &["name", "server"],
        Some("repository" | "repo-creds") => &["url"],
        _ => &[],
    }
}
