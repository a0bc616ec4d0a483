//! A plan, made fit for a cluster where no operator runs and no time is spent waiting.

use groundup_engine::rehearsal::{Payloads, placeholders, stand_ins};
use groundup_manifest::Object;
use groundup_model::{Graph, Step, Supply, Unit, Unmet};
use groundup_needs::{Inventory, Owner, built_in_group, is_built_in, settle};
use groundup_plan::rehearsal::{Form, Scenario, StandIn, Work};
use groundup_plan::{Action, Deletion, Manifest, Plan, Policy, Reason, Target, Task, Until, Wait};
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};
use rustc_hash::FxHashMap;

use crate::error::PlanError;

pub(crate) fn scenario(
    repository: &Repository,
    mut plan: Plan,
    with_scripts: bool,
) -> Result<Scenario, Failure> {
    if plan
        .tasks
        .iter()
        .filter_map(|task| task.action.target())
        .any(|target| !target.workspace.is_empty())
    {
        return Err(PlanError::WorkspacesInRehearsal.into());
    }
    let baseline = Baseline::declared(repository)?;
    let objects: Vec<&Object> = plan.tasks.iter().flat_map(written).collect();
    let inventory = baseline.inventory(repository, objects.iter().copied(), []);
    let graph = graph(&objects, &inventory, &baseline, repository.config.strict);
    let payloads = Payloads::new(&inventory, &graph, Vec::new());

    let (mut stand_ins, scrubber) = (Vec::new(), plan.scrubber());
    let (mut tasks, mut positions) = (Vec::new(), Vec::new());
    for task in &plan.tasks {
        let mut after: Vec<Reason> = task
            .after
            .iter()
            .map(|reason| Reason { task: positions[reason.task], ..reason.clone() })
            .collect();
        for action in rehearsed(&task.action, &payloads, with_scripts, &mut stand_ins) {
            let next = vec![Reason { task: tasks.len(), why: None }];
            tasks.push(Task { action, after: std::mem::replace(&mut after, next), ..task.clone() });
        }
        positions.push(tasks.len() - 1);
    }
    // It is for the API server to report what is missing.
    (plan.tasks, plan.prerequisites) = (tasks, Vec::new());
    let scenario =
        stand_ins::scenario(Work::Plan(Box::new(plan)), &graph, &payloads, &FxHashMap::default());
    stand_ins.extend(scenario.stand_ins.iter().cloned());
    Ok(Scenario { stand_ins, scrubber, ..scenario })
}

fn written(task: &Task) -> &[Object] {
    match &task.action {
        Action::Apply(manifest) => std::slice::from_ref(&manifest.object),
        Action::Run(script) => &script.provides,
        _ => &[],
    }
}

/// What the objects need and bring about, in no order.
fn graph(objects: &[&Object], inventory: &Inventory, baseline: &Baseline, strict: bool) -> Graph {
    let mut graph = Graph { strict, steps: vec![baseline.step(inventory)], ..Graph::default() };
    for object in objects {
        let unit = Some(graph.add_unit(Unit {
            id: inventory.id(object),
            origin: object.place().clone(),
            parent: None,
            suspended: None,
        }));
        let owner = Owner {
            unit,
            provenance: Supply::Declared.into(),
            on_failure: Unmet::Retries,
            doubt: None,
        };
        graph.steps.push(
            Step::of(unit)
                .needing(inventory.write_needs(object, &owner))
                .yielding(inventory.write_yields(object, &owner)),
        );
        graph.steps.extend(inventory.aftermath(object, &owner, &[]));
    }
    settle(&mut graph, inventory, baseline.blind_spots.clone());
    graph
}

/// What is done in place of `action`: one action at least.
fn rehearsed(
    action: &Action,
    payloads: &Payloads,
    with_scripts: bool,
    stand_ins: &mut Vec<StandIn>,
) -> Vec<Action> {
    let known = |target: &Target| Target { id: placeholders::id(&target.id), ..target.clone() };
    vec![match action {
        Action::Apply(manifest) => Action::Apply(Manifest {
            target: known(&manifest.target),
            object: placeholders::object(&manifest.object, Form::Exact),
            ..manifest.clone()
        }),
        Action::Delete(deletion) => {
            Action::Delete(Deletion { target: known(&deletion.target), ..deletion.clone() })
        }
        Action::Restart(target) => Action::Restart(known(target)),
        Action::Delay(_) | Action::Await(Wait { best_effort: true, .. }) => Action::Join,
        Action::Await(Wait { target, until, capture, .. }) => {
            stand_ins.extend(capture.iter().map(|capture| {
                StandIn::new("placeholder", format!("the capture of {}", capture.key))
            }));
            let is_custom =
                !is_built_in(&target.id.group) && built_in_group(&target.id.kind).is_none();
            let until = match until {
                Until::Condition(_) | Until::State(_) | Until::Expressions(_) if is_custom => {
                    stand_ins.push(StandIn::new("operator", &target.id));
                    if payloads.inventory.reports_ready(&target.id) {
                        Until::Condition("Ready".into())
                    } else {
                        Until::Exists
                    }
                }
                other => other.clone(),
            };
            Action::Await(Wait::new(known(target), until))
        }
        Action::Run(script) if !with_scripts => {
            stand_ins.push(StandIn::new("script", &script.name));
            let provided =
                script.provides.iter().filter_map(|object| payloads.of(object, Form::Sketch));
            let apply = provided.map(|payload| {
                Action::Apply(Manifest {
                    target: payload.target,
                    object: payload.object,
                    confidential: false,
                    policy: Policy::IfAbsent,
                })
            });
            return apply.chain([Action::Join]).collect();
        }
        other => other.clone(),
    }]
}
