//! An Argo CD Application that is not synced and healthy.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Api, Fact, Need, NeedKind};
use groundup_report::wording;

use super::end::{Answer, End, Outlook};
use super::examiner::Examiner;
use super::words::sentence;
use super::{next, units, words};
use crate::argo::GROUP;

pub(super) fn is_application(id: &ObjectId) -> bool {
    id.is(GROUP, "Application")
}

pub(super) fn is_ready(application: &Object) -> bool {
    is_synced(application)
        && application.at("status.health.status").text() == "Healthy"
        && !is_syncing(application)
        && error(application).is_none()
}

/// Whether it waits for a person to sync or resume it, and has no error.
pub(super) fn is_idle(application: &Object) -> bool {
    let policy = application.at("spec.syncPolicy.automated");
    let automated = !policy.is_null() && policy["enabled"].as_bool() != Some(false);
    let unsynced = application.at("status.sync.status").text() == "OutOfSync";
    ((unsynced && !automated) || application.at("status.health.status").text() == "Suspended")
        && !is_syncing(application)
        && !has_failed(application)
        && error(application).is_none()
}

/// What it manages, each with its entry in the status.
pub(super) fn resources(application: &Object) -> impl Iterator<Item = (ObjectId, &Node)> {
    application.at("status.resources").items().iter().map(|entry| (id_of(entry), entry))
}

impl Examiner<'_> {
    pub(super) fn application(&self, application: &Object) -> Answer {
        let (id, operation) = (application.id(), application.at("status.operationState"));
        let end = |state: &str, outlook| {
            End::of(application, state, outlook).then(next::argo("get", &id))
        };
        if let Some(error) = error(application) {
            let (said, project) = (error["message"].text(), application.at("spec.project"));
            let project_id = ObjectId::new(GROUP, "AppProject", &id.namespace, project.text());
            let text = format!("{} belongs to {project_id}", words::name(application));
            let need = Need::inferred(
                NeedKind::Other,
                Fact::Exists(project_id),
                sentence(text),
                &project.origin,
            );
            let all = Vec::from_iter(Some(need).filter(|it| words::denies(said, &it.fact)));
            let outdated = self.is_outdated(&all, said);
            return Answer::waiting(self.open(all, said), || match outdated {
                true => End::awaiting_a_retry(application).saying(said),
                false => end("cannot be compared with its source", Outlook::retrying())
                    .invalid()
                    .saying(said),
            });
        }
        if is_idle(application) {
            let outlook = Outlook::Final("it waits for someone to act".into());
            return end("is not synced automatically, or is paused", outlook)
                .then(next::argo("sync", &id))
                .into();
        }

        let failed = has_failed(application);
        let said = if failed || is_syncing(application) { told(operation) } else { String::new() };
        let is_local = !units::applies_elsewhere(application);
        let mut refusals = words::needs(self.live, application, &said);
        refusals.extend(unknown_kinds(application, &said).into_iter().filter(|_| is_local));
        let outdated = self.is_outdated(&refusals, &said);
        let mut needs = self.open(refusals, &said);
        if needs.is_empty() && is_local {
            needs = self.open(self.members(application, &said), &said);
        }
        let retries = operation["retryCount"].as_int().unwrap_or(0);
        if failed && has_tried_this_revision(application) {
            let outlook =
                Outlook::Final("the same revision is not synced again, even with selfHeal".into());
            let state = match retries {
                0 => "has failed to sync, and is not retried".into(),
                _ => format!("has spent its retries, {retries} in all"),
            };
            let end = end(&state, outlook).saying(&said).then(next::argo("sync", &id));
            return Answer { needs, any: false, end: Some(end) };
        }
        Answer::waiting(needs, || {
            // Since 3.0 the status may lack the health of each resource.
            let ill = resources(application).find(|(_, entry)| is_unhealthy(entry));
            let ill = ill.map(|(id, entry)| {
                let health = ["status", "message"].map(|key| entry["health"][key].non_empty());
                format!("{id} is {}", health.into_iter().flatten().collect::<Vec<_>>().join(": "))
            });
            match application.at("status.health.status").text() {
                _ if outdated => End::awaiting_a_retry(application).saying(&said),
                _ if is_syncing(application) && retries > 0 => {
                    end("fails to sync", Outlook::retrying()).saying(&said)
                }
                _ if is_syncing(application) => {
                    end("is syncing", self.patience(application)).saying(&said)
                }
                "Degraded" => {
                    end("is degraded", Outlook::retrying()).saying(&ill.unwrap_or_default())
                }
                _ if is_synced(application) => {
                    end("is not healthy yet", self.patience(application))
                        .saying(&ill.unwrap_or_default())
                }
                _ => end("waits to be synced", self.patience(application)),
            }
        })
    }

    /// Its resources and running hooks that exist. A child Application counts only if the parent
    /// says so, since by default that kind has no health check.
    fn members(&self, application: &Object, said: &str) -> Vec<Need> {
        let results = application.at("status.operationState.syncResult.resources").items().iter();
        let hooks =
            results.filter(|it| !it["hookType"].is_null() && it["hookPhase"].text() != "Succeeded");
        let hooks = hooks.filter(|_| !said.is_empty()).map(|entry| (id_of(entry), entry));
        let awaited = resources(application).chain(hooks).filter(|(id, entry)| {
            let named = words::mentions(said, &format!("{}/{}/{}", id.group, id.kind, id.name));
            self.live.get(id).is_some() && (!is_application(id) || named || is_unhealthy(entry))
        });
        let need = |(id, _): (ObjectId, _)| {
            let text = format!("{} waits for {id}", words::name(application));
            Need::declared(Fact::Ready(id), sentence(text), application.place())
        };
        awaited.map(need).collect()
    }
}

