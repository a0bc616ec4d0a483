//! A source that has no artifact.

use groundup_engine::live::{Blockers, Examiner, Issue};
use groundup_manifest::Object;
use groundup_model::{Condition, Need, NeedKind, Reason, Relation};

use super::{commands, units};
use crate::lower::logins;

pub(super) fn examine<'a>(examiner: &Examiner<'a>, seen: &'a Object, source: &Object) -> Blockers {
    let failure = units::last_failure(examiner.live, seen);
    let message = failure.map_or("", |failure| failure["message"].text());
    let (id, url) = (source.id(), source.at("spec.url"));
    let host = examiner.inventory.address_need(&id, Relation::PullsFrom, url.text(), &url.origin);
    let mut all: Vec<Need> = logins(source).collect();
    all.extend(host.map(|need| Need { kind: NeedKind::Source, ..need }));
    all.extend(units::source_need(examiner, source, source.at("spec.sourceRef")));
    let outdated = examiner.is_outdated(&all, message)
        || failure.is_some_and(|failure| failure["reason"].text() == "NoSourceArtifact");
    let unread = units::waits_for_unread(examiner, source, &all, "");
    let needs = examiner.unmet(all, message);
    if needs.is_empty() && failure.is_none() {
        return units::without_failure(examiner, source, Condition::Fetching);
    }
    Blockers::waiting(needs, || match outdated {
        true => unread
            .unwrap_or_else(|| {
                Issue::awaiting_a_retry(source).suggesting(commands::flux("reconcile", &id))
            })
            .with_message(message),
        false => {
            Issue::of(source, Condition::FetchFailed, Reason::RetriesFail).with_message(message)
        }
    })
}
