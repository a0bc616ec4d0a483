//! When each unit was refused, and when it became ready.

use std::cell::RefCell;
use std::time::Instant;

use groundup_manifest::ObjectId;
use groundup_manifest::secret::Scrubber;
use groundup_plan::rehearsal::Moment;

pub(crate) struct Timeline<'a> {
    pub scrubber: &'a Scrubber,
    pub started: Instant,
    pub moments: RefCell<Vec<Moment>>,
    pub emit: &'a dyn Fn(&Moment),
}

impl Timeline<'_> {
    /// Notes a refusal, unless the unit has met it before; or, with none, that the unit is ready.
    pub(crate) fn note(&self, unit: &ObjectId, refusal: Option<&str>) {
        let refusal = refusal.map(|message| self.scrubber.scrub(message));
        let mut moments = self.moments.borrow_mut();
        if !moments.iter().any(|moment| moment.unit == *unit && moment.refusal == refusal) {
            (self.emit)(moments.push_mut(Moment {
                at: self.started.elapsed(),
                unit: unit.clone(),
                refusal,
            }));
        }
    }
}
