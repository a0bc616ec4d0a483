//! Claims that are not bound.

use groundup_manifest::{GroupKind, Object, ObjectId};
use groundup_model::{Fact, Milestone};

use super::end::{Answer, End, Outlook};
use super::examiner::{Examiner, PATIENCE};
use super::live::{Live, is_warning};
use super::status::told;

pub(super) fn is_claim(id: &ObjectId) -> bool {
    id.is("", "PersistentVolumeClaim")
}

/// Whether a pod could mount `claim` or, with any other milestone, whether one does.
pub(super) fn has_reached<'a>(
    live: &Live<'a>,
    claim: &'a Object,
    milestone: Milestone,
) -> Option<bool> {
    if milestone == Milestone::Usable {
        return Some(live.is_ready(claim) || awaits_a_pod(live, claim));
    }
    let mut volumes =
        live.all("", "Pod", claim.namespace()).flat_map(|it| it.at("spec.volumes").items());
    let mounted = live.is_ready(claim)
        || volumes.any(|it| it.at("persistentVolumeClaim.claimName").text() == claim.name());
    (mounted || live.has_all(&GroupKind::new("", "Pod"), claim.namespace())).then_some(mounted)
}

/// A claim that waits for its first pod harms only what waits for it.
pub(super) fn is_idle<'a>(live: &Live<'a>, object: &'a Object) -> bool {
    is_claim(&object.id()) && awaits_a_pod(live, object)
}

fn awaits_a_pod<'a>(live: &Live<'a>, claim: &'a Object) -> bool {
    let name = claim.at("spec.storageClassName").text();
    let late = match live.get(&ObjectId::new("storage.k8s.io", "StorageClass", "", name)) {
        Some(class) => class["volumeBindingMode"].text() == "WaitForFirstConsumer",
        None => live
            .events(claim)
            .next()
            .is_some_and(|it| it["reason"].text() == "WaitForFirstConsumer"),
    };
    late && claim.annotation("volume.kubernetes.io/selected-node").is_none()
}

impl<'a> Examiner<'a> {
    pub(super) fn claim(&self, seen: &'a Object, claim: &Object) -> Answer {
        let warning = self.live.events(seen).find(|it| is_warning(it));
        let said = warning.or(self.live.events(seen).next()).map(|it| told(it)).unwrap_or_default();
        let inferred = self.inferred(claim);
        let mut needs = self.open(inferred.clone(), &said);
        let outdated = self.is_outdated(&inferred, &said);
        // No object tells whether a provisioner runs, so one is blamed only after a long silence,
        // or if the repository shows that it is not up. All its claims then share that cause.
        let provisioner = inferred
            .into_iter()
            .find(|it| matches!(it.fact, Fact::Provided(_)) && self.live.holds(&it.fact).is_none());
        if needs.is_empty() && (warning.is_none() || outdated) {
            let overdue = !outdated && self.live.age(claim).is_some_and(|age| age > PATIENCE);
            let blamed = provisioner.filter(|it| overdue || !self.ways_to(&it.fact).is_empty());
            let symptom = super::words::reported(&said);
            needs.extend(blamed.map(|it| groundup_model::Need { symptom, ..it }));
        }
        Answer::waiting(needs, || {
            let end = match warning {
                _ if outdated => End::awaiting_a_retry(claim),
                Some(_) => End::of(claim, "gets no volume", Outlook::retrying()),
                None => self.under_way(claim, "waits for its volume"),
            };
            end.saying(&said)
        })
    }
}
