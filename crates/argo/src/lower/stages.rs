//! The stages that a sync passes before its first wave, by which their steps are found.

use groundup_model::{Fact, Graph, Need, Progress, UnitId};

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// Its manifests are generated: it has its project and its sources.
    Generated,
    /// Its turn has come, by hand or in a rollout, and the dry run has passed.
    Started,
}

impl Stage {
    /// That `unit` has reached this stage.
    pub(super) fn reached(self, graph: &Graph, unit: UnitId) -> Fact {
        let progress = match self {
            Self::Generated => Progress::BEGUN,
            Self::Started => Progress::CREATED,
        };
        Fact::Stage(graph.unit(unit).id.clone(), progress)
    }

    /// What `unit` needs in order to reach this stage.
    pub(crate) fn needs(self, graph: &Graph, unit: UnitId) -> &[Need] {
        let reached = self.reached(graph, unit);
        let mut own = graph.steps.iter().filter(|step| step.unit == Some(unit));
        let step = own.find(|step| step.yields.iter().any(|yielded| yielded.fact == reached));
        step.map_or(&[], |step| &step.needs)
    }
}
