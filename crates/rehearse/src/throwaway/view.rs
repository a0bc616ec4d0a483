//! The objects of some kinds, as watches last showed them.

use std::collections::BTreeMap;

use groundup_cluster::api::{Change, text};
use groundup_manifest::{GroupKind, ObjectId};
use groundup_needs::built_in_group;
use serde_json::Value;

#[derive(Default)]
pub(crate) struct View(BTreeMap<ObjectId, Value>);

impl View {
    pub(crate) fn find(&self, id: &ObjectId) -> Option<&Value> {
        self.0.get(id)
    }

    pub(crate) fn of_kind(&self, kind: GroupKind) -> impl Iterator<Item = (&ObjectId, &Value)> {
        self.0
            .range(kind.clone().named("", "")..)
            .take_while(move |(id, _)| id.is(&kind.group, &kind.kind))
    }

    /// An object of a common built-in kind.
    pub(crate) fn get(&self, kind: &str, namespace: &str, name: &str) -> Option<&Value> {
        self.find(&common(kind).named(namespace, name))
    }

    /// All objects of a common built-in kind.
    pub(crate) fn all(&self, kind: &str) -> impl Iterator<Item = &Value> + use<'_> {
        self.of_kind(common(kind)).map(|(_, object)| object)
    }

    /// Returns whether more has changed than labels and annotations.
    pub(crate) fn update(&mut self, kind: &GroupKind, change: Change) -> bool {
        let id = |object: &Value| kind.clone().named(namespace(object), name(object));
        match change {
            Change::Listed(objects) => {
                self.0.retain(|id, _| !id.is(&kind.group, &kind.kind));
                self.0.extend(objects.into_iter().map(|object| (id(&object), object)));
                true
            }
            Change::Written(new) => {
                let is_alike =
                    |old: &Value| old["status"] == new["status"] && old["spec"] == new["spec"];
                let has_changed = !self.find(&id(&new)).is_some_and(is_alike);
                self.0.insert(id(&new), new);
                has_changed
            }
            Change::Deleted(object) => self.0.remove(&id(&object)).is_some(),
        }
    }
}

fn common(kind: &str) -> GroupKind {
    GroupKind::new(built_in_group(kind).unwrap_or_default(), kind)
}

pub(crate) fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub(crate) fn namespace(object: &Value) -> &str {
    text(&object["metadata"]["namespace"])
}
