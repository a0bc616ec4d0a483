//! A release's post-renderers.

use groundup_manifest::Object;
use groundup_model::Unseen;
use groundup_repo::charts::{Install, Knowledge};

/// Applies the release's post-renderers to what was rendered. An outline has too little to patch.
pub(super) fn post_render(mut install: Install, release: &Object) -> Install {
    let renderers =
        release.at("spec.postRenderers").items().iter().filter_map(|it| it.get("kustomize"));
    for renderer in renderers.filter(|_| install.knowledge == Knowledge::Rendered) {
        let build = groundup_kustomize::transform(install.outline.objects.clone(), renderer);
        match build.errors.into_iter().next() {
            None => install.outline.objects = build.objects,
            Some(error) => install.unseen.push(Unseen::new(
                format!("a post-renderer of {}", release.id()),
                error.message,
                &error.origin,
            )),
        }
    }
    install
}
