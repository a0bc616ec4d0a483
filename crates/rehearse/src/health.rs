//! The health checks of a unit.

use groundup_manifest::ObjectId;
use groundup_plan::rehearsal::{Hold, Test};

use crate::world::World;

/// A hold that lists the objects which fail their tests, if any do.
pub(crate) fn unhealthy<'t>(
    world: &World,
    tests: impl Iterator<Item = &'t (ObjectId, Test)>,
) -> Option<Hold> {
    let failing: Vec<&ObjectId> =
        tests.filter(|(id, test)| !world.passes(id, *test)).map(|(id, _)| id).collect();
    let status = |id: &&ObjectId| {
        format!(
            "{} status: '{}'",
            slash_separated(id),
            if world.exists(id) { "InProgress" } else { "NotFound" }
        )
    };
    let listed = failing.iter().map(status).collect::<Vec<_>>().join(", ");
    (!failing.is_empty()).then(|| {
        Hold::new("HealthCheckFailed", format!("timeout waiting for: [{listed}]"))
            .awaiting(failing.into_iter().cloned())
    })
}

pub(crate) fn slash_separated(id: &ObjectId) -> String {
    [&id.kind, &id.namespace, &id.name]
        .map(|part| part.as_str())
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("/")
}
