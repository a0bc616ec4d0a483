//! The clusters that a program starts once its defaults are overridden.

use groundup_manifest::{Object, path};

use super::locate::locate;
use super::search::{Search, is_cluster_folder};
use super::start::{Start, Trust};

/// What `written` stands for if each part of its paths that is one of the `defaults` is unknown.
pub(super) fn overridden(search: &Search, written: &Start, defaults: &[String]) -> Vec<Start> {
    let mut open = written.clone();
    for root in &mut open.roots {
        // A default that is a whole path says nothing of the folders beside it.
        let is_among_clusters = is_cluster_folder(&root.entry);
        let is_default = |part: &str| {
            defaults.iter().any(|it| {
                it == part
                    || (is_among_clusters
                        && it.ends_with(&root.entry)
                        && path::file_name(it) == part)
            })
        };
        let parts = root
            .entry
            .split('/')
            .map(|it| if is_default(it) { format!("${{default.{it}}}") } else { it.into() });
        let pattern = parts.collect::<Vec<_>>().join("/");
        if pattern != root.entry {
            let respell = |text: &str| match text.contains('/') {
                true => text.replace(&root.entry, &pattern),
                false => text.into(),
            };
            root.kustomization = Object(root.kustomization.respelled(&respell));
            root.entry = pattern;
        }
    }
    if written.trust < Trust::Stated || open.entries() == written.entries() {
        return Vec::new();
    }
    let mut starts = locate(search, open);
    starts.retain(|start| start.roots.len() == written.roots.len() && start.trust > Trust::Guessed);
    starts
}
