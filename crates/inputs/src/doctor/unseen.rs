//! What a diagnosis could not take into account.

use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Need, Unseen};
use groundup_needs::runs_pods;

use super::end::{End, Outlook};
use super::examiner::Examiner;
use super::{next, units};

impl Examiner<'_> {
    /// What a saved file leaves out, and what unready units apply elsewhere. A file that shows no
    /// trouble must have the units and the workloads to prove that there is none.
    pub(super) fn unseen(&self, shows_trouble: bool) -> Vec<Unseen> {
        let live = self.live;
        let unseen = |what: String, why: &str| Unseen::new(what, why, &Origin::default());
        let mut lacking: Vec<String> =
            self.unknown.borrow().iter().map(|id| self.unread_part(id)).collect();
        lacking.dedup();
        let lacks = |sort: fn(&ObjectId) -> bool| {
            !shows_trouble && !live.objects().any(|it| sort(&it.id()))
        };
        lacking.extend(lacks(units::is_unit).then(|| "units of Flux or Argo CD".into()));
        lacking.extend(lacks(runs_pods).then(|| "workloads".into()));
        let why = format!("not in {}", live.snapshot.source);
        let lacking = lacking.into_iter().filter(|_| live.snapshot.taken.is_none());
        let remote = live.objects().filter(|it| units::applies_elsewhere(it) && !live.is_ready(it));
        let remote =
            remote.map(|it| unseen(format!("the objects of {}", it.id()), "on another cluster"));
        lacking.map(|what| unseen(what, &why)).chain(remote).collect()
    }

    /// That `object` was turned back for this `reason` at a dependency or a source among `needs`
    /// that was not read, and so may be no better now.
    pub(super) fn behind_the_unread(
        &self,
        object: &Object,
        needs: &[Need],
        reason: &str,
    ) -> Option<End> {
        let is_meant = |id: &&ObjectId| match reason {
            "DependencyNotReady" => units::is_unit(id),
            _ => units::is_of_flux(id) && !units::is_unit(id),
        };
        let unknown = needs.iter().filter(|it| self.live.holds(&it.fact).is_none());
        let id = unknown
            .filter_map(|it| it.fact.object().filter(is_meant))
            .find(|id| self.live.get(id).is_none())?;
        let outlook = match self.patience(object) {
            Outlook::Moving(_) => Outlook::Moving("it has not waited for long".into()),
            standing => standing,
        };
        let end = End::of(object, &format!("waits for {id}, which was not read"), outlook);
        Some(end.then(next::describe(id)))
    }

    /// The kind of `id`, or only its namespace if others of the kind were read.
    fn unread_part(&self, id: &ObjectId) -> String {
        match !id.namespace.is_empty() && self.live.objects().any(|it| it.is(&id.group, &id.kind)) {
            true => format!("kind {} in namespace {}", id.kind, id.namespace),
            false => format!("kind {}", id.kind),
        }
    }
}
