//! How far a claim has come.

use groundup_manifest::{GroupKind, Object, ObjectId};
use groundup_model::Milestone;

use super::Live;

/// Whether `id` is a PersistentVolumeClaim.
pub fn is_claim(id: &ObjectId) -> bool {
    id.is("", "PersistentVolumeClaim")
}

/// Whether a pod could mount `claim` or, with any other milestone, whether one does.
pub fn has_reached<'a>(live: &Live<'a>, claim: &'a Object, milestone: Milestone) -> Option<bool> {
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
pub fn is_idle<'a>(live: &Live<'a>, object: &'a Object) -> bool {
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
