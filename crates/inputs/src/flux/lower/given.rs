//! The baseline, as steps that need nothing.

use groundup_manifest::Origin;
use groundup_model::{Fact, Need, Step, UnitId, Unmet};
use groundup_needs::Owner;

use super::Lowering;
use crate::baseline::Baseline;

impl Lowering<'_> {
    /// Lowers the baseline like anything else, and then strikes out its needs: whoever installed it
    /// has met them.
    pub(super) fn baseline(&mut self, baseline: &Baseline) {
        let inventory = self.inventory;
        let owner = |provenance: String| Owner {
            unit: None,
            provenance,
            on_failure: Unmet::Retries,
            doubt: None,
        };
        let mut steps = Vec::new();
        for (provenance, objects) in &baseline.manifests {
            let owner = owner(provenance.clone());
            steps.push(
                Step::of(None)
                    .yielding(objects.iter().flat_map(|it| inventory.write_yields(it, &owner))),
            );
            steps.extend(
                objects.iter().flat_map(|object| inventory.aftermath(object, &owner, objects)),
            );
        }
        for (id, install) in &baseline.releases {
            let owner = owner(format!("comes with {id}"));
            steps.push(
                Step::of(None)
                    .yielding(install.objects().flat_map(|it| inventory.write_yields(it, &owner))),
            );
            let created = Fact::Exists(id.clone());
            steps.extend(inventory.release_steps(
                id,
                &install.namespace,
                &install.outline,
                &created,
                &owner,
                &Origin::default(),
            ));
            self.note_chart(None, id, install);
        }
        let provided = baseline.provides.iter().map(|name| Fact::Provided(name.into()));
        let given = Step::of(None)
            .yielding(steps.into_iter().flat_map(|step| step.yields))
            .yielding(provided.chain([Fact::Exists(self.loaded.units[0].object.id())]));
        self.push(given);
        self.unseen.extend_from_slice(&baseline.unseen);
        self.blind_spots.extend_from_slice(&baseline.blind_spots);
    }

    /// Makes a need of the root a prerequisite, unless the baseline meets it. Nothing that the root
    /// itself applies could be in time.
    pub(super) fn bring(&mut self, root: UnitId, need: Need) {
        let in_baseline = self.graph.steps[0].yields.iter().any(|it| it.fact == need.fact);
        if let (Fact::Exists(id), false) = (need.fact.clone(), in_baseline) {
            let first_copy = Need { fact: Fact::Reached("a first copy of", id.clone()), ..need };
            self.push(Step::of(Some(root)).needing([first_copy]));
            self.push(Step::of(None).yielding([Fact::Exists(id)]));
        }
    }
}
