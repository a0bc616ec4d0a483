//! The loop of a rehearsal: wait for the cluster to change, and then let every stand-in act.

use crate::world::{TICK, World};
use crate::{requests, rules};

/// Sets up the baseline, before anything is applied.
pub(crate) async fn prepare(world: &mut World<'_>) {
    while {
        world.mirror.listen(&world.api, TICK).await;
        world.mirror.is_behind()
    } && !world.is_quiet()
    {}
    world.note_progress();
    turn(world).await;
    while world.pending_products.iter().any(|(product, _)| world.namespace_exists(product))
        && !world.is_quiet()
    {
        turn(world).await;
    }
}

/// Waits for the cluster to change, for a tick at most, and lets every stand-in act.
pub(crate) async fn turn(world: &mut World<'_>) {
    if world.mirror.listen(&world.api, TICK).await {
        world.note_progress();
    }
    rules::follow_rules(world).await;
    requests::send_requests(world).await;
}
