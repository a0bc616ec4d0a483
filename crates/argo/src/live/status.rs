//! The `status` of a live Application.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::Api;

use crate::spec::ApplicationSpec;

pub(super) struct Status<'a> {
    sync: &'a Node,
    health: &'a str,
    operation: &'a Node,
    conditions: &'a [Node],
    resources: &'a [Node],
    history: &'a [Node],
}

/// An entry of `status.resources`, or of the result of a sync.
pub(super) struct Resource<'a> {
    pub id: ObjectId,
    entry: &'a Node,
}

impl<'a> Status<'a> {
    pub(super) fn parse(application: &'a Object) -> Self {
        let status = &application["status"];
        Self {
            sync: &status["sync"],
            health: status.at("health.status").text(),
            operation: &status["operationState"],
            conditions: status["conditions"].items(),
            resources: status["resources"].items(),
            history: status["history"].items(),
        }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.is_synced() && self.health == "Healthy" && !self.is_syncing() && self.error().is_none()
    }

    /// Whether it waits for a person to sync or resume it, and has no error.
    pub(super) fn is_idle(&self, spec: &ApplicationSpec) -> bool {
        let awaits_a_sync =
            self.sync["status"].text() == "OutOfSync" && !spec.sync_policy.automated;
        (awaits_a_sync || self.health == "Suspended")
            && !self.is_syncing()
            && !self.has_failed()
            && self.error().is_none()
    }

    pub(super) fn is_synced(&self) -> bool {
        self.sync["status"].text() == "Synced"
    }

    pub(super) fn is_degraded(&self) -> bool {
        self.health == "Degraded"
    }

    pub(super) fn is_syncing(&self) -> bool {
        matches!(self.operation["phase"].text(), "Running" | "Terminating")
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.operation["phase"].text(), "Failed" | "Error") && !self.is_synced()
    }

    pub(super) fn was_deployed(&self) -> bool {
        self.history.iter().any(|sync| !sync["deployedAt"].is_null())
    }

    pub(super) fn retries(&self) -> i64 {
        self.operation["retryCount"].as_int().unwrap_or(0)
    }

    pub(super) fn has_tried_this_revision(&self) -> bool {
        let wanted = self.sync;
        let tried = self.operation.get("syncResult").unwrap_or(self.operation.at("operation.sync"));
        ["revision", "revisions"].iter().all(|key| {
            let texts =
                |sync: &Node| sync[key].leaves().map(Node::text).collect::<Vec<_>>().join(" ");
            texts(wanted) == texts(tried) || wanted[key].is_null() || tried[key].is_null()
        })
    }

    /// The message of an error that keeps any sync from starting.
    pub(super) fn error(&self) -> Option<&'a str> {
        let condition = self.conditions.iter().find(|condition| {
            condition["type"].text().ends_with("Error") && condition["type"].text() != "SyncError"
        });
        Some(condition?["message"].text())
    }

    /// The message of the last operation, and those of the resources that it failed on.
    pub(super) fn operation_message(&self) -> String {
        let mut all = self.operation["message"].text().to_owned();
        for Resource { entry, .. } in self.sync_results() {
            let message = entry["message"].text();
            if entry["status"].text() == "SyncFailed" && !all.contains(message) {
                all = format!("{all}; {message}");
            }
        }
        all
    }

    /// What the Application manages.
    pub(super) fn resources(&self) -> impl Iterator<Item = Resource<'a>> + use<'a> {
        self.resources.iter().map(Resource::parse)
    }

    /// What the last operation applied, hooks included.
    pub(super) fn sync_results(&self) -> impl Iterator<Item = Resource<'a>> + use<'a> {
        self.operation.at("syncResult.resources").items().iter().map(Resource::parse)
    }
}

impl<'a> Resource<'a> {
    fn parse(entry: &'a Node) -> Self {
        let [group, kind, namespace, name] =
            ["group", "kind", "namespace", "name"].map(|key| entry[key].text());
        Self { id: ObjectId::new(group, kind, namespace, name), entry }
    }

    pub(super) fn api(&self) -> Api {
        let [group, version, kind] =
            ["group", "version", "kind"].map(|key| self.entry[key].text().into());
        Api { group, version, kind }
    }

    pub(super) fn is_unfinished_hook(&self) -> bool {
        !self.entry["hookType"].is_null() && self.entry["hookPhase"].text() != "Succeeded"
    }

    /// Since Argo CD 3.0 an entry may lack its health.
    pub(super) fn is_unhealthy(&self) -> bool {
        matches!(self.entry.at("health.status").text(), "Progressing" | "Degraded" | "Suspended")
    }

    /// Its health, with Argo CD's message if there is one.
    pub(super) fn health(&self) -> String {
        let parts = ["status", "message"].map(|key| self.entry["health"][key].non_empty());
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    }
}
