//! What a wait of a plan needs.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{
    Absent, Addendum, Api, Awaited, Basis, Doubt, Fact, Need, NeedKind, Provision, Relation,
    Statement, Symptom, Term, Unmet,
};
use groundup_needs::{Judge, is_built_in, is_built_in_namespace, runs_pods, states};
use groundup_plan::{Action, Target, Until, Wait};

use super::kcp;
use super::lowered::Lowered;
use super::stages::fallback;

/// States that a workload or a claim has before it is ready.
const EARLY: [&str; 3] = ["Pending", "Progressing", "PodScheduled"];

pub(super) fn wait_needs(
    lowered: &Lowered,
    part: &ObjectId,
    wait: &Wait,
    at: &Origin,
) -> Vec<Need> {
    let (target, id) = (&wait.target, &wait.target.id);
    let statement = statement(part, wait);
    let needs = match &wait.until {
        Until::Served => {
            let api = Api {
                group: id.group.clone(),
                version: target.version.clone(),
                kind: id.kind.clone(),
            };
            let statement = Relation::WritesOnceServed.between(part, &api);
            Vec::from_iter(lowered.inventory(target).api_need(api, statement, at))
        }
        _ if id.name.is_empty() => kcp::all_bindings(
            &lowered.scopes.kcp,
            &target.workspace,
            &written_in(lowered, target),
            &statement,
            at,
        ),
        _ if id.is("", "Namespace") && is_built_in_namespace(&id.name) => Vec::new(),
        until => [
            impossible(id, until, &statement, at),
            Some(existence(lowered, target, &statement, at)),
        ]
        .into_iter()
        .flatten()
        .chain(readiness(lowered, target, until, &statement, at))
        .collect(),
    };
    let best_effort = wait.best_effort && !cannot_do_without(lowered, wait);
    let unmet = if best_effort { Unmet::CatchesUp } else { Unmet::Waits };
    let loss = |need: Need| if best_effort { need.showing(Symptom::WaitTimesOut) } else { need };
    needs.into_iter().map(|need| loss(need.if_unmet(unmet))).collect()
}

/// Whether an instruction that runs would fail for lack of what `wait` captures.
fn cannot_do_without(lowered: &Lowered, wait: &Wait) -> bool {
    let running = lowered.sequence.stages.iter().filter(|stage| stage.part.off.is_none());
    let mut needs =
        running.flat_map(|stage| &stage.instructions).flat_map(|instruction| &instruction.needs);
    let wanted = wait.capture.as_ref().map(|capture| fallback(&capture.key));
    wanted.is_some_and(|wanted| needs.any(|need| need.fact == wanted))
}

/// What the instructions so far have written in the workspace of `target`.
fn written_in<'l>(lowered: &'l Lowered, target: &Target) -> Vec<&'l ObjectId> {
    let writes = lowered
        .instructions
        .iter()
        .filter(|(_, instruction)| matches!(instruction.action, Action::Apply(_)));
    let targets = writes.filter_map(|(_, instruction)| instruction.action.target());
    targets.filter(|other| other.workspace == target.workspace).map(|other| &other.id).collect()
}

fn existence(lowered: &Lowered, target: &Target, statement: &Statement, at: &Origin) -> Need {
    let (id, written) = (&target.id, written_in(lowered, target));
    let may_be_made = written
        .iter()
        .any(|other| runs_pods(other) || !(is_built_in(&other.group) || kcp::is_own(other)));
    let is_foreign =
        !target.workspace.is_empty() && !lowered.scopes.kcp.is_known(&target.workspace);
    let doubt = match lowered.inventory(target).get(id) {
        Some(_) => None,
        None if is_foreign => Some(Doubt::ForeignWorkspace),
        None if may_be_made && !kcp::is_own(id) => Some(Doubt::MadeByController),
        None => None,
    };
    let need =
        Need::inferred(NeedKind::Dependency, Fact::Exists(id.clone()), statement.clone(), at);
    need.if_absent(Absent::Error).doubted(doubt)
}

fn readiness(
    lowered: &Lowered,
    target: &Target,
    until: &Until,
    statement: &Statement,
    at: &Origin,
) -> Option<Need> {
    let (inventory, id) = (lowered.inventory(target), &target.id);
    inventory.get(id)?;
    let word = match until {
        Until::Exists => return None,
        Until::State(word) => word.as_str(),
        _ => "Ready",
    };
    if !target.workspace.is_empty() {
        let ready = || {
            Need::declared(Fact::Ready(id.clone()), statement.clone(), at)
                .if_absent(Absent::Assumed)
        };
        return kcp::waits_for_readiness(id, word).then(ready);
    }
    let ready = inventory
        .health_need(id, Judge::Expression, || statement.clone(), at)
        .filter(|_| !EARLY.contains(&word))?;
    let is_usual = is_built_in(&id.group) || word == "Ready";
    let ready = Need { basis: Basis::Declared, ..ready }.if_absent(Absent::Assumed);
    Some(ready.doubted((!is_usual).then_some(Doubt::EarlyState)))
}

fn statement(part: &ObjectId, Wait { target, until, .. }: &Wait) -> Statement {
    let state = match until {
        Until::Served => Awaited::Served,
        Until::Exists => Awaited::Exists,
        Until::Condition(word) | Until::State(word) => Awaited::State(word.as_str().into()),
        Until::Current | Until::Usable | Until::Expressions(_) => Awaited::Ready,
    };
    let awaited = match target.id.name.as_str() {
        "" => Term::Every(target.id.kind.clone()),
        _ => Term::from(&target.id),
    };
    let awaited = match target.workspace.as_str() {
        "" => awaited,
        _ => Term::Within(target.workspace.clone(), Box::new(awaited)),
    };
    Relation::WaitsUntil(state).between(part, awaited)
}

/// A need that nothing meets, if the kind has no such condition or phase.
fn impossible(id: &ObjectId, until: &Until, statement: &Statement, at: &Origin) -> Option<Need> {
    let Until::State(word) = until else { return None };
    let possible = states(&id.group, &id.kind)
        .or_else(|| kcp::states(id))
        .filter(|possible| !possible.contains(&word.as_str()))?;
    let never = Provision::State(id.kind.clone().into(), word.as_str().into()).into();
    Some(
        Need::declared(never, statement.adding(Addendum::OnlyStates(possible)), at)
            .if_absent(Absent::Invalid),
    )
}
