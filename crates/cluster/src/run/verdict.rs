//! Whether a live object may be deleted.

use groundup_manifest::{Object, ObjectId};
use groundup_needs::{Guard, Loss, is_built_in, is_container, is_volume, own_data, uninstaller};
use groundup_plan::{Deletion, Owner, Purge, Retention, Target};
use serde_json::Value;

use super::context::Run;
use super::holdings::Survey;
use super::owners::{self, entries};
use super::survey::{self, object};
use crate::api::{Refusal, items};

/// Who writes the claims of a StatefulSet.
const CONTROLLER_MANAGER: &str = "kube-controller-manager";

/// What is known of the run, up to a deletion.
pub(super) struct Progress<'p> {
    /// The run has written the object by then, or would have.
    pub is_written: bool,
    /// What it has deleted by then, or would have.
    pub is_gone: &'p dyn Fn(&ObjectId) -> bool,
}

/// Why `live` stays, if it does.
pub(super) async fn retention<'a>(
    run: &Run<'a>,
    survey: &Survey<'a>,
    deletion: &Deletion,
    live: &Value,
    progress: &Progress<'_>,
) -> Option<Retention> {
    if !live["metadata"]["deletionTimestamp"].is_null() {
        return None;
    }
    let (found, target) = (object(live), &deletion.target);
    let ownership = foreign_ownership(run, deletion, live, progress.is_written);
    let ownership = ownership.filter(|_| !run.settings.delete_foreign);
    let guard =
        || Guard::of(&found).or_else(|| Guard::of(&deletion.object)).map(Retention::Guarded);
    if let Some(why) = ownership.or_else(guard) {
        return Some(why);
    }
    let cascade = async {
        let loss = data_loss(run, survey, deletion, &found, progress.is_gone).await?;
        match loss {
            Some(loss) => Ok(Some(Retention::Data(loss))),
            None if is_container(&found) => {
                occupant(run, survey, target, &found, progress.is_gone).await
            }
            None => Ok(None),
        }
    };
    cascade.await.unwrap_or_else(|refusal: Refusal| Some(Retention::Unknown(refusal.to_string())))
}

/// Why `live` is not this plan's alone, if it is not.
pub(super) fn foreign_ownership(
    run: &Run<'_>,
    deletion: &Deletion,
    live: &Value,
    is_written: bool,
) -> Option<Retention> {
    let is_made_by_kubernetes = || {
        let mut authors = entries(live).filter(|entry| entry.has(&["spec", "accessModes"]));
        authors.next().is_some_and(|author| author.manager() == CONTROLLER_MANAGER)
    };
    let is_still_in_use = || match deletion.target.id.is("", "Namespace") {
        true => !run.settings.purge.contains(&Purge::Namespaces),
        false => owners::holds_foreign_content(run, live),
    };
    let is_own = is_written || owners::has_applied(run, live);
    match owners::other_owner(run, live) {
        Some(owner) if is_own => Some(Retention::Shared(owner)),
        Some(owner) => Some(Retention::Foreign(owner)),
        None if is_own && run.inventory.was_found(&deletion.target) && is_still_in_use() => {
            Some(Retention::Shared(Owner::Managers(owners::other_manager_names(run, live))))
        }
        None if is_own || deletion.is_own => None,
        // No plan can write a StatefulSet's claim, and naming it is all that one can do.
        None if is_volume(&deletion.target.id) && is_made_by_kubernetes() => None,
        None => Some(Retention::Foreign(Owner::Managers(owners::other_manager_names(run, live)))),
    }
}

/// The data that would be lost with `found`, unless the user has agreed to that.
async fn data_loss<'a>(
    run: &Run<'a>,
    survey: &Survey<'a>,
    Deletion { target, object: manifest, .. }: &Deletion,
    found: &Object,
    is_gone: &dyn Fn(&ObjectId) -> bool,
) -> Result<Option<Loss>, Refusal> {
    if run.settings.purge.contains(&Purge::Volumes) || is_volume(&target.id) {
        return Ok(None);
    }
    if let Some(loss) = own_data(run.catalogue, found).or_else(|| own_data(run.catalogue, manifest))
    {
        return Ok(Some(loss));
    }
    let holdings = survey::read_holdings(run, survey, target).await?;
    if let Some(loss) = holdings.cascade.loss(found, is_gone) {
        return Ok(Some(loss));
    }
    // A user who may not list claims can still delete what has no bearing on them.
    let takes_any_kind = found.is("", "Namespace") || uninstaller(found).is_some();
    let may_own_claims = is_container(found) || !is_built_in(found.group());
    let mut unread = holdings.unread.iter();
    match unread.find(|(kind, _)| {
        takes_any_kind || (may_own_claims && kind.kind == "PersistentVolumeClaim")
    }) {
        Some((_, refusal)) => Err(refusal.clone()),
        None => Ok(None),
    }
}

/// Why something in the Namespace or CRD `container` must stay, if anything must.
async fn occupant<'a>(
    run: &Run<'a>,
    survey: &Survey<'a>,
    target: &Target,
    container: &Object,
    is_gone: &dyn Fn(&ObjectId) -> bool,
) -> Result<Option<Retention>, Refusal> {
    for live in survey::list_contents(run, target, container).await? {
        let found = object(&live);
        let id = found.id();
        if is_gone(&id) {
            continue;
        }
        if !run.settings.purge.contains(&Purge::Volumes) {
            let holdings = survey::read_holdings(run, survey, target).await?;
            if let Some(loss) = holdings.cascade.loss(&found, is_gone) {
                return Ok(Some(Retention::Data(loss)));
            }
        }
        // What a controller makes has copies of its owner's marks.
        if !items(&live["metadata"]["ownerReferences"]).is_empty() {
            continue;
        }
        let owner = owners::other_owner(run, &live).filter(|_| !run.settings.delete_foreign);
        if let Some(why) =
            Guard::of(&found).map(Retention::Guarded).or(owner.map(Retention::Foreign))
        {
            return Ok(Some(Retention::Contains(id, why.into())));
        }
    }
    Ok(None)
}
