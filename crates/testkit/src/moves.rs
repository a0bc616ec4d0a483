//! Repositories that `fix` mends by moving an object to another unit.

use crate::argo::URL;
use crate::flux::{kustomization, local_release};
use crate::objects::{chart, crd, object, widget};
use crate::repository::{Repository, SYNC};

/// The annotation or label that keeps Flux from pruning an object.
pub const GUARD: &str = "kustomize.toolkit.fluxcd.io/prune: disabled";
/// The spec of a layer that prunes.
pub const PRUNES: &str = "prune: true";

/// A second cluster, which starts at `second/`.
pub fn second_cluster() -> String {
    SYNC.replace("#- cluster/", "#- second/").replace("./cluster", "./second")
}

/// The chart of an operator, and its release in the file `file`.
pub fn operator(file: &str) -> String {
    format!("{}#- {file}\n{}", chart("op", &crd("Widget")), local_release("op", ""))
}

/// The Kustomization `db` with `spec`, which holds an operator and a Widget of it, and `more`. Only a
/// move of `db/w.yaml` mends that.
pub fn database(spec: &str, more: &[&str]) -> Repository {
    Repository::with(&[
        &format!("#- cluster/db.yaml\n{}", kustomization("db", spec)),
        &operator("db/op.yaml"),
        &format!("#- db/w.yaml\n{}", widget()),
        &more.join("\n"),
    ])
}

/// An Application of this repository that no root reaches, with more of its source.
pub fn stray_application(source: &str) -> String {
    let spec = format!("spec: {{source: {{repoURL: '{URL}', {source}}}}}");
    format!(
        "#- argo/app.yaml\n{}",
        object("argoproj.io/v1alpha1", "Application", "argocd/db", &spec)
    )
}
