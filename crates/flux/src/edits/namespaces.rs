//! Declaring a Namespace that nothing does.

use groundup_engine::edit::nodes::text;
use groundup_engine::edit::spelling::is_near_miss;
use groundup_engine::edit::{Candidate, Rank};
use groundup_engine::stages::short;
use groundup_manifest::{Object, Origin, secret, to_yaml};
use groundup_model::NeedKind;

use super::Scene;
use super::guard::{APPLY_POLICY, guard};
use crate::kinds::HELM;
use crate::load::LoadedUnit;

impl Scene<'_> {
    /// In the waiter's Kustomization or in one above it.
    pub(super) fn namespaces(&self) -> Vec<Candidate> {
        let Some(name) = self
            .finding
            .wanted_object()
            .filter(|id| id.is("", "Namespace") && self.finding.need == NeedKind::Namespace)
            .map(|id| id.name.as_str())
        else {
            return Vec::new();
        };
        let mut namespace = Object::new("v1", "Namespace", "", name, &Origin::default());
        // Flux takes over the one that was made by hand, and must never delete it, or its labels.
        guard(&mut namespace);
        namespace.set(&["metadata", "annotations", APPLY_POLICY], text("merge"));
        let lineage =
            std::iter::successors(self.waiters().next(), |it| Some(&self.loaded.units[it.parent?]));
        let file = match secret::is_in(name) {
            true => "namespace.yaml".to_owned(),
            false => format!("namespace-{name}.yaml"),
        };
        let declare = |unit: &LoadedUnit| {
            let summary = format!("declare Namespace {name} in {}", short(&unit.object));
            self.candidate(summary, |draft| {
                draft.add_file(&self.folder(&unit.object)?, &file, &to_yaml(&namespace))
            })
        };
        let mut candidates: Vec<_> =
            lineage.filter(|it| it.object.group() != HELM).filter_map(declare).collect();
        // The outermost comes before every unit that may need it.
        candidates.last_mut().into_iter().for_each(|it| it.rank = Rank::Correction);
        let declared = self.loaded.of_kind("", "Namespace").map(Object::name);
        let mut known =
            declared.chain(["default", "kube-system", self.loaded.units[0].object.namespace()]);
        let Some(meant) = known.find(|it| *it != name && is_near_miss(name, it)) else {
            return candidates;
        };
        let danger = format!("`{name}` may be a slip for Namespace {meant}");
        let outermost = candidates.pop().map(|it| it.endangering(&danger));
        let others = candidates.into_iter().map(|it| it.ranked(Rank::Guess).endangering(&danger));
        others.chain(outermost).collect()
    }
}
