//! What all units and sources share: when they are ready, and what they wait for before they act.

use groundup_manifest::{Node, Object, ObjectId, split_api_version};
use groundup_model::{Fact, Need, NeedKind, Relation};

use super::end::{Answer, End, Outlook};
use super::examiner::Examiner;
use super::live::Live;
use super::status::{condition, is_false, is_stale, is_true, remediated_failure, timeout, told};
use super::words::sentence;
use super::{argo, next, words};
use crate::flux::{self, HELM, KUSTOMIZE, OPERATOR, SOURCE, source_id};

pub(super) fn is_unit(id: &ObjectId) -> bool {
    flux::is_unit(id) || argo::is_application(id)
}

pub(super) fn is_of_flux(id: &ObjectId) -> bool {
    flux::is_unit(id) || id.group == SOURCE
}

pub(super) fn is_suspended(object: &Object) -> bool {
    let id = object.id();
    (is_of_flux(&id) && flux::is_suspended(object))
        || (argo::is_application(&id) && argo::is_idle(object))
}

pub(super) fn is_ready<'a>(live: &Live<'a>, unit: &'a Object) -> bool {
    if !unit.at("metadata.deletionTimestamp").is_null() {
        return false;
    }
    if argo::is_application(&unit.id()) {
        return argo::is_ready(unit);
    }
    let (ready, applied) = (condition(unit, "Ready"), unit.at("status.lastAppliedRevision"));
    // A Kustomization is not Ready for the moments in which it applies the same revision again.
    let routine = ready["status"].text() == "Unknown"
        && applied
            .non_empty()
            .is_some_and(|it| it == unit.at("status.lastAttemptedRevision").text())
        && unit.at("status.observedGeneration") == unit.at("metadata.generation")
        && condition(unit, "Healthy")["status"].text() != "False"
        && live.standing_warning(unit).is_none();
    (is_true(ready) || routine) && !is_stale(unit)
}

/// Whether its objects go to another cluster, so that this one tells nothing of them.
pub(super) fn applies_elsewhere(unit: &Object) -> bool {
    let destination = unit.at("spec.destination");
    let is_other =
        |key: &str, own: &str| destination[key].non_empty().is_some_and(|it| !it.contains(own));
    is_unit(&unit.id())
        && (unit["spec"].get("kubeConfig").is_some()
            || is_other("server", "://kubernetes.default.svc")
            || is_other("name", "in-cluster"))
}

/// Whether it has come up once, so that all it supplies is there.
pub(super) fn has_been_ready<'a>(live: &Live<'a>, unit: &'a Object) -> bool {
    let mut releases = unit.at("status.history").items().iter();
    live.is_ready(unit)
        || !unit.at("status.lastAppliedRevision").is_null()
        || releases.any(|it| {
            matches!(it["status"].text(), "deployed" | "superseded") || !it["deployedAt"].is_null()
        })
}

/// The unit that its labels name. Helm's wins, as the inner one.
pub(super) fn owner(object: &Object) -> Option<ObjectId> {
    [(HELM, "HelmRelease"), (KUSTOMIZE, "Kustomization")].into_iter().find_map(|(group, kind)| {
        let label = |key| object.label(&format!("{group}/{key}"));
        Some(ObjectId::new(group, kind, label("namespace")?, label("name")?))
    })
}

/// Every object that `unit` has applied, checks or depends on.
pub(super) fn named(unit: &Object) -> impl Iterator<Item = ObjectId> {
    let lists = ["spec.healthChecks", "spec.dependsOn"].into_iter();
    let references = lists.flat_map(|key| unit.at(key).items()).map(reference);
    inventory(unit).chain(references).chain(argo::resources(unit).map(|(id, _)| id))
}

/// An entry reads `namespace_name_group_kind`, with `__` for a colon.
pub(super) fn inventory(unit: &Object) -> impl Iterator<Item = ObjectId> {
    unit.at("status.inventory.entries").items().iter().filter_map(|entry| {
        let (namespace, rest) = entry["id"].text().split_once('_')?;
        let (rest, kind) = rest.rsplit_once('_')?;
        let (name, group) = rest.rsplit_once('_')?;
        Some(ObjectId::new(group, kind, namespace, &name.replace("__", ":")))
    })
}

pub(super) fn reference(entry: &Node) -> ObjectId {
    let (group, _) = split_api_version(entry["apiVersion"].non_empty().unwrap_or("apps/v1"));
    ObjectId::new(group, entry["kind"].text(), entry["namespace"].text(), entry["name"].text())
}

