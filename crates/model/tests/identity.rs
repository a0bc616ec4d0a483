//! Which findings of two revisions are the same.
#![cfg(test)]

use groundup_manifest::{Error, ObjectId, Origin, secret};
use groundup_model::{
    Absent, Attempt, Fact, Graph, Need, Outcome, Provision, Relation, Step, Unit, solve,
};

fn unit(name: &str) -> ObjectId {
    ObjectId::new("kustomize.toolkit.fluxcd.io", "Kustomization", "flux-system", name)
}

fn step(operation: &str, name: &str) -> ObjectId {
    ObjectId::new("", "step", operation, name)
}

fn secret_named(name: &str) -> Fact {
    Fact::Exists(ObjectId::new("", "Secret", "apps", name))
}

fn needing(waiter: ObjectId, fact: Fact, line: u32) -> (ObjectId, Need) {
    let statement = Relation::Needs.between(&waiter, &fact);
    (waiter, Need::declared(fact, statement, &Origin::new("a.yaml", line)))
}

fn failing(attempt: Attempt, message: &str) -> (ObjectId, Need) {
    let error = Error::new(&Origin::new("a.yaml", 1), message);
    (unit("apps"), Need::failing(unit("apps"), attempt, (&error).into()))
}

/// Each unit has one need, and is then ready.
fn outcome(needs: impl IntoIterator<Item = (ObjectId, Need)>) -> Outcome {
    let mut graph = Graph::default();
    for (id, need) in needs {
        let ready = Fact::Ready(id.clone());
        let unit =
            graph.add_unit(Unit { id, origin: Origin::default(), parent: None, suspended: None });
        graph.steps.push(Step::of(Some(unit)).needing([need]).yielding([ready]));
    }
    solve(&graph)
}

fn is_inherited(
    before: impl IntoIterator<Item = (ObjectId, Need)>,
    after: impl IntoIterator<Item = (ObjectId, Need)>,
) -> bool {
    let mut after = outcome(after);
    assert_eq!(after.findings.len(), 1);
    after.inherit_from(&outcome(before));
    after.findings.is_empty()
}

#[test]
fn a_line_does_not_count_and_a_name_does() {
    let lack = |name, line| [needing(unit("apps"), secret_named(name), line)];
    assert!(is_inherited(lack("db-1", 3), lack("db-1", 40)));
    assert!(!is_inherited(lack("db-1", 3), lack("db-2", 3)));
}

#[test]
fn every_waiter_must_have_had_it() {
    let lack = |waiter| needing(unit(waiter), secret_named("db"), 1);
    assert!(is_inherited([lack("a"), lack("b")], [lack("b")]));
    assert!(!is_inherited([lack("b")], [lack("a"), lack("b")]));
}

#[test]
fn a_finding_that_has_become_graver_is_new() {
    let lack = |absent| {
        let (waiter, need) = needing(unit("apps"), secret_named("db"), 1);
        [(waiter, need.if_absent(absent))]
    };
    assert!(is_inherited(lack(Absent::Error), lack(Absent::Prerequisite)));
    assert!(!is_inherited(lack(Absent::Prerequisite), lack(Absent::Error)));
}

#[test]
fn a_cycle_is_the_same_whatever_its_lines() {
    let cycle = |other, line| {
        [
            needing(unit(other), Fact::Ready(unit("a")), line),
            needing(unit("a"), Fact::Ready(unit(other)), line),
        ]
    };
    assert!(is_inherited(cycle("b", 1), cycle("b", 9)));
    assert!(!is_inherited(cycle("b", 1), cycle("c", 1)));
}

#[test]
fn a_step_is_known_by_its_operation_and_title() {
    let idle = |operation, name| {
        let id = step(operation, name);
        [needing(id.clone(), Provision::Workload(id).into(), 1)]
    };
    assert!(is_inherited(idle("init", "2 (wait proxy)"), idle("init", "3 (wait proxy)")));
    assert!(!is_inherited(idle("init", "2 (wait proxy)"), idle("init", "2 (wait cache)")));
    assert!(!is_inherited(idle("init", "2 (wait proxy)"), idle("update", "2 (wait proxy)")));
}

#[test]
fn only_positions_are_taken_out_of_an_error() {
    let build = |message| [failing(Attempt::Build, message)];
    assert!(is_inherited(build("b.yaml:12:3: line 12: bad"), build("b.yaml:9:14: line 9: bad")));
    assert!(!is_inherited(build("port 80 is taken"), build("port 81 is taken")));
    assert!(!is_inherited(build("bad"), [failing(Attempt::Render, "bad")]));
}

#[test]
fn the_value_of_a_secret_does_not_count() {
    let lack = |value| [needing(unit("apps"), secret_named(&secret::mark(value, "NAME")), 1)];
    assert!(is_inherited(lack("first"), lack("second")));
}
