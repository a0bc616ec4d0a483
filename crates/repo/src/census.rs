//! How large a cluster may be. Templates, variables and bases let a few lines stand for billions.

use std::sync::atomic::{AtomicUsize, Ordering};

use groundup_model::Obstacle;

const MAX_OBJECTS: usize = 500_000;
const MAX_UNITS: usize = 50_000;

/// Counts what is loaded for one cluster, from any thread.
#[derive(Default)]
pub struct Census {
    objects: AtomicUsize,
    units: AtomicUsize,
}

impl Census {
    /// Counts objects that were loaded.
    pub fn add_objects(&self, count: usize) {
        self.objects.fetch_add(count, Ordering::Relaxed);
    }

    /// Counts a unit that was found.
    pub fn add_unit(&self) {
        self.units.fetch_add(1, Ordering::Relaxed);
    }

    /// Why nothing more is to be loaded, once that is so.
    pub fn excess(&self) -> Option<Obstacle> {
        let exceeds = |count: &AtomicUsize, limit| count.load(Ordering::Relaxed) > limit;
        let objects =
            exceeds(&self.objects, MAX_OBJECTS).then_some(Obstacle::TooManyObjects(MAX_OBJECTS));
        objects.or(exceeds(&self.units, MAX_UNITS).then_some(Obstacle::TooManyUnits(MAX_UNITS)))
    }
}
