//! The findings of `check` that still hold from where the cluster stands. Each takes the place of
//! the root causes that it explains.

use groundup_engine::live::Live;
use groundup_engine::stages::solve;
use groundup_manifest::ObjectId;
use groundup_model::{
    CauseKind, Class, Command, Fact, Finding, Graph, Need, Outlook, Severity, Term,
};

use crate::causes::{Candidate, cluster_message, of_finding, other_units};
use crate::declared::Declared;
use crate::waits::Waits;

pub(super) fn merge(
    declared: &Declared,
    live: &Live,
    waits: &Waits,
    candidates: Vec<Candidate>,
) -> Vec<Candidate> {
    if waits.unmet.is_empty() {
        return candidates;
    }
    let left = solve(&from_here(declared, live)).findings;
    let findings: Vec<&Finding> = declared
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error || finding.class == Class::Deadlock)
        .filter(|finding| left.iter().any(|still| is_the_same(finding, still)))
        .collect();

    let mut explained: Vec<Vec<Candidate>> = findings.iter().map(|_| Vec::new()).collect();
    let mut rest = Vec::new();
    for candidate in candidates {
        let fits = findings.iter().map(|finding| fit(finding, &candidate, waits)).enumerate().rev();
        match fits.filter(|(_, fit)| *fit > 0).max_by_key(|(_, fit)| *fit) {
            Some((position, _)) => explained[position].push(candidate),
            None => rest.push(candidate),
        }
    }
    let merged = findings.iter().zip(explained).filter_map(|(finding, explained)| {
        let candidate = replacing(declared, waits, finding, &explained);
        let will_be_met = finding.severity == Severity::Error
            && finding.waiters.iter().any(|waiter| declared.is_pending(live, waiter));
        (!candidate.cause.ahead || will_be_met).then_some(candidate)
    });
    merged.chain(rest).collect()
}

/// The cold start from the live state: without the needs that are met, or that finished steps had.
fn from_here(declared: &Declared, live: &Live) -> Graph {
    let is_done = |fact: &Fact| match fact {
        Fact::Stage(id, _) => live.get(id).is_some_and(|unit| live.has_been_ready(unit)),
        Fact::Ready(_) => live.holds(fact) == Some(true),
        _ => false,
    };
    let mut graph = Graph::clone(&declared.graph);
    for step in &mut graph.steps {
        let done = step.yields.iter().any(|yielded| is_done(&yielded.fact));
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

/// How well `finding` explains `candidate`; 0 if it does not.
fn fit(finding: &Finding, candidate: &Candidate, waits: &Waits) -> u8 {
    let links = || finding.chain.iter().chain(&finding.also).map(|step| &step.link);
    let in_chain =
        |wanted: Term| links().any(|link| link.terms().any(|term| term.involves(&wanted)));
    let is_on_it = |id: &ObjectId| {
        links()
            .any(|link| if waits.live.is_unit(id) { link.names(id) } else { link.identifies(id) })
    };
    let mut facts = candidate.facts.iter().map(|&position| &waits.unmet[position].fact);
    let shares_a_waiter =
        candidate.cause.waiters.iter().any(|waiter| finding.waiters.contains(waiter));
    let is_terminal = candidate.cause.reason.outlook() == Outlook::Terminal;
    let cyclic = finding.class == Class::Deadlock;
    let explains = match (&candidate.subject, candidate.cause.kind) {
        // A unit that gave up needs a reset even after the repository is fixed.
        (Some(_), _) if is_terminal && cyclic => false,
        _ if facts.clone().any(|fact| is_wanted(finding, fact)) => return 2,
        (_, CauseKind::Of(Class::Deadlock)) => {
            cyclic && candidate.cause.waiters.iter().all(is_on_it)
        }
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
            cyclic && candidate.cause.waiters.iter().any(is_on_it)
        }
        (Some(id), _) => !is_terminal && is_on_it(id) && (cyclic || shares_a_waiter),
    };
    explains.into()
}

fn is_wanted(finding: &Finding, fact: &Fact) -> bool {
    let fact = Term::from(fact);
    finding.wanted.iter().any(|term| term.involves(&fact))
}

fn replacing(
    declared: &Declared,
    waits: &Waits,
    finding: &Finding,
    explained: &[Candidate],
) -> Candidate {
    let is_its_own = |(position, need): &(usize, &Need)| {
        let is_a_unit = need.fact.object().is_some_and(|id| waits.live.is_unit(id));
        need.link.is_some()
            && is_wanted(finding, &need.fact)
            && (!is_a_unit || finding.waiters.contains(&waits.unmet[*position].owner))
    };
    let met: Vec<(usize, &Need)> = waits.needs().filter(is_its_own).collect();
    let facts = explained.iter().flat_map(|candidate| candidate.facts.iter().copied());
    let mut candidate = of_finding(
        waits,
        finding,
        facts.chain(met.iter().map(|(position, _)| *position)).collect(),
    );
    let cause = &mut candidate.cause;
    let reported = met.iter().filter_map(|(_, need)| cluster_message(need));
    cause.cluster_message = reported
        .chain(explained.iter().filter_map(|candidate| candidate.cause.cluster_message.clone()))
        .next();
    cause.ahead = candidate.facts.is_empty();
    if cause.ahead {
        cause.victims = [&finding.waiters[..], &finding.blocks].concat();
        cause.blocks = other_units(waits.live, &cause.victims, &finding.waiters);
    }
    let (path, entry) = &declared.start;
    let verb = if finding.class == Class::Invalid { "check" } else { "fix" };
    cause.next = Command::new(&["groundup", verb, &path.to_string_lossy()]);
    cause.next.words.extend(entry.iter().flat_map(|entry| ["--entry".into(), entry.clone()]));
    candidate
}
