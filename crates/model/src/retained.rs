//! The graph behind an outcome, for the questions that only some commands ask.

use std::fmt;
use std::sync::Arc;

use groundup_manifest::ObjectId;

use crate::{Absent, BootOrder, Explanation, Graph, Link, Outcome, UnitState, solver};

/// A graph may hold the values of Secrets, so nothing leaves here unmasked.
#[derive(Clone, Default)]
pub struct Retained {
    pub(crate) graph: Arc<Graph>,
    mask: Option<Arc<Mask>>,
}

type Mask = dyn Fn(&str) -> String + Send + Sync;

impl Retained {
    /// Has every name and sentence pass through `mask`.
    pub fn mask_with(&mut self, mask: impl Fn(&str) -> String + Send + Sync + 'static) {
        self.mask = Some(Arc::new(mask));
    }

    pub(crate) fn id(&self, id: &ObjectId) -> ObjectId {
        let [namespace, name] = [&id.namespace, &id.name].map(|it| self.text(it).into());
        ObjectId { namespace, name, ..id.clone() }
    }

    pub(crate) fn link(&self, link: &Link) -> Link {
        let doubt = link.doubt.as_deref().map(|it| self.text(it));
        Link { text: self.text(&link.text), origin: link.origin.clone(), doubt }
    }

    fn text(&self, text: &str) -> String {
        self.mask.as_ref().map_or_else(|| text.into(), |mask| mask(text))
    }
}

impl fmt::Debug for Retained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retained").finish_non_exhaustive()
    }
}

impl Outcome {
    /// Keeps the graph that this was solved from.
    pub fn retaining(mut self, graph: Graph) -> Self {
        self.retained.graph = Arc::new(graph);
        self
    }

    /// The graph that this was solved from. Whoever shows a part of it must mask that.
    pub fn unmasked_graph(&self) -> Arc<Graph> {
        Arc::clone(&self.retained.graph)
    }

    /// The units in the order in which they come up.
    pub fn boot_order(&self) -> BootOrder {
        solver::boot_order(self)
    }

    /// The units that do not come up if nobody brings the prerequisites, other than Secrets and ConfigMaps.
    pub fn stuck_without_prerequisites(&self) -> Vec<ObjectId> {
        let mut graph = Graph::clone(&self.retained.graph);
        let needs = graph.steps.iter_mut().flat_map(|step| &mut step.needs);
        needs
            .filter(|it| it.absent == Absent::Prerequisite)
            .for_each(|it| it.absent = Absent::Error);
        let blocked = solver::solve(&graph)
            .units
            .into_iter()
            .filter(|(_, state)| *state == UnitState::Blocked);
        blocked.map(|(unit, _)| self.retained.id(&unit.id)).collect()
    }

    /// Every object that is supplied or needed, sorted.
    pub fn objects(&self) -> Vec<ObjectId> {
        let facts = self.retained.graph.steps.iter().flat_map(|step| {
            let needed = step.needs.iter().map(|it| &it.fact);
            needed.chain(step.yields.iter().map(|it| &it.fact))
        });
        let ids = facts.filter_map(|fact| fact.anywhere().object());
        let mut ids: Vec<ObjectId> = ids.map(|id| self.retained.id(id)).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// What a unit or object waits for, and what waits for it.
    pub fn explain(&self, id: &ObjectId) -> Explanation {
        solver::explain(self, id)
    }
}
