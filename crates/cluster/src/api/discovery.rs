//! From a kind to its place on the server. Only the groups that are needed are asked about, so a
//! broken aggregated API elsewhere does no harm.

use groundup_manifest::{GroupKind, ObjectId};
use groundup_plan::Target;
use kube::core::{ApiResource, GroupVersionKind};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use super::{Api, Refusal, items, text};

/// What would let a name reach beyond its own segment of a path.
const RESERVED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'/')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'`');

/// A kind that the server serves.
#[derive(Clone)]
pub(crate) struct Resource {
    pub names: ApiResource,
    pub namespaced: bool,
}

impl Resource {
    /// The path of its objects in `namespace`, or everywhere if that is empty.
    pub(crate) fn collection(&self, namespace: &str) -> String {
        let (root, plural) = (root(&self.names.group, &self.names.version), &self.names.plural);
        match self.namespaced && !namespace.is_empty() {
            true => format!("{root}/namespaces/{}/{plural}", escaped(namespace)),
            false => format!("{root}/{plural}"),
        }
    }

    pub(crate) fn path(&self, id: &ObjectId) -> String {
        format!("{}/{}", self.collection(&id.namespace), escaped(&id.name))
    }
}

impl Api {
    /// Where objects like `target` are. What was not found is asked about anew the next time.
    pub(crate) async fn resource(&self, target: &Target) -> Result<Resource, Refusal> {
        let key = (target.id.group_kind(), target.version.to_string());
        let known = || self.resources.borrow().get(&key).cloned();
        if let Some(resource) = known() {
            return Ok(resource);
        }
        // One answer tells of a whole group, and so serves all who wait here.
        let _turn = self.discovering.lock().await;
        if known().is_none() {
            match self.discover(&key.0, &key.1).await {
                Err(refusal) if !refusal.is_absence() => return Err(refusal),
                _ => {}
            }
        }
        known().ok_or(Refusal::Unserved { kind: key.0, version: key.1 })
    }

    async fn discover(&self, wanted: &GroupKind, asked: &str) -> Result<(), Refusal> {
        let group = wanted.group.as_str();
        let versions: Vec<String> = match asked {
            "" if group.is_empty() => vec!["v1".into()],
            // The preferred version comes first.
            "" => {
                let listed = self.read(&format!("/apis/{}", escaped(group))).await?;
                items(&listed["versions"]).iter().map(|it| text(&it["version"]).into()).collect()
            }
            version => vec![version.into()],
        };
        for version in versions {
            let listed = self.read(&root(group, &version)).await?;
            let is_whole = |it: &&Value| !text(&it["name"]).contains('/');
            for entry in items(&listed["resources"]).iter().filter(is_whole) {
                let kind = GroupVersionKind::gvk(group, &version, text(&entry["kind"]));
                let names = ApiResource::from_gvk_with_plural(&kind, text(&entry["name"]));
                let resource = Resource { names, namespaced: entry["namespaced"] == true };
                let key = (GroupKind::new(group, &kind.kind), asked.to_owned());
                self.resources.borrow_mut().entry(key).or_insert(resource);
            }
        }
        Ok(())
    }
}

fn root(group: &str, version: &str) -> String {
    match group {
        "" => format!("/api/{}", escaped(version)),
        group => format!("/apis/{}/{}", escaped(group), escaped(version)),
    }
}

fn escaped(segment: &str) -> String {
    match segment {
        "." | ".." => segment.replace('.', "%252E"),
        _ => utf8_percent_encode(segment, RESERVED).to_string(),
    }
}
