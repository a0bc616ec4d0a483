//! The findings of `check` that still hold from where the cluster stands. Each takes the place of
//! the root causes that it explains.

use groundup_engine::live::{Live, Outlook, next};
use groundup_engine::stages::solve;
use groundup_manifest::ObjectId;
use groundup_model::{CauseKind, Class, Fact, Finding, Graph, Need, Severity, Term};
use groundup_report::wording;

use crate::causes::{Suspect, of_finding, other_units};
use crate::declared::Declared;
use crate::waits::Waits;

pub(super) fn merge(
    declared: &Declared,
    live: &Live,
    waits: &Waits,
    suspects: Vec<Suspect>,
) -> Vec<Suspect> {
    if waits.open.is_empty() {
        return suspects;
    }
    let left = solve(&from_here(declared, live)).findings;
    let findings: Vec<&Finding> = declared
        .findings
        .iter()
        .filter(|it| it.severity == Severity::Error || it.class == Class::Deadlock)
        .filter(|it| left.iter().any(|still| is_the_same(it, still)))
        .collect();

    let mut explained: Vec<Vec<Suspect>> = findings.iter().map(|_| Vec::new()).collect();
    let mut rest = Vec::new();
    for suspect in suspects {
        let fits = findings.iter().map(|it| fit(it, &suspect, waits)).enumerate().rev();
        match fits.filter(|(_, fit)| *fit > 0).max_by_key(|(_, fit)| *fit) {
            Some((position, _)) => explained[position].push(suspect),
            None => rest.push(suspect),
        }
    }
    let merged = findings.iter().zip(explained).filter_map(|(finding, explained)| {
        let suspect = in_place_of(declared, waits, finding, &explained);
        let will_be_met = finding.severity == Severity::Error
            && finding.waiters.iter().any(|it| declared.is_to_come(live, it));
        (!suspect.cause.ahead || will_be_met).then_some(suspect)
    });
    merged.chain(rest).collect()
}

/// The cold start, begun from the live state: what holds is not needed, and what is done needs nothing.
fn from_here(declared: &Declared, live: &Live) -> Graph {
    let is_done = |fact: &Fact| match fact {
        Fact::Stage(id, _) => live.get(id).is_some_and(|it| live.has_been_ready(it)),
        Fact::Ready(_) => live.holds(fact) == Some(true),
        _ => false,
    };
    let mut graph = Graph::clone(&declared.graph);
    for step in &mut graph.steps {
        let done = step.yields.iter().any(|it| is_done(&it.fact));
        step.needs.retain(|need| !done && live.holds(&need.fact) != Some(true));
    }
    graph
}

fn is_the_same(checked: &Finding, still: &Finding) -> bool {
    checked.class == still.class
        && still.waiters.iter().any(|waiter| checked.waiters.contains(waiter))
        && match checked.class {
            Class::Deadlock => checked.supplier == still.supplier,
            _ => checked.wanted == still.wanted,
        }
}

/// How well `finding` explains `suspect`; 0 if it does not.
fn fit(finding: &Finding, suspect: &Suspect, waits: &Waits) -> u8 {
    let links = || finding.chain.iter().chain(&finding.also).map(|step| &step.link);
    let in_chain =
        |wanted: Term| links().any(|link| link.terms().any(|term| term.involves(&wanted)));
    let is_on_it = |id: &ObjectId| {
        links()
            .any(|link| if waits.live.is_unit(id) { link.names(id) } else { link.identifies(id) })
    };
    let mut facts = suspect.facts.iter().map(|&it| &waits.open[it].fact);
    let shares_a_waiter = suspect.cause.waiters.iter().any(|it| finding.waiters.contains(it));
    let is_final = matches!(suspect.outlook, Outlook::Final(_));
    let cyclic = finding.class == Class::Deadlock;
    let explains = match (&suspect.subject, suspect.cause.kind) {
        // A unit that gave up needs a push even once the repository is mended.
        (Some(_), _) if is_final && cyclic => false,
        _ if facts.clone().any(|fact| is_wanted(finding, fact)) => return 2,
        (_, CauseKind::Of(Class::Deadlock)) => cyclic && suspect.cause.waiters.iter().all(is_on_it),
        (_, CauseKind::Of(Class::Invalid)) => finding.class == Class::Invalid && shares_a_waiter,
        (None, _) => cyclic && facts.any(|fact| in_chain(fact.into())),
        // Where a unit names what it lacks, any other error of it is a cause of its own.
        (Some(id), CauseKind::Failing)
            if waits
                .live
                .controllers(id)
                .is_some_and(|controllers| controllers.reports_progress(id)) =>
        {
            false
        }
        (Some(id), _)
            if waits.live.controllers(id).is_some_and(|controllers| controllers.generates(id)) =>
        {
            cyclic && suspect.cause.waiters.iter().any(is_on_it)
        }
        (Some(id), _) => !is_final && is_on_it(id) && (cyclic || shares_a_waiter),
    };
    explains.into()
}

fn is_wanted(finding: &Finding, fact: &Fact) -> bool {
    let fact = Term::from(fact);
    finding.wanted.iter().any(|term| term.involves(&fact))
}

fn in_place_of(
    declared: &Declared,
    waits: &Waits,
    finding: &Finding,
    explained: &[Suspect],
) -> Suspect {
    let is_its_own = |(position, need): &(usize, &Need)| {
        let is_a_unit = need.fact.object().is_some_and(|id| waits.live.is_unit(id));
        need.link.is_some()
            && is_wanted(finding, &need.fact)
            && (!is_a_unit || finding.waiters.contains(&waits.open[*position].owner))
    };
    let met: Vec<(usize, &Need)> = waits.needs().filter(is_its_own).collect();
    let facts = explained.iter().flat_map(|it| it.facts.iter().copied());
    let mut suspect = of_finding(waits, finding, facts.chain(met.iter().map(|it| it.0)).collect());
    let cause = &mut suspect.cause;
    let heard = met.iter().filter_map(|(_, need)| need.symptom.as_ref().map(wording::symptom));
    cause.said = heard.chain(explained.iter().filter_map(|it| it.cause.said.clone())).next();
    cause.ahead = suspect.facts.is_empty();
    if cause.ahead {
        cause.victims = [&finding.waiters[..], &finding.blocks].concat();
        cause.blocks = other_units(waits.live, &cause.victims, &finding.waiters);
    }
    let (path, entry) = &declared.start;
    let verb = if finding.class == Class::Invalid { "check" } else { "fix" };
    cause.next = next::command(&["groundup", verb, &path.to_string_lossy()]);
    cause.next.extend(entry.iter().flat_map(|entry| ["--entry".into(), entry.clone()]));
    suspect
}
