//! The health checks that move together with a batch.

use groundup_engine::edit::{Candidate, Rank};
use groundup_manifest::{Node, Object};
use groundup_model::Risk;
use groundup_needs::runs_pods;

use super::batch::{Batch, BatchOwner};
use crate::kinds::is_unit;
use crate::spec::{HealthCheck, UnitSpec};

impl Batch<'_> {
    /// Marks `moved` as risky if it takes the health check of a workload or a unit to a later
    /// Kustomization, since the old one then stops waiting for it.
    pub(super) fn flag_dropped_wait(&self, moved: Candidate) -> Candidate {
        let awaited = self.owners.iter().find_map(|owner| {
            let checks = owner.unit.spec.health_checks.iter();
            let mut checked = checks.filter_map(|check| owner.checked_by(check)).map(Object::id);
            let id = checked.find(|id| runs_pods(id) || is_unit(id))?;
            Some(Risk::NoWaitFor(owner.unit.object.id(), id))
        });
        awaited
            .into_iter()
            .fold(moved, |candidate, risk| candidate.ranked(Rank::LastResort).endangering(risk))
    }
}

impl BatchOwner<'_> {
    /// The health checks of the objects that leave, as the text `template` has them, each with its
    /// position. `None` if that text lacks one.
    pub(super) fn health_checks(&self, template: &Object) -> Option<Vec<(usize, Node)>> {
        let (built, own) = (&self.unit.spec.health_checks, UnitSpec::parse(template).health_checks);
        let written = |at: usize| {
            let check = own.get(at).filter(|check| check.kind == built[at].kind)?;
            (check.name == built[at].name || check.name.text().contains("${"))
                .then(|| (at, check.entry.clone()))
        };
        (0..built.len()).filter(|&at| self.checked_by(&built[at]).is_some()).map(written).collect()
    }

    fn checked_by(&self, check: &HealthCheck) -> Option<&Object> {
        self.objects.iter().map(|(_, object)| *object).find(|object| {
            (check.kind.text(), check.name.text()) == (object.kind(), object.name())
                && check.namespace.non_empty().is_none_or(|own| own == object.namespace())
        })
    }
}
