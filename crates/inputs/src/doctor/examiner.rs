//! Asking a fact why it does not hold. The rules for each sort of thing have a file of their own.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Fact, Milestone, Need, NeedKind, Supply, Unmet};
use groundup_needs::{Catalogue, Inventory, Owner, Platform, runs_pods};
use rustc_hash::FxHashMap;

use super::declared::Declared;
use super::end::{Answer, End, Outlook};
use super::live::Live;
use super::status::{condition, finalizers, is_false, is_true, told};
use super::words::sentence;
use super::{argo, claims, units, words, workloads};

/// How long a thing may be under way with no change: the default progress deadline of a Deployment.
pub(super) const PATIENCE: Duration = Duration::from_mins(10);

pub(super) struct Examiner<'a> {
    pub live: &'a Live<'a>,
    pub declared: Option<&'a Declared>,
    pub catalogue: &'a Catalogue,
    pub inventory: Inventory<'a>,
    /// The resource that an operator makes each of its products from.
    pub makers: OnceCell<FxHashMap<ObjectId, ObjectId>>,
    /// The objects that were asked about, and that the snapshot does not tell of.
    pub unknown: RefCell<BTreeSet<ObjectId>>,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        live: &'a Live<'a>,
        catalogue: &'a Catalogue,
        declared: Option<&'a Declared>,
    ) -> Self {
        let inventory =
            Inventory::new(catalogue, Platform::default(), live.objects().cloned().collect());
        let (makers, unknown) = Default::default();
        Self { live, declared, catalogue, inventory, makers, unknown }
    }

    /// What should be ready and is not, the units first.
    pub(super) fn patients(&self) -> Vec<ObjectId> {
        let live = self.live;
        let is_patient = |it: &&'a Object| match it.group() {
            "admissionregistration.k8s.io" => !self.backend_needs(it).is_empty(),
            _ => {
                !live.is_ready(it)
                    && !units::is_suspended(it)
                    && !workloads::is_no_patient(live, it)
                    && !claims::is_idle(live, it)
            }
        };
        let mut ids: Vec<ObjectId> = live.objects().filter(is_patient).map(Object::id).collect();
        ids.extend(self.declared.iter().flat_map(|it| it.awaited_units(live)).cloned());
        ids.sort_by_key(|id| !units::is_unit(id));
        ids
    }

    pub(super) fn examine(&self, fact: &Fact) -> Answer {
        let Some(seen) = fact.object().and_then(|id| self.live.get(id)) else {
            return match fact {
                Fact::Ready(id) => Answer {
                    needs: vec![Need::structural(Fact::Exists(id.clone()))],
                    ..Answer::default()
                },
                _ => self.absent(fact),
            };
        };
        let (object, id) = (self.placed(seen), seen.id());
        match fact {
            Fact::Reached(Milestone::Usable, _) if id.is("", "Service") => {
                self.service(fact, &object)
            }
            Fact::Ready(_) if !object.at("metadata.deletionTimestamp").is_null() => {
                self.under_way(&object, "is being deleted").saying(&finalizers(&object)).into()
            }
            Fact::Ready(_) if argo::is_application(&id) => self.application(&object),
            Fact::Ready(_) if units::is_of_flux(&id) => self.flux_object(seen, &object),
            Fact::Ready(_) if runs_pods(&id) => self.workload(seen, object),
            Fact::Ready(_) if claims::is_claim(&id) => self.claim(seen, &object),
            Fact::Ready(_) => self.resource(&object),
            _ => self.absent(fact),
        }
    }

    /// `object`, with the files and lines of its manifest.
    pub(super) fn placed(&self, object: &Object) -> Object {
        self.declared.map_or_else(|| object.clone(), |it| it.placed(object))
    }

    pub(super) fn place(&self, id: &ObjectId) -> Origin {
        let manifest = self.declared.and_then(|it| it.manifest(id));
        manifest.map(|it| it.place().clone()).unwrap_or_default()
    }

    /// Those of `needs` that the cluster does not meet, by what was read or by what it has `said`.
    pub(super) fn open(&self, needs: impl IntoIterator<Item = Need>, said: &str) -> Vec<Need> {
        let mut open: Vec<Need> = Vec::new();
        for need in needs {
            let holds = self.live.holds(&need.fact);
            let unread = need.fact.object().filter(|id| self.live.get(id).is_none());
            if let (None, Some(id)) = (holds, unread) {
                self.unknown.borrow_mut().insert(id.clone());
            }
            if holds.unwrap_or_else(|| !words::denies(said, &need.fact)) {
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
                (Fact::Reached(Milestone::Usable, id), _) if claims::is_claim(id) => {
                    Fact::Ready(id.clone())
                }
                (fact, _) => fact.clone(),
            };
            if open.iter().all(|it| it.fact != fact) {
                let symptom = words::reported(said);
                open.push(Need { fact, symptom, unmet: Unmet::Waits, trigger: None, ..need });
            }
        }
        open
    }

    /// Whether what `said` complains of is among `needs`, and has been met since.
    pub(super) fn is_outdated(&self, needs: &[Need], said: &str) -> bool {
        needs
            .iter()
            .any(|it| words::denies(said, &it.fact) && self.live.holds(&it.fact) == Some(true))
    }

    /// All that `object` needs to turn ready, by its spec.
    pub(super) fn inferred(&self, object: &Object) -> Vec<Need> {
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
    pub(super) fn under_way(&self, object: &Object, state: &str) -> End {
        End::of(object, state, self.patience(object))
    }

    pub(super) fn patience(&self, object: &Object) -> Outlook {
        self.patience_beyond(object, Duration::ZERO)
    }

    /// The same, for what may rightly show no change for as long as its `timeout`.
    pub(super) fn patience_beyond(&self, object: &Object, timeout: Duration) -> Outlook {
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

    /// The backends that are down, of the webhooks in `configuration` that fail closed.
    fn backend_needs(&self, configuration: &Object) -> Vec<Need> {
        let webhooks = configuration["webhooks"].items().iter();
        let closed = webhooks.filter(|it| it["failurePolicy"].text() != "Ignore");
        let needs = closed.filter_map(|webhook| {
            let service = webhook.at("clientConfig.service");
            let id = ObjectId::new(
                "",
                "Service",
                service["namespace"].text(),
                service["name"].non_empty()?,
            );
            let text = format!("{} fails closed, and calls {id}", configuration.id());
            Some(Need::inferred(
                NeedKind::Webhook,
                Fact::Reached(Milestone::Usable, id),
                sentence(text),
                &service.origin,
            ))
        });
        self.open(needs, "")
    }

    /// A node, a webhook configuration, or an operator's resource.
    fn resource(&self, object: &Object) -> Answer {
        let (id, ready, stalled) =
            (object.id(), condition(object, "Ready"), condition(object, "Stalled"));
        let health =
            self.live.snapshot.unready.get(&id).map(|it| format!("{id}: {it}")).unwrap_or_default();
        let message = object.at("status.message").non_empty().map(|it| format!("{health}: {it}"));
        let said = if is_false(ready) { told(ready) } else { message.unwrap_or(health) };
        let owns = |it: &&Object| {
            let mut owners = it.at("metadata.ownerReferences").items().iter();
            it.namespace() == id.namespace
                && owners.any(|it| it["kind"].text() == id.kind && it["name"].text() == id.name)
        };
        let children = self.live.objects().filter(owns).map(|child| {
            Need::declared(
                Fact::Ready(child.id()),
                sentence(format!("{id} owns {}", child.id())),
                object.place(),
            )
        });
        let sure = self.inferred(object).into_iter().filter(|it| it.doubt().is_none());
        let needs = sure
            .chain(words::needs(self.live, object, &said))
            .chain(children)
            .chain(self.backend_needs(object));
        Answer::waiting(self.open(needs, &said), || match () {
            _ if is_true(stalled) => {
                let outlook = Outlook::Final("its operator has given up".into());
                End::of(object, "has stalled", outlook).saying(&told(stalled))
            }
            // Operators say Ready=False both while they work and when they fail.
            _ => self.under_way(object, "is not ready").saying(&said),
        })
    }
}
