//! Playing an engine: every unit is reconciled at once, over and over.

use futures::future::join_all;
use groundup_manifest::{ObjectId, Origin};
use groundup_model::Fact;
use groundup_plan::rehearsal::{Ending, Hold, Routine};
use serde_json::Value;

use super::helm::Helm;
use super::reconciler::Reconciler;
use super::world::World;
use super::{Timeline, status};
use crate::throwaway::ControlPlane;

pub(super) async fn play(
    world: &mut World<'_>,
    plane: &ControlPlane,
    routines: &[Routine],
    timeline: &Timeline<'_>,
    statuses: &mut Vec<(ObjectId, Value)>,
) -> Vec<(ObjectId, Origin, Ending)> {
    let helm = Helm::new(plane);
    let mut reconcilers: Vec<Reconciler> = routines.iter().map(Reconciler::new).collect();
    let is_open = |world: &World, it: &Reconciler| {
        !it.routine.suspended
            && !world.achieved.borrow().contains(&Fact::Ready(it.routine.id.clone()))
    };
    // Only a round that began in the quiet shows that nothing more can move.
    let mut was_quiet = false;
    while reconcilers.iter().any(|it| is_open(world, it)) && !(was_quiet && world.is_quiet()) {
        was_quiet = world.is_quiet();
        let open: Vec<&mut Reconciler> =
            reconcilers.iter_mut().filter(|it| is_open(world, it)).collect();
        join_all(open.into_iter().map(|it| it.advance(world, &helm, timeline))).await;
        world.turn().await;
    }

    let is_stuck =
        |id: &ObjectId| reconcilers.iter().any(|it| it.routine.id == *id && is_open(world, it));
    let mut units = Vec::new();
    for reconciler in &reconcilers {
        let Routine { id, name, origin, suspended, .. } = reconciler.routine;
        let ending = match reconciler.hold.clone() {
            _ if *suspended => Ending::Suspended,
            _ if !is_open(world, reconciler) => Ending::Ready,
            Some(hold) if !hold.awaited.is_empty() && hold.awaited.iter().all(is_stuck) => {
                Ending::Stuck(hold.as_victim())
            }
            Some(hold) => Ending::Stuck(hold),
            None => Ending::Stuck(Hold::new("NotApplied", "it was never applied").as_victim()),
        };
        let live = world.mirror.view.find(id);
        statuses.extend(
            live.and_then(|live| status::of_unit(live, reconciler, &ending))
                .map(|it| (id.clone(), it)),
        );
        units.push((name.clone(), origin.clone(), ending));
    }
    units
}
