//! Claims that are not bound.

use groundup_engine::live::status::reason_and_message;
use groundup_engine::live::{Blockers, Issue, PROGRESS_DEADLINE, is_warning, messages};
use groundup_manifest::Object;
use groundup_model::{Condition, Fact, Need, Reason};

use crate::absent;
use crate::context::Context;

pub(super) fn claim<'a>(context: &Context<'a>, seen: &'a Object, claim: &Object) -> Blockers {
    let warning = context.live.events(seen).find(|event| is_warning(event));
    let message = warning
        .or(context.live.events(seen).next())
        .map(|event| reason_and_message(event))
        .unwrap_or_default();
    let inferred = context.examiner.inferred(claim);
    let mut needs = context.examiner.unmet(inferred.clone(), &message);
    let outdated = context.examiner.is_outdated(&inferred, &message);
    // No object tells whether a provisioner runs, so one is blamed only after a long silence,
    // or if the repository shows that it is not up. All its claims then share that cause.
    let provisioner = inferred.into_iter().find(|need| {
        matches!(need.fact, Fact::Provided(_)) && context.live.holds(&need.fact).is_none()
    });
    if needs.is_empty() && (warning.is_none() || outdated) {
        let overdue =
            !outdated && context.live.age(claim).is_some_and(|age| age > PROGRESS_DEADLINE);
        let blamed = provisioner
            .filter(|need| overdue || !absent::supplier_blockers(context, &need.fact).is_empty());
        let symptom = messages::reported(&message);
        needs.extend(blamed.map(|need| Need { symptom, ..need }));
    }
    Blockers::waiting(needs, || {
        let issue = match warning {
            _ if outdated => Issue::awaiting_a_retry(claim),
            Some(_) => Issue::of(claim, Condition::ProvisioningFailed, Reason::RetriesFail),
            None => context.examiner.in_progress(claim, Condition::AwaitingVolume),
        };
        issue.with_message(&message)
    })
}
