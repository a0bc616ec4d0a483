//! Why an Application is not synced and healthy.

use groundup_engine::live::{Blockers, Examiner, Issue, messages};
use groundup_manifest::{Object, ObjectId};
use groundup_model::{Command, Condition, Fact, Need, NeedKind, Reason, Relation, Term};

use super::status::{Resource, Status};
use crate::kinds::{GROUP, is_application};
use crate::spec::ApplicationSpec;

pub(super) fn examine(examiner: &Examiner, application: &Object) -> Blockers {
    let (id, spec, status) =
        (application.id(), ApplicationSpec::of(application), Status::parse(application));
    let issue = |condition, reason| {
        Issue::of(application, condition, reason).suggesting(argocd("get", &id))
    };
    if let Some(message) = status.error() {
        let project = &spec.project;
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
    if status.is_idle(&spec) {
        return issue(Condition::AwaitingManualSync, Reason::NeedsManualAction)
            .suggesting(argocd("sync", &id))
            .into();
    }

    let failed = status.has_failed();
    let message =
        if failed || status.is_syncing() { status.operation_message() } else { String::new() };
    let is_local = !examiner.live.applies_elsewhere(application);
    let mut refusals = messages::needs(examiner.live, application, &message);
    refusals.extend(unknown_kinds(application, &status, &message).into_iter().filter(|_| is_local));
    let outdated = examiner.is_outdated(&refusals, &message);
    let mut needs = examiner.unmet(refusals, &message);
    if needs.is_empty() && is_local {
        needs = examiner.unmet(members(examiner, application, &status, &message), &message);
    }
    let retries = status.retries();
    if failed && status.has_tried_this_revision() {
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
        let unhealthy = status.resources().find(Resource::is_unhealthy);
        let unhealthy =
            unhealthy.map(|resource| format!("{} is {}", resource.id, resource.health()));
        match () {
            () if outdated => Issue::awaiting_a_retry(application).with_message(&message),
            () if status.is_syncing() && retries > 0 => {
                issue(Condition::SyncRetrying, Reason::RetriesFail).with_message(&message)
            }
            () if status.is_syncing() => {
                issue(Condition::Syncing, examiner.progress(application)).with_message(&message)
            }
            () if status.is_degraded() => issue(Condition::Degraded, Reason::RetriesFail)
                .with_message(&unhealthy.unwrap_or_default()),
            () if status.is_synced() => {
                issue(Condition::NotHealthyYet, examiner.progress(application))
                    .with_message(&unhealthy.unwrap_or_default())
            }
            () => issue(Condition::AwaitingSync, examiner.progress(application)),
        }
    })
}

/// Its resources and running hooks that exist. A child Application counts only if the parent
/// says so, since by default that kind has no health check.
fn members(examiner: &Examiner, application: &Object, status: &Status, message: &str) -> Vec<Need> {
    let hooks =
        status.sync_results().filter(|result| result.is_unfinished_hook() && !message.is_empty());
    let awaited = status.resources().chain(hooks).filter(|resource| {
        let id = &resource.id;
        let named = messages::mentions(message, &format!("{}/{}/{}", id.group, id.kind, id.name));
        examiner.live.get(id).is_some() && (!is_application(id) || named || resource.is_unhealthy())
    });
    let need = |resource: Resource| {
        let statement = Relation::WaitsFor.between(Term::Short(application.id()), &resource.id);
        Need::declared(Fact::Ready(resource.id), statement, application.place())
    };
    awaited.map(need).collect()
}

fn unknown_kinds(application: &Object, status: &Status, message: &str) -> Vec<Need> {
    let need = |resource: Resource| {
        let fact = Fact::Served(resource.api());
        let statement = Relation::AppliesObjectOf(Box::new(resource.api()))
            .between(Term::Short(application.id()), resource.id);
        messages::reports_unmet(message, &fact)
            .then(|| Need::inferred(NeedKind::Crd, fact, statement, application.place()))
    };
    status.sync_results().chain(status.resources()).filter_map(need).collect()
}

fn argocd(verb: &str, application: &ObjectId) -> Command {
    Command::new(&[
        "argocd",
        "app",
        verb,
        &format!("{}/{}", application.namespace, application.name),
    ])
}
