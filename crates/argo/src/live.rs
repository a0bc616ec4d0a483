//! An Argo CD Application that is not synced and healthy.

use groundup_engine::live::{Blockers, Contents, Controllers, Examiner, Issue, Live, messages};
use groundup_manifest::{GroupKind, Node, Object, ObjectId};
use groundup_model::{Api, Command, Condition, Fact, Need, NeedKind, Reason, Relation, Term};

use crate::kinds::GROUP;
use crate::load::Loaded;

pub(crate) struct ApplicationController;

impl Controllers for ApplicationController {
    fn name(&self) -> &'static str {
        "Argo CD"
    }

    fn units_name(&self) -> &'static str {
        "Applications"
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

    fn examine<'a>(&self, examiner: &Examiner<'a>, _: &'a Object, placed: &Object) -> Blockers {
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
    Command::new(&[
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

fn examine(examiner: &Examiner, application: &Object) -> Blockers {
    let (id, operation) = (application.id(), application.at("status.operationState"));
    let issue = |condition, reason| {
        Issue::of(application, condition, reason).suggesting(argocd("get", &id))
    };
    if let Some(error) = error(application) {
        let (message, project) = (error["message"].text(), application.at("spec.project"));
        let project_id = ObjectId::new(GROUP, "AppProject", &id.namespace, project.text());
        let statement = Relation::BelongsTo.between(Term::Short(id.clone()), &project_id);
        let need =
            Need::inferred(NeedKind::Other, Fact::Exists(project_id), statement, &project.origin);
        let all =
            Vec::from_iter(Some(need).filter(|need| messages::reports_unmet(message, &need.fact)));
        let outdated = examiner.is_outdated(&all, message);
        return Blockers::waiting(examiner.unmet(all, message), || match outdated {
            true => Issue::awaiting_a_retry(application).with_message(message),
            false => issue(Condition::ComparisonFailed, Reason::RetriesFail)
                .invalid()
                .with_message(message),
        });
    }
    if is_idle(application) {
        return issue(Condition::AwaitingManualSync, Reason::NeedsManualAction)
            .suggesting(argocd("sync", &id))
            .into();
    }

    let failed = has_failed(application);
    let message = if failed || is_syncing(application) {
        operation_message(operation)
    } else {
        String::new()
    };
    let is_local = !examiner.live.applies_elsewhere(application);
    let mut refusals = messages::needs(examiner.live, application, &message);
    refusals.extend(unknown_kinds(application, &message).into_iter().filter(|_| is_local));
    let outdated = examiner.is_outdated(&refusals, &message);
    let mut needs = examiner.unmet(refusals, &message);
    if needs.is_empty() && is_local {
        needs = examiner.unmet(members(examiner, application, &message), &message);
    }
    let retries = operation["retryCount"].as_int().unwrap_or(0);
    if failed && has_tried_this_revision(application) {
        let state = match retries {
            0 => Condition::SyncFailed,
            _ => Condition::SyncRetriesExceeded(retries),
        };
        let issue = issue(state, Reason::RevisionAlreadyTried)
            .with_message(&message)
            .suggesting(argocd("sync", &id));
        return Blockers { needs, any_suffices: false, issue: Some(issue) };
    }
    Blockers::waiting(needs, || {
        // Since 3.0 the status may lack the health of each resource.
        let unhealthy = resources(application).find(|(_, entry)| is_unhealthy(entry));
        let unhealthy = unhealthy.map(|(id, entry)| {
            let health = ["status", "message"].map(|key| entry["health"][key].non_empty());
            format!("{id} is {}", health.into_iter().flatten().collect::<Vec<_>>().join(": "))
        });
        match application.at("status.health.status").text() {
            _ if outdated => Issue::awaiting_a_retry(application).with_message(&message),
            _ if is_syncing(application) && retries > 0 => {
                issue(Condition::SyncRetrying, Reason::RetriesFail).with_message(&message)
            }
            _ if is_syncing(application) => {
                issue(Condition::Syncing, examiner.progress(application)).with_message(&message)
            }
            "Degraded" => issue(Condition::Degraded, Reason::RetriesFail)
                .with_message(&unhealthy.unwrap_or_default()),
            _ if is_synced(application) => {
                issue(Condition::NotHealthyYet, examiner.progress(application))
                    .with_message(&unhealthy.unwrap_or_default())
            }
            _ => issue(Condition::AwaitingSync, examiner.progress(application)),
        }
    })
}

/// Its resources and running hooks that exist. A child Application counts only if the parent
/// says so, since by default that kind has no health check.
fn members(examiner: &Examiner, application: &Object, message: &str) -> Vec<Need> {
    let results = application.at("status.operationState.syncResult.resources").items().iter();
    let hooks = results.filter(|result| {
        !result["hookType"].is_null() && result["hookPhase"].text() != "Succeeded"
    });
    let hooks = hooks.filter(|_| !message.is_empty()).map(|entry| (id_of(entry), entry));
    let awaited = resources(application).chain(hooks).filter(|(id, entry)| {
        let named = messages::mentions(message, &format!("{}/{}/{}", id.group, id.kind, id.name));
        examiner.live.get(id).is_some() && (!is_application(id) || named || is_unhealthy(entry))
    });
    let need = |(id, _): (ObjectId, _)| {
        let statement = Relation::WaitsFor.between(Term::Short(application.id()), &id);
        Need::declared(Fact::Ready(id), statement, application.place())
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
        let texts = |sync: &Node| sync[key].leaves().map(Node::text).collect::<Vec<_>>().join(" ");
        texts(wanted) == texts(tried) || wanted[key].is_null() || tried[key].is_null()
    })
}

/// An error that keeps any sync from starting.
fn error(application: &Object) -> Option<&Node> {
    let mut conditions = application.at("status.conditions").items().iter();
    conditions.find(|condition| {
        condition["type"].text().ends_with("Error") && condition["type"].text() != "SyncError"
    })
}

/// The message of an operation, and those of the resources that it failed on.
fn operation_message(operation: &Node) -> String {
    let mut all = operation["message"].text().to_owned();
    for result in operation.at("syncResult.resources").items() {
        let message = result["message"].text();
        if result["status"].text() == "SyncFailed" && !all.contains(message) {
            all = format!("{all}; {message}");
        }
    }
    all
}

fn unknown_kinds(application: &Object, message: &str) -> Vec<Need> {
    let results = application.at("status.operationState.syncResult.resources").items().iter();
    let need = |entry: &Node| {
        let [group, version, kind] =
            ["group", "version", "kind"].map(|key| entry[key].text().into());
        let api = Api { group, version, kind };
        let fact = Fact::Served(api.clone());
        let statement = Relation::AppliesObjectOf(Box::new(api))
            .between(Term::Short(application.id()), id_of(entry));
        messages::reports_unmet(message, &fact)
            .then(|| Need::inferred(NeedKind::Crd, fact, statement, application.place()))
    };
    results.chain(resources(application).map(|(_, entry)| entry)).filter_map(need).collect()
}
