//! From the dead ends and cycles of the waits to root causes, and whether waiting helps each.

use std::cmp::Reverse;

use groundup_engine::live::{End, Live, Outlook, next};
use groundup_engine::stages::solve;
use groundup_manifest::ObjectId;
use groundup_model::{
    CauseKind, ChainLink, Class, Fact, Finding, Milestone, Need, NeedKind, Prospect, RootCause,
    Severity,
};
use groundup_needs::default_class;
use groundup_report::wording;

use crate::waits::Waits;

/// A root cause whose prospect is not decided yet, as that turns on the others.
pub(super) struct Suspect {
    pub cause: RootCause,
    pub outlook: Outlook,
    /// The positions of the open facts that it consists of.
    pub facts: Vec<usize>,
    /// The object that has the problem, if one does.
    pub subject: Option<ObjectId>,
}

pub(super) fn suspects(waits: &Waits) -> Vec<Suspect> {
    let ends = waits.open.iter().enumerate();
    let ends =
        ends.filter_map(|(position, it)| Some(dead_end(waits, position, it.answer.end.as_ref()?)));
    let findings = solve(&waits.graph()).findings;
    let cycles = findings.iter().filter(|it| it.class == Class::Deadlock).map(|finding| {
        let on_it =
            |need: &Need| finding.chain.iter().any(|it| Some(&it.link) == need.link.as_ref());
        let facts =
            waits.needs().filter(|(_, need)| on_it(need)).map(|(position, _)| position).collect();
        let mut suspect = of_finding(waits, finding, facts);
        // A unit only says what it waits for. The objects say why.
        let mut heard: Vec<_> = waits.needs().filter(|(_, need)| on_it(need)).collect();
        heard.sort_by_key(|(_, need)| need.kind == NeedKind::Dependency);
        suspect.cause.said =
            heard.iter().find_map(|(_, need)| need.symptom.as_ref().map(wording::symptom));
        suspect
    });
    ends.chain(cycles).collect()
}

/// What only stands still is stuck once nothing is under way that could change it.
pub(super) fn judge(suspects: Vec<Suspect>) -> Vec<RootCause> {
    let moving = suspects.iter().any(|it| matches!(it.outlook, Outlook::Moving(_)));
    let judged = suspects.into_iter().map(|Suspect { cause, outlook, .. }| {
        let (prospect, why) = match outlook {
            Outlook::Moving(why) => (Prospect::Working, why),
            Outlook::Standing(why) if moving => {
                (Prospect::Working, format!("{why}, but what is still under way may change that"))
            }
            Outlook::Standing(why) => {
                (Prospect::Stuck, format!("{why}, and nothing is under way that could change that"))
            }
            Outlook::Final(why) => (Prospect::Stuck, why),
        };
        RootCause { prospect, why, ..cause }
    });
    let mut causes: Vec<RootCause> = judged.collect();
    causes.sort_by_cached_key(|it| {
        (
            it.prospect,
            it.ahead,
            it.kind == CauseKind::Pending,
            Reverse(it.victims.len()),
            it.message.clone(),
        )
    });
    causes
}

/// A finding of the solver, which consists of the open `facts`.
pub(super) fn of_finding(waits: &Waits, finding: &Finding, facts: Vec<usize>) -> Suspect {
    let victims = waits.victims(&facts);
    let outlook = match (finding.severity, finding.class) {
        (Severity::Error, Class::Deadlock) => Outlook::Final("no retry escapes the cycle".into()),
        (Severity::Error, _) => Outlook::only_an_edit(),
        _ => Outlook::Standing("the cycle is not proven".into()),
    };
    let cause = RootCause {
        kind: CauseKind::Of(finding.class),
        need: finding.need,
        message: wording::headline(finding),
        chain: finding.chain.clone(),
        also: finding.also.clone(),
        said: None,
        blocks: other_units(waits.live, &victims, &finding.waiters),
        waiters: finding.waiters.clone(),
        victims,
        prospect: Prospect::Stuck,
        why: String::new(),
        ahead: false,
        help: finding.help.clone(),
        next: finding.waiters.first().map(next::describe).unwrap_or_default(),
    };
    Suspect { cause, outlook, facts, subject: None }
}

pub(super) fn other_units(
    live: &Live,
    victims: &[ObjectId],
    waiters: &[ObjectId],
) -> Vec<ObjectId> {
    victims.iter().filter(|id| live.is_unit(id) && !waiters.contains(id)).cloned().collect()
}

fn dead_end(waits: &Waits, position: usize, end: &End) -> Suspect {
    let (open, path) = (&waits.open[position], waits.lead_in(position));
    let last = path.iter().rev().find(|(_, need)| need.link.is_some());
    let needer = last.and_then(|(waiter, _)| waits.open[*waiter].fact.object());
    let (need, message) = match (last, needer) {
        (Some((_, need)), Some(needer)) if end.subject.is_none() => {
            let (who, fact) = (waits.live.short(needer), &open.fact);
            let others = match waits.waiters(position).count() {
                0 | 1 => format!("{who} needs"),
                count => format!("{who} and {} more need", count - 1),
            };
            (need.kind, format!("{others} {}, {}", wording::fact(fact), lack(fact)))
        }
        _ => (NeedKind::Other, wording::link(&end.link)),
    };
    let links =
        path.iter().filter_map(|(_, it)| Some(ChainLink { need: it.kind, link: it.link.clone()? }));
    let nearest = path.first().and_then(|(waiter, _)| waits.unit_at(*waiter));
    let owner = Some(&open.owner).filter(|id| waits.live.is_unit(id));
    let waiters = Vec::from_iter(waits.unit_at(position).or(nearest).or(owner).cloned());
    let mut victims = waits.victims(&[position]);
    victims.retain(|id| Some(id) != end.subject.as_ref());
    let cause = RootCause {
        kind: end.kind,
        need,
        message,
        chain: links.chain([ChainLink { need, link: end.link.clone() }]).collect(),
        also: Vec::new(),
        said: end.said.clone().or_else(|| {
            let mut heard =
                path.iter().rev().filter_map(|(_, it)| it.symptom.as_ref().map(wording::symptom));
            heard.next().filter(|_| end.subject.is_none() || end.kind != CauseKind::Pending)
        }),
        blocks: other_units(waits.live, &victims, &waiters),
        waiters,
        victims,
        prospect: Prospect::Working,
        why: String::new(),
        ahead: false,
        help: None,
        next: end.next.clone().unwrap_or_else(|| next::describe(needer.unwrap_or(&open.owner))),
    };
    Suspect {
        cause,
        outlook: end.outlook.clone(),
        facts: vec![position],
        subject: end.subject.clone(),
    }
}

fn lack(fact: &Fact) -> &'static str {
    match fact {
        Fact::Served(_) => "which is not served",
        Fact::Reached(Milestone::Usable, _) => "which does not answer",
        Fact::Reached(_, id) if id.is("", "Namespace") => "which is not set",
        Fact::Exists(_) => "which does not exist",
        Fact::Provided(_) if *fact != default_class() => "which shows no sign of running",
        _ => "and there is none",
    }
}