fn id_of(entry: &Node) -> ObjectId {
    let [group, kind, namespace, name] =
        ["group", "kind", "namespace", "name"].map(|key| entry[key].text());
    ObjectId::new(group, kind, namespace, name)
}

fn is_unhealthy(entry: &Node) -> bool {
    matches!(entry.at("health.status").text(), "Progressing" | "Degraded" | "Suspended")
}

pub(super) fn is_synced(application: &Object) -> bool {
    application.at("status.sync.status").text() == "Synced"
}

fn is_syncing(application: &Object) -> bool {
    matches!(application.at("status.operationState.phase").text(), "Running" | "Terminating")
}

fn has_failed(application: &Object) -> bool {
    matches!(application.at("status.operationState.phase").text(), "Failed" | "Error")
        && !is_synced(application)
}

fn has_tried_this_revision(application: &Object) -> bool {
    let (wanted, operation) =
        (application.at("status.sync"), application.at("status.operationState"));
    let tried = operation.get("syncResult").unwrap_or(operation.at("operation.sync"));
    ["revision", "revisions"].iter().all(|key| {
        let texts = |it: &Node| it[key].leaves().map(Node::text).collect::<Vec<_>>().join(" ");
        texts(wanted) == texts(tried) || wanted[key].is_null() || tried[key].is_null()
    })
}

/// An error that keeps any sync from starting.
fn error(application: &Object) -> Option<&Node> {
    let mut conditions = application.at("status.conditions").items().iter();
    conditions.find(|it| it["type"].text().ends_with("Error") && it["type"].text() != "SyncError")
}

/// The message of an operation, and those of the resources that it failed on.
fn told(operation: &Node) -> String {
    let mut said = operation["message"].text().to_owned();
    for result in operation.at("syncResult.resources").items() {
        let message = result["message"].text();
        if result["status"].text() == "SyncFailed" && !said.contains(message) {
            said = format!("{said}; {message}");
        }
    }
    said
}

fn unknown_kinds(application: &Object, said: &str) -> Vec<Need> {
    let results = application.at("status.operationState.syncResult.resources").items().iter();
    let need = |entry: &Node| {
        let [group, version, kind] =
            ["group", "version", "kind"].map(|key| entry[key].text().into());
        let fact = Fact::Served(Api { group, version, kind });
        let text = format!(
            "{} applies {}, which needs {}",
            words::name(application),
            id_of(entry),
            wording::fact(&fact)
        );
        words::denies(said, &fact)
            .then(|| Need::inferred(NeedKind::Crd, fact, sentence(text), application.place()))
    };
    results.chain(resources(application).map(|(_, entry)| entry)).filter_map(need).collect()
}
