//! What all units and sources share: when they are ready, and what they wait for before they act.

use std::time::Duration;

use groundup_engine::live::messages::{self, sentence};
use groundup_engine::live::status::{condition, is_false, is_stale, is_true};
use groundup_engine::live::{Answer, End, Examiner, Live, Outlook, next};
use groundup_manifest::{Node, Object, ObjectId, split_api_version};
use groundup_model::{Fact, Need, NeedKind};

use crate::kinds::{HELM, KUSTOMIZE, OPERATOR, SOURCE, is_unit, source_id};

pub(super) fn is_of_flux(id: &ObjectId) -> bool {
    is_unit(id) || id.group == SOURCE
}

pub(super) fn is_ready<'a>(live: &Live<'a>, unit: &'a Object) -> bool {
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

/// The unit that its labels name. Helm's wins, as the inner one.
pub(super) fn owner(object: &Object) -> Option<ObjectId> {
    [(HELM, "HelmRelease"), (KUSTOMIZE, "Kustomization")].into_iter().find_map(|(group, kind)| {
        let label = |key| object.label(&format!("{group}/{key}"));
        Some(ObjectId::new(group, kind, label("namespace")?, label("name")?))
    })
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

/// That `object` was turned back for this `reason` at a dependency or a source among `needs`
/// that was not read, and so may be no better now.
pub(super) fn behind_the_unread(
    examiner: &Examiner,
    object: &Object,
    needs: &[Need],
    reason: &str,
) -> Option<End> {
    let is_meant = |id: &&ObjectId| match reason {
        "DependencyNotReady" => is_unit(id),
        _ => is_of_flux(id) && !is_unit(id),
    };
    let unknown = needs.iter().filter(|it| examiner.live.holds(&it.fact).is_none());
    let id = unknown
        .filter_map(|it| it.fact.object().filter(is_meant))
        .find(|id| examiner.live.get(id).is_none())?;
    let outlook = match examiner.patience(object) {
        Outlook::Moving(_) => Outlook::Moving("it has not waited for long".into()),
        standing => standing,
    };
    let end = End::of(object, &format!("waits for {id}, which was not read"), outlook);
    Some(end.then(next::describe(id)))
}

/// The report of the last attempt that ended, if it failed. While the next one runs, only an
/// event still tells of it.
pub(super) fn last_failure<'a>(live: &Live<'a>, object: &'a Object) -> Option<&'a Node> {
    let ready = remediated_failure(object).unwrap_or_else(|| condition(object, "Ready"));
    let event = live.standing_warning(object).map(|it| &it.0);
    Some(ready).filter(|it| is_false(it)).or(event).filter(|_| !is_stale(object))
}

/// One with a `readyExpr` counts only if the controller has `said` so.
pub(super) fn dependencies(examiner: &Examiner, unit: &Object, said: &str) -> Vec<Need> {
    let need = |entry: &Node| {
        let namespace = entry["namespace"].non_empty().unwrap_or(unit.namespace());
        let id = match unit.group() {
            OPERATOR => reference(entry),
            _ => unit.group_kind().named(namespace, entry["name"].text()),
        };
        let text = format!("{} depends on {id}", examiner.live.short(&unit.id()));
        let plain = entry["readyExpr"].is_null()
            || messages::mentions(said, &format!("{namespace}/{}", id.name));
        let awaits = plain && (unit.group() != OPERATOR || entry["ready"].is_true());
        let fact = if awaits { Fact::Ready(id) } else { Fact::Exists(id) };
        Need::declared(fact, sentence(text), &entry["name"].origin)
    };
    unit.at("spec.dependsOn").items().iter().map(need).collect()
}

/// That the source has an artifact. An old one will do.
pub(super) fn source_need(examiner: &Examiner, reader: &Object, reference: &Node) -> Option<Need> {
    let id = source_id(reader, reference["name"].non_empty().map(|_| reference)?);
    let has_one = examiner.live.get(&id).is_some_and(|it| !it.at("status.artifact").is_null());
    let text = format!("{} reads from {id}", examiner.live.short(&reader.id()));
    let fact = if has_one { Fact::Exists(id) } else { Fact::Ready(id) };
    Some(Need {
        kind: NeedKind::Source,
        ..Need::declared(fact, sentence(text), &reference["name"].origin)
    })
}

/// What has no failure to show: its controller is down, has not come to it, or is at work.
pub(super) fn unreported(examiner: &Examiner, object: &Object, state: &str) -> Answer {
    let (id, ready) = (object.id(), condition(object, "Ready"));
    let name = format!("{}-controller", id.group.split('.').next().unwrap_or_default());
    let is_its_own = |it: &&Object| it.is("apps", "Deployment") && it.name() == name;
    let controllers = examiner.live.objects().filter(is_its_own).map(|it| {
        let text = format!("{} is reconciled by {}", examiner.live.short(&object.id()), it.id());
        Need::inferred(NeedKind::Other, Fact::Ready(it.id()), sentence(text), object.place())
    });
    Answer::waiting(examiner.open(controllers, ""), || match ready.is_null() || is_stale(object) {
        true => examiner
            .under_way(object, "has not been seen by its controller")
            .then(next::command(&["flux", "check"])),
        false => End::of(object, state, examiner.patience_beyond(object, timeout(object)))
            .saying(ready["message"].text()),
    })
}

/// The longest that a controller of Flux lets one step take. A Kustomization's is near its interval.
pub(super) fn timeout(object: &Node) -> Duration {
    let set = |key: &str| humantime::parse_duration(object.at(key).text()).ok();
    let own = ["spec.timeout", "spec.install.timeout", "spec.upgrade.timeout"].map(set);
    let default = || match object["kind"].text() {
        "Kustomization" => set("spec.interval"),
        _ => Some(Duration::from_mins(5)),
    };
    own.into_iter().flatten().max().or_else(default).unwrap_or_default()
}

/// What failed, if a release has been rolled back or uninstalled since. Its `Ready` tells only of that.
pub(super) fn remediated_failure(release: &Node) -> Option<&Node> {
    let reason = condition(release, "Ready")["reason"].text();
    let mut outcomes = ["Released", "TestSuccess"].into_iter().map(|it| condition(release, it));
    outcomes.find(|it| is_false(it) && matches!(reason, "RollbackSucceeded" | "UninstallSucceeded"))
}
