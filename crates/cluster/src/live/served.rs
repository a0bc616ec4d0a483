//! All the kinds that a cluster serves. A group that does not answer hides only its own.

use futures::future::join_all;
use groundup_manifest::{Origin, split_api_version};
use groundup_model::{Snapshot, Unseen};
use kube::core::{ApiResource, GroupVersionKind};
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::api::{Api, Refusal, Resource, items, text};

/// Records what is served, and returns each kind that can be listed, at its preferred version.
pub(super) async fn discover(api: &Api, snapshot: &mut Snapshot) -> Result<Vec<Resource>, Refusal> {
    let groups = api.read("/apis").await?;
    let versions = items(&groups["groups"]).iter().flat_map(|group| items(&group["versions"]));
    let versions: Vec<&str> =
        ["v1"].into_iter().chain(versions.map(|version| text(&version["groupVersion"]))).collect();
    let answers = join_all(versions.iter().map(|&version| async move {
        let root = if version == "v1" { "api" } else { "apis" };
        api.read(&format!("/{root}/{version}")).await
    }));

    let (mut served, mut resources, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (api_version, answer) in versions.iter().zip(answers.await) {
        let (group, version) = split_api_version(api_version);
        let answer = match answer {
            Err(refusal) if !group.is_empty() => {
                let what = format!("API {api_version}");
                snapshot.unseen.push(Unseen::new(what, refusal.to_string(), &Origin::default()));
                snapshot.silent_groups.push(group.into());
                continue;
            }
            answer => answer?,
        };
        let is_whole = |entry: &&Value| !text(&entry["name"]).contains('/');
        for entry in items(&answer["resources"]).iter().filter(is_whole) {
            let kind = text(&entry["kind"]);
            served.push(groundup_model::Api {
                group: group.into(),
                version: version.into(),
                kind: kind.into(),
            });
            let lists = items(&entry["verbs"]).iter().any(|verb| verb == "list");
            if lists && seen.insert((group, kind.to_owned())) {
                let kind = GroupVersionKind::gvk(group, version, kind);
                resources.push(Resource {
                    names: ApiResource::from_gvk_with_plural(&kind, text(&entry["name"])),
                    namespaced: entry["namespaced"] == true,
                    workspace: String::new(),
                });
            }
        }
    }
    snapshot.served = Some(served);
    Ok(resources)
}
