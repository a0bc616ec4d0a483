//! Needs that nothing supplies.

use groundup_manifest::ObjectId;
use rustc_hash::FxHashMap;

use super::Cause;
use super::impact::Complete;
use super::network::{IndexedNeed, NeedIx};
use crate::{Absent, Class, Fact, Finding, Graph, Link, Problem, Severity, Term};

/// One cause for each fact that is wanted and never supplied; two if some do without it silently.
pub(super) fn causes(mended: &Complete) -> Vec<Cause> {
    let network = mended.network;
    let hints = hints(network.graph);
    let mut causes = Vec::new();
    for fact in network.facts.iter().filter(|fact| fact.suppliers.is_empty()) {
        let wanted_by = fact.wanted_by.iter().copied();
        let (blocked, silent): (Vec<_>, Vec<_>) = wanted_by
            .filter(|&need| network.need(need).absent != Absent::Assumed)
            .partition(|&need| network.need(need).unmet.blocks());
        for needs in [blocked, silent].into_iter().filter(|needs| !needs.is_empty()) {
            let hints = hints.get(&network.need(needs[0]).fact).map_or(&[][..], Vec::as_slice);
            causes.push(cause(mended, needs, hints));
        }
    }
    causes
}

fn cause(mended: &Complete, mut needs: Vec<NeedIx>, hints: &[&Link]) -> Cause {
    let network = mended.network;
    let withheld = network.withheld.contains(&network.need(needs[0]).fact);
    let severity_of = |need: NeedIx| severity(network.need(need), network.graph.strict, withheld);
    needs.sort_by_key(|&need| (severity_of(need), need));
    let lead = network.need(needs[0]);
    let severity = severity_of(needs[0]);
    needs.retain(|&need| severity_of(need) == severity);

    let mut waiters: Vec<ObjectId> = Vec::new();
    let mut chain = Vec::new();
    for need in needs.iter().map(|&need| network.need(need)) {
        let waiter = network.unit_name(need.step);
        if chain.is_empty() || waiter.is_some_and(|waiter| !waiters.contains(waiter)) {
            waiters.extend(waiter.cloned());
            chain.extend(need.chain_link());
        }
    }
    chain.extend(hints.iter().map(|hint| lead.about(hint)));

    let (class, problem) = match (lead.absent, &lead.link) {
        (Absent::Invalid, Some(link)) => (Class::Invalid, Problem::Invalid(link.clone())),
        _ if lead.unmet.blocks() => (Class::Missing, Problem::Unsupplied),
        _ => (Class::Silent, Problem::CarriesOn { certain: true, loss: lead.symptom.clone() }),
    };
    let blocks = match severity {
        Severity::Error => mended.held_back(&needs, &waiters),
        _ => Vec::new(),
    };
    let symptom = lead.symptom.clone().filter(|_| class != Class::Silent);
    let finding = Finding {
        class,
        help: None,
        need: lead.kind,
        severity,
        problem,
        profile: None,
        waiters,
        wanted: vec![Term::from(&lead.fact)],
        supplier: None,
        also: Vec::new(),
        chain,
        symptom,
        blocks,
    };
    Cause { finding, needs }
}

/// `withheld` says that a suspended unit would supply it, so it is not meant to come from outside.
fn severity(need: &IndexedNeed, strict: bool, withheld: bool) -> Severity {
    let proven = need.doubt().is_none();
    match need.absent {
        _ if !need.unmet.blocks() => Severity::Warning,
        Absent::Error | Absent::Invalid if proven => Severity::Error,
        Absent::Brought | Absent::Prerequisite if proven && strict => Severity::Error,
        Absent::Prerequisite if proven && withheld => Severity::Error,
        Absent::Assumed | Absent::Brought => Severity::Note,
        _ => Severity::Warning,
    }
}

/// The graph's own hints, and for what a suspended unit would supply, that it is suspended.
fn hints(graph: &Graph) -> FxHashMap<&Fact, Vec<&Link>> {
    let mut hints: FxHashMap<&Fact, Vec<&Link>> = FxHashMap::default();
    for step in &graph.steps {
        let Some(suspension) = step.unit.and_then(|unit| graph.suspension(unit)) else { continue };
        for yielded in &step.yields {
            hints.insert(&yielded.fact, yielded.link.iter().chain([suspension]).collect());
        }
    }
    graph.hints.iter().for_each(|(fact, hint)| hints.entry(fact).or_default().push(hint));
    hints
}
