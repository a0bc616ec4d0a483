//! An Argo CD Application that is not synced and healthy.

use groundup_engine::live::messages::{self, sentence};
use groundup_engine::live::next::{self, Command};
use groundup_engine::live::{Answer, Contents, Controllers, End, Examiner, Live, Outlook};
use groundup_engine::stages::short;
use groundup_manifest::{GroupKind, Node, Object, ObjectId};
use groundup_model::{Api, Fact, Need, NeedKind};
use groundup_report::wording;

use crate::kinds::GROUP;
use crate::load::Loaded;

pub(crate) struct ApplicationController;

impl Controllers for ApplicationController {
    fn name(&self) -> &'static str {
        "Argo CD"
    }

    fn is_own_kind(&self, kind: &GroupKind) -> bool {
        kind.group == GROUP && ["AppProject", "Application"].contains(&kind.kind.as_str())
    }

    fn is_unit(&self, id: &ObjectId) -> bool {
        is_application(id)
    }

    fn is_ready<'a>(&self, _: &Live<'a>, unit: &'a Object) -> bool {
        is_ready(unit)
    }

    fn was_ready(&self, unit: &Object) -> bool {
        unit.at("status.history").items().iter().any(|sync| !sync["deployedAt"].is_null())
    }

    fn is_suspended(&self, unit: &Object) -> bool {
        is_idle(unit)
    }

    fn applies_elsewhere(&self, unit: &Object) -> bool {
        let destination = unit.at("spec.destination");
        let is_other = |key: &str, own: &str| {
            destination[key].non_empty().is_some_and(|named| !named.contains(own))
        };
        is_other("server", "://kubernetes.default.svc") || is_other("name", "in-cluster")
    }

    fn is_past<'a>(&self, _: &Live<'a>, unit: &'a Object, wanted: &Fact, _: bool) -> bool {
        is_synced(unit) && matches!(wanted, Fact::Exists(_))
    }

    fn named(&self, unit: &Object) -> Vec<ObjectId> {
        resources(unit).map(|(id, _)| id).collect()
    }

    fn path<'a>(&self, unit: &'a Object) -> &'a str {
        unit.at("spec.source.path").text()
    }

    fn examine<'a>(&self, examiner: &Examiner<'a>, _: &'a Object, placed: &Object) -> Answer {
        examine(examiner, placed)
    }
}

pub(crate) fn contents(Loaded { units, .. }: &Loaded) -> Contents {
    let mut contents = Contents {
        assumed: units.iter().find(|unit| unit.assumed).map(|unit| unit.object.id()),
        remote: units.iter().any(|unit| unit.destination.is_some() && !unit.elsewhere),
        ..Contents::default()
    };
    for unit in units {
        let lasting =
            unit.tasks.iter().filter(|task| !(task.hook || task.outlined || task.optional));
        contents.add(
            &unit.object,
            lasting.map(|task| task.object.clone()).collect(),
            unit.objects(),
        );
    }
    contents
}

fn argocd(verb: &str, application: &ObjectId) -> Command {
    next::command(&[
        "argocd",
        "app",
        verb,
        &format!("{}/{}", application.namespace, application.name),
    ])
}

fn is_application(id: &ObjectId) -> bool {
    id.is(GROUP, "Application")
}

fn is_ready(application: &Object) -> bool {
    is_synced(application)
        && application.at("status.health.status").text() == "Healthy"
        && !is_syncing(application)
        && error(application).is_none()
}

/// Whether it waits for a person to sync or resume it, and has no error.
fn is_idle(application: &Object) -> bool {
    let policy = application.at("spec.syncPolicy.automated");
    let automated = !policy.is_null() && policy["enabled"].as_bool() != Some(false);
    let unsynced = application.at("status.sync.status").text() == "OutOfSync";
    ((unsynced && !automated) || application.at("status.health.status").text() == "Suspended")
        && !is_syncing(application)
        && !has_failed(application)
        && error(application).is_none()
}

/// What it manages, each with its entry in the status.
fn resources(application: &Object) -> impl Iterator<Item = (ObjectId, &Node)> {
    application.at("status.resources").items().iter().map(|entry| (id_of(entry), entry))
}

