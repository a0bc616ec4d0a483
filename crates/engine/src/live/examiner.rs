//! What every rule uses to ask why a fact does not hold.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use groundup_catalogue::Catalogue;
use groundup_manifest::{Object, ObjectId};
use groundup_model::{Condition, Fact, Milestone, Need, Reason, Supply, Unmet};
use groundup_needs::{Inventory, Owner, Platform};

use super::index::{Live, is_claim};
use super::issue::Issue;
use super::messages;

/// How long a thing may be under way with no change: the default progress deadline of a Deployment.
pub const PROGRESS_DEADLINE: Duration = Duration::from_mins(10);

/// Tells which needs are unmet on one snapshot.
pub struct Examiner<'a> {
    /// The snapshot.
    pub live: &'a Live<'a>,
    /// Its objects, for the rules that infer their needs.
    pub inventory: Inventory<'a>,
    /// The objects that were asked about, and that the snapshot does not tell of.
    pub unknown: RefCell<BTreeSet<ObjectId>>,
}

impl<'a> Examiner<'a> {
    /// An examiner that knows the operators in `catalogue`.
    pub fn new(live: &'a Live<'a>, catalogue: &'a Catalogue) -> Self {
        let inventory =
            Inventory::new(catalogue, Platform::default(), live.objects().cloned().collect());
        Self { live, inventory, unknown: RefCell::default() }
    }

    /// Those of `needs` that the cluster does not meet, according to the snapshot or to its `message`.
    pub fn unmet(&self, needs: impl IntoIterator<Item = Need>, message: &str) -> Vec<Need> {
        let mut unmet: Vec<Need> = Vec::new();
        for need in needs {
            let holds = self.live.holds(&need.fact);
            let unread = need.fact.object().filter(|id| self.live.get(id).is_none());
            if let (None, Some(id)) = (holds, unread) {
                self.unknown.borrow_mut().insert(id.clone());
            }
            if holds.unwrap_or_else(|| !messages::reports_unmet(message, &need.fact)) {
                continue;
            }
            let fact = match (&need.fact, unread) {
                (Fact::Reached(Milestone::Usable, id), Some(_))
                    if holds.is_none() && !message.contains("not found") =>
                {
                    Fact::Reached(Milestone::Usable, id.clone())
                }
                (Fact::Ready(id) | Fact::Reached(Milestone::Usable, id), Some(_)) => {
                    Fact::Exists(id.clone())
                }
                (Fact::Reached(Milestone::Usable, id), _) if is_claim(id) => {
                    Fact::Ready(id.clone())
                }
                (fact, _) => fact.clone(),
            };
            if unmet.iter().all(|other| other.fact != fact) {
                let symptom = messages::reported(message);
                unmet.push(Need { fact, symptom, unmet: Unmet::Waits, trigger: None, ..need });
            }
        }
        unmet
    }

    /// Whether what `message` complains of is among `needs`, and has been met since.
    pub fn is_outdated(&self, needs: &[Need], message: &str) -> bool {
        needs.iter().any(|need| {
            messages::reports_unmet(message, &need.fact)
                && self.live.holds(&need.fact) == Some(true)
        })
    }

    /// All that `object` needs to turn ready, by its spec.
    pub fn inferred(&self, object: &Object) -> Vec<Need> {
        let owner = Owner {
            unit: None,
            provenance: Supply::Declared.into(),
            on_failure: Unmet::Retries,
            doubt: None,
        };
        let id = object.id();
        let steps = self.inventory.aftermath(object, &owner, &[]).into_iter();
        let own = steps
            .filter(|step| step.yields.iter().any(|yielded| yielded.fact.object() == Some(&id)));
        let applies = |need: &Need| {
            need.link.is_some()
                && need.unmet.blocks()
                && need
                    .trigger
                    .as_ref()
                    .is_none_or(|trigger| self.live.holds(trigger) == Some(true))
        };
        own.flat_map(|step| step.needs).filter(applies).collect()
    }

    /// That `object` is on its way, unless it has been for too long.
    pub fn in_progress(&self, object: &Object, condition: Condition) -> Issue {
        Issue::of(object, condition, self.progress(object))
    }

    /// Whether `object` has changed recently enough to count as under way.
    pub fn progress(&self, object: &Object) -> Reason {
        self.progress_with_timeout(object, Duration::ZERO)
    }

    /// The same, for what may rightly show no change for as long as its `timeout`.
    pub fn progress_with_timeout(&self, object: &Object, timeout: Duration) -> Reason {
        let overdue =
            self.live.age(object).filter(|age| age.saturating_sub(timeout) > PROGRESS_DEADLINE);
        overdue.map_or(Reason::NoError, Reason::NoProgress)
    }
}
