//! What a health check of one object waits for.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Absent, Fact, Need};

use crate::{Inventory, network, provided, workload};

/// The rules by which an engine judges health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    /// kstatus: custom resources count if they report a `Ready` condition.
    Kstatus,
    /// An expression that the user wrote for the kind, and that reads what its operator reports.
    Expression,
    /// Helm 3: custom resources pass, but a LoadBalancer Service needs its address.
    Helm3,
}

impl Inventory<'_> {
    /// What `text` at `origin` waits for when it checks `id`, beyond its existence.
    pub fn health_need(
        &self,
        id: &ObjectId,
        judge: Judge,
        text: impl FnOnce() -> String,
        origin: &Origin,
    ) -> Option<Need> {
        let ready = || {
            Need::declared(Fact::Ready(id.clone()), text(), origin).if_absent(Absent::Prerequisite)
        };
        let object = self.get(id);
        if workload::runs_pods(id) || id.is("", "PersistentVolumeClaim") {
            let on_delete =
                object.is_some_and(|it| it.at("spec.updateStrategy.type").text() == "OnDelete");
            let passes_at_once = on_delete && (id.kind == "StatefulSet" || judge == Judge::Helm3);
            return (!passes_at_once).then(ready);
        }
        if judge == Judge::Helm3 || (judge == Judge::Expression && id.is("", "Service")) {
            return object.is_some_and(network::wants_an_address).then(ready);
        }
        let reaction = self.reaction_to(id)?;
        match (judge, reaction.operator) {
            (Judge::Expression, _) => Some(ready()),
            _ if !reaction.reports_ready => None,
            // With no controller to write a status, kstatus finds nothing wrong.
            (_, Some(operator)) => Some(ready().once(provided(&operator))),
            (_, None) => Some(ready()),
        }
    }

    /// Whether the operator of `id` is known to report a `Ready` condition.
    pub fn reports_ready(&self, id: &ObjectId) -> bool {
        self.reaction_to(id).is_some_and(|reaction| reaction.reports_ready)
    }

    /// That `id` is ready, or that it exists if nothing is known of its readiness.
    pub(crate) fn readiness(&self, id: ObjectId) -> Fact {
        if workload::runs_pods(&id) || self.reaction_to(&id).is_some() {
            Fact::Ready(id)
        } else {
            Fact::Exists(id)
        }
    }
}
