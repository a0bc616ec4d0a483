//! A snapshot, indexed: which facts hold on the cluster, which do not, and which cannot be told.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use groundup_manifest::{GroupKind, Node, Object, ObjectId};
use groundup_model::{Api, Fact, Milestone, Snapshot};
use groundup_needs::{default_class, is_built_in, is_default_class, namespace_id};
use rustc_hash::FxHashMap;

use super::status::{condition, is_false, last_change};
use super::{claims, units};
use crate::charts::HOOK;

pub(super) struct Live<'a> {
    pub snapshot: &'a Snapshot,
    by_id: BTreeMap<ObjectId, &'a Object>,
    /// By the kind, namespace and name that they are about, the latest last.
    events: FxHashMap<[&'a str; 3], Vec<&'a Object>>,
    /// By the unit that their labels name. Hooks that name none are under `None`.
    owned: FxHashMap<Option<ObjectId>, Vec<&'a Object>>,
    now: Option<SystemTime>,
}

impl<'a> Live<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        let (mut all_events, objects): (Vec<_>, Vec<_>) =
            snapshot.objects.iter().partition(|it| it.is("", "Event"));
        all_events.sort_by_cached_key(|it| {
            (last_change(it), it.at("metadata.resourceVersion").text().parse::<u64>().ok())
        });
        let mut events: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for event in all_events {
            let about =
                ["kind", "namespace", "name"].map(|key| event["involvedObject"][key].text());
            events.entry(about).or_default().push(event);
        }
        let latest = || snapshot.objects.iter().filter_map(|it| last_change(it)).max();
        let mut owned: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &object in &objects {
            let owner = units::owner(object);
            if owner.is_some() || object.annotation(HOOK).is_some() {
                owned.entry(owner).or_default().push(object);
            }
        }
        let by_id = objects.into_iter().map(|it| (it.id(), it)).collect();
        Self { snapshot, by_id, events, owned, now: snapshot.taken.or_else(latest) }
    }

    /// All but the events, in order.
    pub(super) fn objects(&self) -> impl Iterator<Item = &'a Object> {
        self.by_id.values().copied()
    }

    pub(super) fn get(&self, id: &ObjectId) -> Option<&'a Object> {
        self.by_id.get(id).copied()
    }

    /// The objects of a kind in a namespace.
    pub(super) fn all(
        &self,
        group: &str,
        kind: &str,
        namespace: &str,
    ) -> impl Iterator<Item = &'a Object> + use<'a, '_> {
        let first = ObjectId::new(group, kind, namespace, "");
        let rest = self.by_id.range(first.clone()..);
        rest.take_while(move |(id, _)| {
            id.is(&first.group, &first.kind) && id.namespace == first.namespace
        })
        .map(|(_, object)| *object)
    }

    /// What `release` has created, and the hooks that may be its own.
    pub(super) fn members(&self, release: &ObjectId) -> impl Iterator<Item = &'a Object> {
        let groups = [Some(release.clone()), None].map(|owner| self.owned.get(&owner));
        groups.into_iter().flatten().flatten().copied()
    }

    /// The events of `object`, the latest first, and none of an earlier object of its name.
    pub(super) fn events(&self, object: &'a Object) -> impl Iterator<Item = &'a Object> {
        let all = self.events.get(&[object.kind(), object.namespace(), object.name()]);
        let uid = object.at("metadata.uid").non_empty();
        all.into_iter().flatten().rev().copied().filter(move |event| {
            event.at("involvedObject.uid").non_empty().zip(uid).is_none_or(|(a, b)| a == b)
        })
    }

    /// The latest event of `object`, if that is a warning.
    pub(super) fn standing_warning(&self, object: &'a Object) -> Option<&'a Object> {
        self.events(object).next().filter(|event| is_warning(event))
    }

    /// For how long `object` has been as it is.
    pub(super) fn age(&self, object: &Node) -> Option<Duration> {
        self.now?.duration_since(last_change(object)?).ok()
    }

    pub(super) fn is_ready(&self, object: &'a Object) -> bool {
        let id = object.id();
        match units::is_unit(&id) {
            true => units::is_ready(self, object),
            false => !self.snapshot.unready.contains_key(&id),
        }
    }

    /// Unset if what was read does not tell.
    pub(super) fn holds(&self, fact: &Fact) -> Option<bool> {
        if let Fact::Served(api) = fact {
            return self.serves(api);
        }
        if *fact == default_class() {
            let kind = GroupKind::new("storage.k8s.io", "StorageClass");
            let found = self.all(&kind.group, &kind.kind, "").any(is_default_class);
            return (found || self.has_all(&kind, "")).then_some(found);
        }
        let id = fact.object()?;
        let Some(object) = self.get(id) else {
            let is_the_object =
                !matches!(fact, Fact::Reached(milestone, _) if *milestone != Milestone::Usable);
            let absent = self.has_all(&id.group_kind(), &id.namespace);
            return (absent && (is_the_object || claims::is_claim(id))).then_some(false);
        };
        match fact {
            Fact::Exists(_) => Some(true),
            Fact::Ready(_) if !self.is_ready(object) => Some(false),
            // kstatus passes a custom resource on which no operator has acted.
            Fact::Ready(_) => {
                let reports = !object.at("status.conditions").items().is_empty()
                    || !object.at("status.phase").is_null();
                (reports || is_built_in(&id.group) || units::is_unit(id)).then_some(true)
            }
            Fact::Reached(Milestone::Usable, _) if id.is("", "Service") => self.answers(object),
            Fact::Reached(milestone, _) if claims::is_claim(id) => {
                claims::has_reached(self, object, *milestone)
            }
            _ => None,
        }
    }

    /// Whether an object of this kind and namespace that is not here does not exist.
    pub(super) fn has_all(&self, kind: &GroupKind, namespace: &str) -> bool {
        let covers = |(listed, within): &(GroupKind, _)| {
            listed == kind && [namespace, ""].contains(&AsRef::<str>::as_ref(within))
        };
        let api = Api { group: kind.group.clone(), version: "".into(), kind: kind.kind.clone() };
        let is_nowhere = || self.holds(&Fact::Exists(namespace_id(namespace))) == Some(false);
        self.snapshot.listed.iter().any(covers)
            || self.serves(&api) == Some(false)
            || (!namespace.is_empty() && is_nowhere())
    }

    fn serves(&self, wanted: &Api) -> Option<bool> {
        let fits = |api: &Api| {
            api.group == wanted.group
                && (wanted.version.is_empty() || api.version == wanted.version)
                && (wanted.kind.is_empty() || api.kind == wanted.kind)
        };
        if let Some(served) = &self.snapshot.served {
            let found = served.iter().any(fits);
            return (found || !self.snapshot.silent_groups.contains(&wanted.group))
                .then_some(found);
        }
        // A saved file shows what is served by its CRDs, and never what is not.
        let mut definitions = self.all("apiextensions.k8s.io", "CustomResourceDefinition", "");
        let defines = |crd: &Object| {
            crd.at("spec.versions").items().iter().filter(|it| it["served"].is_true()).any(|it| {
                let [group, version, kind] =
                    [crd.at("spec.group"), &it["name"], crd.at("spec.names.kind")];
                fits(&Api {
                    group: group.text().into(),
                    version: version.text().into(),
                    kind: kind.text().into(),
                })
            })
        };
        definitions.any(defines).then_some(true)
    }

    fn answers(&self, service: &'a Object) -> Option<bool> {
        if service.at("spec.type").text() == "ExternalName" {
            return Some(true);
        }
        let (slice, namespace) =
            (GroupKind::new("discovery.k8s.io", "EndpointSlice"), service.namespace());
        if self.has_all(&slice, namespace) {
            let own = self
                .all(&slice.group, &slice.kind, namespace)
                .filter(|it| it.label("kubernetes.io/service-name") == Some(service.name()));
            let mut endpoints = own.flat_map(|it| it["endpoints"].items());
            return Some(endpoints.any(|it| it.at("conditions.ready").as_bool() != Some(false)));
        }
        let selector = service.at("spec.selector");
        selector.entries().next()?;
        let mut pods = self.all("", "Pod", namespace);
        let found = pods.any(|pod| {
            has_labels(selector, pod) && self.is_ready(pod) && !is_false(condition(pod, "Ready"))
        });
        (found || self.has_all(&GroupKind::new("", "Pod"), namespace)).then_some(found)
    }
}

pub(super) fn is_warning(event: &Node) -> bool {
    event["type"].text() == "Warning"
}

/// Whether a Service's `selector` selects a pod, or a template of one.
pub(super) fn has_labels(selector: &Node, pod: &Node) -> bool {
    let labels = pod.at("metadata.labels");
    selector.entries().next().is_some()
        && selector.entries().all(|(key, value)| labels[key].as_str() == value.as_str())
}
