//! What every rule uses to ask why a fact does not hold.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use groundup_manifest::{Object, ObjectId};
use groundup_model::{Fact, Milestone, Need, Supply, Unmet};
use groundup_needs::{Catalogue, Inventory, Owner, Platform};

use super::claims::is_claim;
use super::{End, Live, Outlook, messages};

/// How long a thing may be under way with no change: the default progress deadline of a Deployment.
pub const PATIENCE: Duration = Duration::from_mins(10);

/// Tells which needs are open on one snapshot.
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

    /// Those of `needs` that the cluster does not meet, by what was read or by what it has `said`.
    pub fn open(&self, needs: impl IntoIterator<Item = Need>, said: &str) -> Vec<Need> {
        let mut open: Vec<Need> = Vec::new();
        for need in needs {
            let holds = self.live.holds(&need.fact);
            let unread = need.fact.object().filter(|id| self.live.get(id).is_none());
            if let (None, Some(id)) = (holds, unread) {
                self.unknown.borrow_mut().insert(id.clone());
            }
            if holds.unwrap_or_else(|| !messages::denies(said, &need.fact)) {
                continue;
            }
            let fact = match (&need.fact, unread) {
                (Fact::Reached(Milestone::Usable, id), Some(_))
                    if holds.is_none() && !said.contains("not found") =>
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
            if open.iter().all(|it| it.fact != fact) {
                let symptom = messages::reported(said);
                open.push(Need { fact, symptom, unmet: Unmet::Waits, trigger: None, ..need });
            }
        }
        open
    }

    /// Whether what `said` complains of is among `needs`, and has been met since.
    pub fn is_outdated(&self, needs: &[Need], said: &str) -> bool {
        needs
            .iter()
            .any(|it| messages::denies(said, &it.fact) && self.live.holds(&it.fact) == Some(true))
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
        let own = steps.filter(|step| step.yields.iter().any(|it| it.fact.object() == Some(&id)));
        let applies = |need: &Need| {
            need.link.is_some()
                && need.unmet.blocks()
                && need.trigger.as_ref().is_none_or(|it| self.live.holds(it) == Some(true))
        };
        own.flat_map(|step| step.needs).filter(applies).collect()
    }

    /// That `object` is on its way, unless it has been for too long.
    pub fn under_way(&self, object: &Object, state: &str) -> End {
        End::of(object, state, self.patience(object))
    }

    /// Whether `object` has changed recently enough to count as under way.
    pub fn patience(&self, object: &Object) -> Outlook {
        self.patience_beyond(object, Duration::ZERO)
    }

    /// The same, for what may rightly show no change for as long as its `timeout`.
    pub fn patience_beyond(&self, object: &Object, timeout: Duration) -> Outlook {
        match self.live.age(object).filter(|age| age.saturating_sub(timeout) > PATIENCE) {
            Some(age) => {
                let minutes = Duration::from_mins(age.as_secs() / 60);
                Outlook::Standing(format!(
                    "it has not moved for {}",
                    humantime::format_duration(minutes)
                ))
            }
            None => Outlook::under_way(),
        }
    }
}
