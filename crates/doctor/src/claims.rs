//! Claims that are not bound.

use groundup_engine::live::status::told;
use groundup_engine::live::{Answer, End, Outlook, PATIENCE, is_warning};
use groundup_manifest::Object;
use groundup_model::Fact;

use crate::absent;
use crate::inquiry::Inquiry;

pub(super) fn claim<'a>(inquiry: &Inquiry<'a>, seen: &'a Object, claim: &Object) -> Answer {
    let warning = inquiry.live.events(seen).find(|it| is_warning(it));
    let said = warning.or(inquiry.live.events(seen).next()).map(|it| told(it)).unwrap_or_default();
    let inferred = inquiry.examiner.inferred(claim);
    let mut needs = inquiry.examiner.open(inferred.clone(), &said);
    let outdated = inquiry.examiner.is_outdated(&inferred, &said);
    // No object tells whether a provisioner runs, so one is blamed only after a long silence,
    // or if the repository shows that it is not up. All its claims then share that cause.
    let provisioner = inferred
        .into_iter()
        .find(|it| matches!(it.fact, Fact::Provided(_)) && inquiry.live.holds(&it.fact).is_none());
    if needs.is_empty() && (warning.is_none() || outdated) {
        let overdue = !outdated && inquiry.live.age(claim).is_some_and(|age| age > PATIENCE);
        let blamed =
            provisioner.filter(|it| overdue || !absent::ways_to(inquiry, &it.fact).is_empty());
        let symptom = groundup_engine::live::messages::reported(&said);
        needs.extend(blamed.map(|it| groundup_model::Need { symptom, ..it }));
    }
    Answer::waiting(needs, || {
        let end = match warning {
            _ if outdated => End::awaiting_a_retry(claim),
            Some(_) => End::of(claim, "gets no volume", Outlook::retrying()),
            None => inquiry.examiner.under_way(claim, "waits for its volume"),
        };
        end.saying(&said)
    })
}
