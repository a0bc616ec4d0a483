//! From a kind to its place on the server. Only the groups that are needed are asked about, so a
//! broken aggregated API elsewhere does no harm.

use futures::future::try_join_all;
use groundup_manifest::{ObjectId, split_api_version};
use groundup_plan::Target;
use kube::core::{ApiResource, GroupVersionKind};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::client::Api;
use super::json::{items, text};
use super::refusal::{Refusal, unless_absent};
use super::resource::{Resource, escaped, root, workspace_path};

impl Api {
    /// The object, if it and its kind exist.
    pub(crate) async fn get(&self, target: &Target) -> Result<Option<Value>, Refusal> {
        let found = async { self.read(&self.resource(target).await?.path(&target.id)).await };
        unless_absent(found.await)
    }

    /// The objects of the kind and namespace of `like`, narrowed by a label or field selector.
    pub(crate) async fn list(
        &self,
        like: &Target,
        selector: (&str, &str),
    ) -> Result<Vec<Value>, Refusal> {
        let path = self.resource(like).await?.collection(&like.id.namespace);
        let value = utf8_percent_encode(selector.1, NON_ALPHANUMERIC);
        let list = self.read(&format!("{path}?{}={value}", selector.0)).await?;
        Ok(items(&list["items"]).to_vec())
    }

    /// Looks up the kind of `target`. A kind that is found is cached; one that is not is asked for again.
    pub async fn resource(&self, target: &Target) -> Result<Resource, Refusal> {
        let kind = Target { id: target.id.group_kind().named("", ""), ..target.clone() };
        let known = || self.resources.borrow().get(&kind).cloned();
        if let Some(resource) = known() {
            return Ok(resource);
        }
        // One discovery document covers a whole group, so those who wait here share it.
        let _turn = self.discovering.lock().await;
        if known().is_none() {
            unless_absent(self.discover(&kind).await)?;
        }
        known()
            .ok_or(Refusal::Unserved { kind: kind.id.group_kind(), version: kind.version.into() })
    }

    /// The API groups of the workspace of `near`, other than the core group.
    pub(crate) async fn groups(&self, near: &Target) -> Result<Vec<Value>, Refusal> {
        Ok(items(&self.read(&format!("{}/apis", workspace_path(near))).await?["groups"]).to_vec())
    }

    /// The kinds of that workspace whose objects can be listed and deleted. An aggregated API that
    /// is down has none.
    pub(crate) async fn deletable(&self, near: &Target) -> Result<Vec<Resource>, Refusal> {
        let (workspace, groups) = (workspace_path(near), self.groups(near).await?);
        let versions = groups.iter().flat_map(|group| items(&group["versions"]));
        let versions =
            ["v1"].into_iter().chain(versions.map(|version| text(&version["groupVersion"])));
        let lists = versions.map(split_api_version).map(async |(group, version)| {
            match self.read(&format!("{workspace}{}", root(group, version))).await {
                Err(refusal) if !group.is_empty() && matches!(refusal.code(), Some(404 | 503)) => {
                    Ok(Value::Null)
                }
                listed => listed,
            }
        });
        let (lists, mut seen) = (try_join_all(lists).await?, FxHashSet::default());
        let all = lists.iter().flat_map(|listed| resources(listed, &workspace));
        Ok(all
            .filter(|(_, verbs)| {
                ["list", "delete"].iter().all(|verb| verbs.iter().any(|own| own == verb))
            })
            .map(|(resource, _)| resource)
            .filter(|resource| {
                seen.insert((resource.names.group.clone(), resource.names.kind.clone()))
            })
            .collect())
    }

    async fn discover(&self, wanted: &Target) -> Result<(), Refusal> {
        let workspace = workspace_path(wanted);
        let anywhere = wanted.id.group == Target::ANY_GROUP;
        // The preferred version of a group comes first.
        let versions = |group: &Value| -> Vec<String> {
            items(&group["versions"])
                .iter()
                .map(|version| text(&version["groupVersion"]).into())
                .collect()
        };
        let api_versions = match (wanted.id.group.as_str(), wanted.version.as_str()) {
            _ if anywhere => {
                let groups = self.read(&format!("{workspace}/apis")).await?;
                ["v1".into()]
                    .into_iter()
                    .chain(items(&groups["groups"]).iter().flat_map(versions))
                    .collect()
            }
            ("", "") => vec!["v1".into()],
            (group, "") => {
                versions(&self.read(&format!("{workspace}/apis/{}", escaped(group))).await?)
            }
            (group, version) => vec![format!("{group}/{version}")],
        };
        for (group, version) in
            api_versions.iter().map(|api_version| split_api_version(api_version))
        {
            let listed = match self.read(&format!("{workspace}{}", root(group, version))).await {
                Err(_) if anywhere => continue,
                listed => listed?,
            };
            for (resource, _) in resources(&listed, &workspace) {
                let key = Target {
                    id: ObjectId::new(&wanted.id.group, &resource.names.kind, "", ""),
                    ..wanted.clone()
                };
                self.resources.borrow_mut().entry(key).or_insert(resource);
            }
        }
        Ok(())
    }
}

/// The kinds in the discovery document `listed`, each with its verbs.
fn resources<'v>(
    listed: &'v Value,
    workspace: &'v str,
) -> impl Iterator<Item = (Resource, &'v [Value])> {
    let (group, version) = split_api_version(text(&listed["groupVersion"]));
    let whole =
        items(&listed["resources"]).iter().filter(|entry| !text(&entry["name"]).contains('/'));
    whole.map(move |entry| {
        let kind = GroupVersionKind::gvk(group, version, text(&entry["kind"]));
        let names = ApiResource::from_gvk_with_plural(&kind, text(&entry["name"]));
        let namespaced = entry["namespaced"] == true;
        (Resource { names, namespaced, workspace: workspace.into() }, items(&entry["verbs"]))
    })
}
