//! The health checks that go along with a load.

use groundup_engine::edit::{Candidate, Rank};
use groundup_engine::stages::short;
use groundup_manifest::{Node, Object};
use groundup_needs::runs_pods;

use super::load::{Holder, Load};
use crate::kinds::is_unit;

impl Load<'_> {
    /// `moved`, which takes the load to a later unit. To take along the check of something that runs
    /// is to drop a wait.
    pub(super) fn postponed(&self, moved: Candidate) -> Candidate {
        let awaited = self.holders.iter().find_map(|holder| {
            let checks = holder.unit.object.at("spec.healthChecks").items().iter();
            let mut checked = checks.filter_map(|it| holder.checked_by(it)).map(Object::id);
            let id = checked.find(|it| runs_pods(it) || is_unit(it))?;
            Some(format!("{} is then Ready before {id} is", short(&holder.unit.object)))
        });
        awaited
            .into_iter()
            .fold(moved, |it, danger| it.ranked(Rank::LastResort).endangering(danger))
    }
}

impl Holder<'_> {
    /// The health checks of the objects that leave, as the text `model` has them, each with its
    /// position. `None` if that text lacks one.
    pub(super) fn health_checks(&self, model: &Object) -> Option<Vec<(usize, Node)>> {
        let [built, own] = [&self.unit.object, model].map(|it| it.at("spec.healthChecks").items());
        let written = |at: usize| {
            let check = own.get(at).filter(|it| it["kind"] == built[at]["kind"])?;
            (check["name"] == built[at]["name"] || check["name"].text().contains("${"))
                .then(|| (at, check.clone()))
        };
        (0..built.len()).filter(|&at| self.checked_by(&built[at]).is_some()).map(written).collect()
    }

    fn checked_by(&self, check: &Node) -> Option<&Object> {
        self.objects.iter().map(|(_, it)| *it).find(|it| {
            (check["kind"].text(), check["name"].text()) == (it.kind(), it.name())
                && check["namespace"].non_empty().is_none_or(|own| own == it.namespace())
        })
    }
}
