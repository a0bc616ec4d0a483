//! The report for people: errors in full, the rest folded, and the verdict last.

pub(crate) mod block;
mod lists;
pub(crate) mod page;

use anstyle::{AnsiColor, Style};
use groundup_model::{Class, Finding, NeedKind, Outcome, Severity, Verdict};

use self::page::{BOLD, Page};
use crate::remarks::summary;

/// How much to say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Findings that share a cause are shown once, and long lists are cut.
    Folded,
    /// Every finding, with its whole chain.
    Full,
}

/// The report on all clusters, with ANSI styles for the caller to keep or strip.
pub fn text(outcomes: &[Outcome], detail: Detail) -> String {
    let mut page = Page::new(detail);
    for outcome in outcomes {
        if outcomes.len() > 1 {
            page.line(&[(BOLD.underline(), &format!("cluster {}", outcome.cluster))]);
            page.gap();
        }
        findings(&mut page, outcome);
        page.gap();
    }
    outcomes.iter().for_each(|outcome| verdict(&mut page, outcome));
    page.finish()
}

fn findings(page: &mut Page, outcome: &Outcome) {
    let (mut shown, mut at_risk, mut healing, mut absent) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for finding in &outcome.findings {
        let only_the_repository =
            matches!(finding.need, NeedKind::Dependency | NeedKind::Source | NeedKind::Namespace);
        let list = match (finding.class, finding.severity) {
            _ if page.detail == Detail::Full => &mut shown,
            // A race for a dependency is a delay that the user wrote, and should see.
            (Class::Race, _) if finding.need == NeedKind::Dependency => &mut shown,
            (Class::Race, Severity::Note) => &mut healing,
            (Class::Race, _) => &mut at_risk,
            (Class::Missing, Severity::Warning | Severity::Note) if !only_the_repository => {
                &mut absent
            }
            _ => &mut shown,
        };
        list.push(finding);
    }
    shown.iter().for_each(|finding| block::finding(page, finding, &[]));
    let at_risk = by_supplier(&at_risk);
    let (in_full, in_brief) = at_risk.split_at(at_risk.len().min(lists::RACES_IN_FULL));
    in_full.iter().for_each(|group| block::finding(page, group[0], &group[1..]));
    lists::races(page, Severity::Warning, "more races that can be lost for good", in_brief);
    lists::races(page, Severity::Note, "races that retries heal", &by_supplier(&healing));
    lists::inherited(page, &outcome.inherited);
    lists::lost(page, outcome);
    lists::accepted(page, &outcome.accepted);
    lists::unseen(page, &outcome.unseen);
    page.gap();
    page.paragraph(&[(BOLD, "baseline:")], &outcome.baseline);
    lists::prerequisites(page, &absent);
}

/// Races with the same supplier, the largest group first.
fn by_supplier<'a>(races: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let mut sorted = races.to_vec();
    sorted.sort_by_key(|race| (race.supplier.clone(), race.chain.len()));
    let groups = sorted.chunk_by(|a, b| a.supplier == b.supplier);
    let mut groups: Vec<_> = groups.map(<[_]>::to_vec).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

pub(crate) fn verdict(page: &mut Page, outcome: &Outcome) {
    let verdict = outcome.verdict();
    let colour = match verdict {
        Verdict::Blocked => AnsiColor::Red,
        Verdict::AtRisk | Verdict::Unproven => AnsiColor::Yellow,
        Verdict::Converges => AnsiColor::Green,
    };
    let rest = format!(": {}", summary(outcome));
    page.line(&[(colour.on_default().bold(), verdict.name()), (Style::new(), &rest)]);
}