impl<'a> Examiner<'a> {
    /// `object` is `seen`, with the places of its manifest.
    pub(super) fn flux_object(&self, seen: &'a Object, object: &Object) -> Answer {
        let (id, stalled) = (object.id(), condition(object, "Stalled"));
        if is_suspended(object) {
            let outlook = Outlook::Final("nothing is done for it until it is resumed".into());
            let mut end = End::of(object, "is suspended", outlook).then(next::flux("resume", &id));
            end.link.origin = object.at("spec.suspend").origin.clone();
            return end.into();
        }
        match id.group.as_str() {
            HELM => self.release(seen, object),
            _ if is_true(stalled) && !is_stale(object) => {
                End::of(object, "has stalled", Outlook::only_an_edit())
                    .invalid()
                    .saying(&told(stalled))
                    .into()
            }
            SOURCE => self.source(seen, object),
            _ => self.kustomization(seen, object),
        }
    }

    /// The report of the last attempt that ended, if it failed. While the next one runs, only an
    /// event still tells of it.
    pub(super) fn last_failure(&self, object: &'a Object) -> Option<&'a Node> {
        let ready = remediated_failure(object).unwrap_or_else(|| condition(object, "Ready"));
        let event = self.live.standing_warning(object).map(|it| &it.0);
        Some(ready).filter(|it| is_false(it)).or(event).filter(|_| !is_stale(object))
    }

    /// One with a `readyExpr` counts only if the controller has `said` so.
    pub(super) fn dependencies(&self, unit: &Object, said: &str) -> Vec<Need> {
        let need = |entry: &Node| {
            let namespace = entry["namespace"].non_empty().unwrap_or(unit.namespace());
            let id = match unit.group() {
                OPERATOR => reference(entry),
                _ => unit.group_kind().named(namespace, entry["name"].text()),
            };
            let text = format!("{} depends on {id}", words::name(unit));
            let plain = entry["readyExpr"].is_null()
                || words::mentions(said, &format!("{namespace}/{}", id.name));
            let awaits = plain && (unit.group() != OPERATOR || entry["ready"].is_true());
            let fact = if awaits { Fact::Ready(id) } else { Fact::Exists(id) };
            Need::declared(fact, sentence(text), &entry["name"].origin)
        };
        unit.at("spec.dependsOn").items().iter().map(need).collect()
    }

    /// That the source has an artifact. An old one will do.
    pub(super) fn source_need(&self, reader: &Object, reference: &Node) -> Option<Need> {
        let id = source_id(reader, reference["name"].non_empty().map(|_| reference)?);
        let has_one = self.live.get(&id).is_some_and(|it| !it.at("status.artifact").is_null());
        let text = format!("{} reads from {id}", words::name(reader));
        let fact = if has_one { Fact::Exists(id) } else { Fact::Ready(id) };
        Some(Need {
            kind: NeedKind::Source,
            ..Need::declared(fact, sentence(text), &reference["name"].origin)
        })
    }

    /// What has no failure to show: its controller is down, has not come to it, or is at work.
    pub(super) fn unreported(&self, object: &Object, state: &str) -> Answer {
        let (id, ready) = (object.id(), condition(object, "Ready"));
        let name = format!("{}-controller", id.group.split('.').next().unwrap_or_default());
        let is_its_own = |it: &&Object| it.is("apps", "Deployment") && it.name() == name;
        let controllers = self.live.objects().filter(is_its_own).map(|it| {
            let text = format!("{} is reconciled by {}", words::name(object), it.id());
            Need::inferred(NeedKind::Other, Fact::Ready(it.id()), sentence(text), object.place())
        });
        Answer::waiting(self.open(controllers, ""), || match ready.is_null() || is_stale(object) {
            true => self
                .under_way(object, "has not been seen by its controller")
                .then(next::command(&["flux", "check"])),
            false => End::of(object, state, self.patience_beyond(object, timeout(object)))
                .saying(ready["message"].text()),
        })
    }

    fn source(&self, seen: &'a Object, source: &Object) -> Answer {
        let failure = self.last_failure(seen);
        let said = failure.map_or("", |it| it["message"].text());
        let (id, url) = (source.id(), source.at("spec.url"));
        let host = self.inventory.address_need(&id, Relation::PullsFrom, url.text(), &url.origin);
        let mut all: Vec<Need> = flux::logins(source).collect();
        all.extend(host.map(|it| Need { kind: NeedKind::Source, ..it }));
        all.extend(self.source_need(source, source.at("spec.sourceRef")));
        let outdated = self.is_outdated(&all, said)
            || failure.is_some_and(|it| it["reason"].text() == "NoSourceArtifact");
        let unread = self.behind_the_unread(source, &all, "");
        let needs = self.open(all, said);
        if needs.is_empty() && failure.is_none() {
            return self.unreported(source, "is being fetched");
        }
        Answer::waiting(needs, || match outdated {
            true => unread
                .unwrap_or_else(|| End::awaiting_a_retry(source).then(next::flux("reconcile", &id)))
                .saying(said),
            false => End::of(source, "cannot be fetched", Outlook::retrying()).saying(said),
        })
    }
}
