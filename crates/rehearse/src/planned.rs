//! Playing a plan: the real executor runs it, among the stand-ins.

use std::cell::{Cell, RefCell};
use std::io;
use std::time::Duration;

use groundup_catalogue::Catalogue;
use groundup_cluster::{Choice, Connection, Settings};
use groundup_manifest::{ObjectId, Origin};
use groundup_plan::rehearsal::{Ending, Hold};
use groundup_plan::{Action, Event, Plan, Task, TaskId};
use rustc_hash::FxHashMap;

use crate::throwaway::ControlPlane;
use crate::timeline::Timeline;
use crate::turn;
use crate::world::World;

/// The rehearsal ends long before, as soon as nothing moves.
const TIMEOUT: Duration = Duration::from_mins(10);

/// The tasks of one phase, step or object.
struct Unit<'a> {
    id: &'a ObjectId,
    origin: &'a Origin,
    unfinished: usize,
}

pub(crate) async fn play(
    world: &mut World<'_>,
    plane: &ControlPlane,
    plan: &Plan,
    timeline: &Timeline<'_>,
) -> io::Result<Vec<(ObjectId, Origin, Ending)>> {
    let (mut units, mut positions) = (Vec::<Unit>::new(), FxHashMap::default());
    for (id, origin) in plan.tasks.iter().filter(|task| task.is_work()).filter_map(unit_of) {
        let position = *positions.entry(id).or_insert(units.len());
        units.extend((position == units.len()).then_some(Unit { id, origin, unfinished: 0 }));
        units[position].unfinished += 1;
    }
    let (units, holds) =
        (RefCell::new(units), RefCell::new(std::collections::BTreeMap::<TaskId, Hold>::new()));
    let (has_progressed, runs_a_script) = (Cell::new(false), Cell::new(false));
    let emit = |event| {
        let (Event::Started(id)
        | Event::Waiting(id, _)
        | Event::Finished(id, _)
        | Event::Failed(id, _)) = event
        else {
            return;
        };
        let task = &plan.tasks[id];
        let Some((unit, _)) = unit_of(task) else { return };
        has_progressed.set(has_progressed.get() || !matches!(event, Event::Waiting(..)));
        runs_a_script.set(matches!((&event, &task.action), (Event::Started(_), Action::Run(_))));
        let (hold, is_refused) = match event {
            Event::Waiting(_, reason) => (
                Hold::new("Waiting", format!("{task}: {reason}")),
                !matches!(task.action, Action::Await(_)),
            ),
            Event::Failed(_, fault) => (
                Hold {
                    details: fault.events,
                    ..Hold::new("Failed", format!("{task}: {}", fault.message))
                },
                true,
            ),
            Event::Started(_) => (Hold::new("Waiting", task.to_string()), false),
            _ => {
                holds.borrow_mut().remove(&id);
                let unfinished = &mut units.borrow_mut()[positions[unit]].unfinished;
                *unfinished -= 1;
                return if *unfinished == 0 {
                    timeline.note(unit, None)
                } else {
                    Default::default()
                };
            }
        };
        if is_refused {
            timeline.note(unit, Some(&hold.message));
        }
        holds.borrow_mut().insert(
            id,
            hold.awaiting(
                task.action.target().filter(|_| !is_refused).map(|target| target.id.clone()),
            ),
        );
    };
    let nothing_moves = async {
        while !world.is_quiet() {
            turn::turn(world).await;
            if has_progressed.take() || runs_a_script.get() {
                world.note_progress();
            }
        }
    };
    let choice = Choice { kubeconfig: Some(plane.kubeconfig()), ..Choice::default() };
    let connection = Connection::new(&choice).await.map_err(io::Error::other)?;
    let settings = Settings {
        operation: "init".into(),
        concurrency: 16,
        timeout: TIMEOUT,
        ..Settings::default()
    };
    let catalogue = Catalogue::built_in();
    groundup_cluster::run(&connection, plan, &settings, &catalogue, &emit, nothing_moves)
        .await
        .map_err(io::Error::other)?;

    let holds = holds.into_inner();
    let ending = |unit: &Unit| {
        let own = holds
            .iter()
            .find(|(task, _)| unit_of(&plan.tasks[**task]).is_some_and(|(id, _)| id == unit.id));
        match own {
            _ if unit.unfinished == 0 => Ending::Ready,
            Some((_, hold)) => Ending::Stuck(hold.clone()),
            None => {
                Ending::Stuck(Hold::new("NotReached", "it comes after what is stuck").as_victim())
            }
        }
    };
    Ok(units
        .into_inner()
        .iter()
        .map(|unit| (unit.id.clone(), unit.origin.clone(), ending(unit)))
        .collect())
}

fn unit_of(task: &Task) -> Option<(&ObjectId, &Origin)> {
    task.part
        .as_ref()
        .map(|part| (&part.id, &part.origin))
        .or_else(|| Some((&task.action.target()?.id, &task.origin)))
}
