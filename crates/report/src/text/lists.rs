//! What is worth a line, and not a block.

use groundup_model::{Finding, Outcome, Severity, Unseen};

use super::page::{BOLD, DIM, PLACE, PLAIN, Page, some_of, style};
use crate::wording;

pub(super) const RACES_IN_FULL: usize = 2;
const MAX_LINES: usize = 4;
const MAX_PREREQUISITES: usize = 12;

pub(super) fn races(page: &mut Page, severity: Severity, title: &str, groups: &[Vec<&Finding>]) {
    if !groups.is_empty() {
        page.line(&[
            (style(severity), &format!("{}[race]", severity.name())),
            (BOLD, ": "),
            (BOLD, title),
        ]);
    }
    page.each(groups, MAX_LINES, |page, group| {
        let waiters = some_of(group.iter().flat_map(|it| &it.waiters).map(|id| id.name.as_str()));
        let wanted = wording::wanted(group[0]);
        let varied = if group.iter().all(|race| wording::wanted(race) == wanted) {
            ""
        } else {
            " and the like"
        };
        let supplier =
            group[0].supplier.as_ref().map(|id| format!(", from {}", id.name)).unwrap_or_default();
        page.line(&[(PLAIN, &format!("  {wanted}{varied}{supplier}: ")), (DIM, &waiters)]);
    });
}

pub(super) fn inherited(page: &mut Page, inherited: &[Finding]) {
    if !inherited.is_empty() {
        page.line(&[(BOLD, "already in the base:")]);
    }
    page.each(inherited, MAX_LINES, |page, finding| {
        page.line(&[
            (DIM, &format!("  {}: ", finding.severity.name())),
            (PLAIN, &wording::headline(finding)),
        ]);
    });
}

pub(super) fn lost(page: &mut Page, outcome: &Outcome) {
    if !outcome.lost.is_empty() {
        page.line(&[(BOLD, "checked in the base, and no longer:")]);
    }
    page.each(&outcome.lost, MAX_LINES, |page, unit| {
        let place = unit.origin.file().map(|_| format!("  {}", unit.origin)).unwrap_or_default();
        let text = format!("  {}", crate::remarks::lost(unit, &outcome.cluster));
        page.line(&[(PLAIN, &text), (PLACE, &place)]);
    });
}

pub(super) fn accepted(page: &mut Page, accepted: &[(Finding, String)]) {
    if !accepted.is_empty() {
        page.line(&[(BOLD, "accepted in groundup.toml:")]);
    }
    page.each(accepted, MAX_LINES, |page, (finding, reason)| {
        page.line(&[(PLAIN, &format!("  {}: ", wording::headline(finding))), (DIM, reason)]);
    });
}

pub(super) fn unseen(page: &mut Page, unseen: &[Unseen]) {
    if !unseen.is_empty() {
        page.line(&[(BOLD, "unseen, and so not checked:")]);
    }
    page.each(unseen, MAX_LINES, |page, it| {
        let place = it.origin.file().map(|_| format!("  {}", it.origin)).unwrap_or_default();
        let (what, why) = (wording::part(&it.what), wording::obstacle(&it.why));
        page.line(&[(PLAIN, &format!("  {what}: ")), (DIM, &why), (PLACE, &place)]);
    });
}

pub(super) fn prerequisites(page: &mut Page, absent: &[&Finding]) {
    let (certain, perhaps): (Vec<&Finding>, Vec<&Finding>) =
        absent.iter().partition(|it| it.doubt().is_none());
    for (title, mut findings) in
        [("bring to a rebuild:", certain), ("bring, unless what is unseen supplies it:", perhaps)]
    {
        findings.sort_by_cached_key(|finding| (finding.severity, wording::wanted(finding)));
        let mut items: Vec<String> = findings
            .iter()
            .take(MAX_PREREQUISITES)
            .map(|finding| wording::wanted(finding))
            .collect();
        if findings.len() > items.len() {
            items.push(format!("and {} more; --verbose shows all", findings.len() - items.len()));
        }
        if !items.is_empty() {
            page.paragraph(&[(BOLD, title)], &items);
        }
    }
}
