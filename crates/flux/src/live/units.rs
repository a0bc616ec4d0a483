//! What all units and sources share: when they are ready, and what they wait for before they act.

use std::time::Duration;

use groundup_engine::live::status::{condition, is_false, is_stale, is_true};
use groundup_engine::live::{Blockers, Examiner, Issue, Live, kubectl, messages};
use groundup_manifest::{Node, Object, ObjectId, split_api_version};
use groundup_model::{Condition, Fact, Need, NeedKind, Reason, Relation};

use super::commands;
use crate::kinds::{HELM, KUSTOMIZE, OPERATOR, SOURCE, is_unit, source_id};

pub(super) fn is_flux_object(id: &ObjectId) -> bool {
    is_unit(id) || id.group == SOURCE
}

pub(super) fn is_ready<'a>(live: &Live<'a>, unit: &'a Object) -> bool {
    let (ready, applied) = (condition(unit, "Ready"), unit.at("status.lastAppliedRevision"));
    // A Kustomization is not Ready for the moments in which it applies the same revision again.
    let routine = ready["status"].text() == "Unknown"
        && applied
            .non_empty()
            .is_some_and(|revision| revision == unit.at("status.lastAttemptedRevision").text())
        && unit.at("status.observedGeneration") == unit.at("metadata.generation")
        && condition(unit, "Healthy")["status"].text() != "False"
        && live.current_warning(unit).is_none();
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

/// The issue of an `object` that failed with `reason` at a dependency or source among `needs` that
/// was not read, and so may still not be ready.
pub(super) fn waits_for_unread(
    examiner: &Examiner,
    object: &Object,
    needs: &[Need],
    reason: &str,
) -> Option<Issue> {
    let is_meant = |id: &&ObjectId| match reason {
        "DependencyNotReady" => is_unit(id),
        _ => is_flux_object(id) && !is_unit(id),
    };
    let unknown = needs.iter().filter(|need| examiner.live.holds(&need.fact).is_none());
    let id = unknown
        .filter_map(|need| need.fact.object().filter(is_meant))
        .find(|id| examiner.live.get(id).is_none())?;
    let progress = match examiner.progress(object) {
        Reason::NoError => Reason::RecentWait,
        overdue => overdue,
    };
    let issue = Issue::new(object, Relation::WaitsForUnread.between(object.id(), id), progress);
    Some(issue.suggesting(kubectl::describe(id)))
}

/// The report of the last attempt that ended, if it failed. While the next one runs, only an
/// event still tells of it.
pub(super) fn last_failure<'a>(live: &Live<'a>, object: &'a Object) -> Option<&'a Node> {
    let ready = remediated_failure(object).unwrap_or_else(|| condition(object, "Ready"));
    let event = live.current_warning(object).map(|event| &event.0);
    Some(ready).filter(|ready| is_false(ready)).or(event).filter(|_| !is_stale(object))
}

/// One with a `readyExpr` counts only if the controller's `message` names it.
pub(super) fn dependencies(examiner: &Examiner, unit: &Object, message: &str) -> Vec<Need> {
    let need = |entry: &Node| {
        let namespace = entry["namespace"].non_empty().unwrap_or(unit.namespace());
        let id = match unit.group() {
            OPERATOR => reference(entry),
            _ => unit.group_kind().named(namespace, entry["name"].text()),
        };
        let statement = Relation::DependsOn.between(examiner.live.short(&unit.id()), &id);
        let plain = entry["readyExpr"].is_null()
            || messages::mentions(message, &format!("{namespace}/{}", id.name));
        let awaits = plain && (unit.group() != OPERATOR || entry["ready"].is_true());
        let fact = if awaits { Fact::Ready(id) } else { Fact::Exists(id) };
        Need::declared(fact, statement, &entry["name"].origin)
    };
    unit.at("spec.dependsOn").items().iter().map(need).collect()
}

/// That the source has an artifact. An old one will do.
pub(super) fn source_need(examiner: &Examiner, reader: &Object, reference: &Node) -> Option<Need> {
    let id = source_id(reader, reference["name"].non_empty().map(|_| reference)?);
    let has_one =
        examiner.live.get(&id).is_some_and(|source| !source.at("status.artifact").is_null());
    let statement = Relation::ReadsFrom.between(examiner.live.short(&reader.id()), &id);
    let fact = if has_one { Fact::Exists(id) } else { Fact::Ready(id) };
    Some(Need {
        kind: NeedKind::Source,
        ..Need::declared(fact, statement, &reference["name"].origin)
    })
}

/// Examines an object that reports no failure: its controller is down, has not seen it, or is at work.
pub(super) fn without_failure(examiner: &Examiner, object: &Object, state: Condition) -> Blockers {
    let (id, ready) = (object.id(), condition(object, "Ready"));
    let name = format!("{}-controller", id.group.split('.').next().unwrap_or_default());
    let is_its_own = |other: &&Object| other.is("apps", "Deployment") && other.name() == name;
    let controllers = examiner.live.objects().filter(is_its_own).map(|controller| {
        let statement =
            Relation::ReconciledBy.between(examiner.live.short(&object.id()), controller.id());
        Need::inferred(NeedKind::Other, Fact::Ready(controller.id()), statement, object.place())
    });
    Blockers::waiting(examiner.unmet(controllers, ""), || {
        match ready.is_null() || is_stale(object) {
            true => {
                examiner.in_progress(object, Condition::NotObserved).suggesting(commands::check())
            }
            false => {
                Issue::of(object, state, examiner.progress_with_timeout(object, timeout(object)))
                    .with_message(ready["message"].text())
            }
        }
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
    let mut outcomes = ["Released", "TestSuccess"].into_iter().map(|kind| condition(release, kind));
    outcomes.find(|outcome| {
        is_false(outcome) && matches!(reason, "RollbackSucceeded" | "UninstallSucceeded")
    })
}
