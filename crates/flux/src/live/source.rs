//! A source that has no artifact.

use groundup_engine::live::{Answer, End, Examiner, Outlook};
use groundup_manifest::Object;
use groundup_model::{Need, NeedKind, Relation};

use super::{commands, units};
use crate::lower::logins;

pub(super) fn examine<'a>(examiner: &Examiner<'a>, seen: &'a Object, source: &Object) -> Answer {
    let failure = units::last_failure(examiner.live, seen);
    let said = failure.map_or("", |it| it["message"].text());
    let (id, url) = (source.id(), source.at("spec.url"));
    let host = examiner.inventory.address_need(&id, Relation::PullsFrom, url.text(), &url.origin);
    let mut all: Vec<Need> = logins(source).collect();
    all.extend(host.map(|it| Need { kind: NeedKind::Source, ..it }));
    all.extend(units::source_need(examiner, source, source.at("spec.sourceRef")));
    let outdated = examiner.is_outdated(&all, said)
        || failure.is_some_and(|it| it["reason"].text() == "NoSourceArtifact");
    let unread = units::behind_the_unread(examiner, source, &all, "");
    let needs = examiner.open(all, said);
    if needs.is_empty() && failure.is_none() {
        return units::unreported(examiner, source, "is being fetched");
    }
    Answer::waiting(needs, || match outdated {
        true => unread
            .unwrap_or_else(|| End::awaiting_a_retry(source).then(commands::flux("reconcile", &id)))
            .saying(said),
        false => End::of(source, "cannot be fetched", Outlook::retrying()).saying(said),
    })
}