fn examine(examiner: &Examiner, application: &Object) -> Answer {
    let (id, operation) = (application.id(), application.at("status.operationState"));
    let end = |state: &str, outlook| End::of(application, state, outlook).then(argocd("get", &id));
    if let Some(error) = error(application) {
        let (said, project) = (error["message"].text(), application.at("spec.project"));
        let project_id = ObjectId::new(GROUP, "AppProject", &id.namespace, project.text());
        let text = format!("{} belongs to {project_id}", short(application));
        let need = Need::inferred(
            NeedKind::Other,
            Fact::Exists(project_id),
            sentence(text),
            &project.origin,
        );
        let all = Vec::from_iter(Some(need).filter(|it| messages::denies(said, &it.fact)));
        let outdated = examiner.is_outdated(&all, said);
        return Answer::waiting(examiner.open(all, said), || match outdated {
            true => End::awaiting_a_retry(application).saying(said),
            false => end("cannot be compared with its source", Outlook::retrying())
                .invalid()
                .saying(said),
        });
    }
    if is_idle(application) {
        let outlook = Outlook::Final("it waits for someone to act".into());
        return end("is not synced automatically, or is paused", outlook)
            .then(argocd("sync", &id))
            .into();
    }

    let failed = has_failed(application);
    let said = if failed || is_syncing(application) { told(operation) } else { String::new() };
    let is_local = !examiner.live.applies_elsewhere(application);
    let mut refusals = messages::needs(examiner.live, application, &said);
    refusals.extend(unknown_kinds(application, &said).into_iter().filter(|_| is_local));
    let outdated = examiner.is_outdated(&refusals, &said);
    let mut needs = examiner.open(refusals, &said);
    if needs.is_empty() && is_local {
        needs = examiner.open(members(examiner, application, &said), &said);
    }
    let retries = operation["retryCount"].as_int().unwrap_or(0);
    if failed && has_tried_this_revision(application) {
        let outlook =
            Outlook::Final("the same revision is not synced again, even with selfHeal".into());
        let state = match retries {
            0 => "has failed to sync, and is not retried".into(),
            _ => format!("has spent its retries, {retries} in all"),
        };
        let end = end(&state, outlook).saying(&said).then(argocd("sync", &id));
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
                end("is syncing", examiner.patience(application)).saying(&said)
            }
            "Degraded" => end("is degraded", Outlook::retrying()).saying(&ill.unwrap_or_default()),
            _ if is_synced(application) => {
                end("is not healthy yet", examiner.patience(application))
                    .saying(&ill.unwrap_or_default())
            }
            _ => end("waits to be synced", examiner.patience(application)),
        }
    })
}

/// Its resources and running hooks that exist. A child Application counts only if the parent
/// says so, since by default that kind has no health check.
fn members(examiner: &Examiner, application: &Object, said: &str) -> Vec<Need> {
    let results = application.at("status.operationState.syncResult.resources").items().iter();
    let hooks =
        results.filter(|it| !it["hookType"].is_null() && it["hookPhase"].text() != "Succeeded");
    let hooks = hooks.filter(|_| !said.is_empty()).map(|entry| (id_of(entry), entry));
    let awaited = resources(application).chain(hooks).filter(|(id, entry)| {
        let named = messages::mentions(said, &format!("{}/{}/{}", id.group, id.kind, id.name));
        examiner.live.get(id).is_some() && (!is_application(id) || named || is_unhealthy(entry))
    });
    let need = |(id, _): (ObjectId, _)| {
        let text = format!("{} waits for {id}", short(application));
        Need::declared(Fact::Ready(id), sentence(text), application.place())
    };
    awaited.map(need).collect()
}

fn id_of(entry: &Node) -> ObjectId {
    let [group, kind, namespace, name] =
        ["group", "kind", "namespace", "name"].map(|key| entry[key].text());
    ObjectId::new(group, kind, namespace, name)
}

fn is_unhealthy(entry: &Node) -> bool {
    matches!(entry.at("health.status").text(), "Progressing" | "Degraded" | "Suspended")
}

fn is_synced(application: &Object) -> bool {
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
            short(application),
            id_of(entry),
            wording::fact(&fact)
        );
        messages::denies(said, &fact)
            .then(|| Need::inferred(NeedKind::Crd, fact, sentence(text), application.place()))
    };
    results.chain(resources(application).map(|(_, entry)| entry)).filter_map(need).collect()
}
