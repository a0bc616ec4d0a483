//! Taking over the fields that were written in another name: by `kubectl apply`, by groundup 0.1, or
//! by this plan under an earlier name. Only then does a field go when the manifest drops it.

use serde_json::{Value, json};

use super::owners::{Entry, all_entries, engine, entries};
use super::{Run, field_set, secret};
use crate::api::{Refusal, Write};

const CLIENT_SIDE_APPLY: &str = "kubectl-client-side-apply";
const LAST_APPLIED: [&str; 3] =
    ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];

/// The `managedFields` that an object must have before it is applied.
pub(super) struct Handover {
    entries: Vec<Value>,
    /// The managers whose fields become the plan's.
    pub adopted: Vec<String>,
    pub is_from_kubectl: bool,
}

/// Whether `entry` of `live` is that of `kubectl apply`. What an engine manages is not adopted.
pub(super) fn is_client_side_apply(entry: Entry, live: &Value) -> bool {
    entry.is_main()
        && !entry.is_apply()
        && (entry.manager() == CLIENT_SIDE_APPLY || entry.has(&LAST_APPLIED))
        && engine(live).is_none()
}

impl Run<'_> {
    /// What must change in the field managers of `live` before `manager` applies `body`, if anything.
    pub(super) fn handover(&self, live: &Value, body: &Value, manager: &str) -> Option<Handover> {
        let (mut merged, mut adopted, mut is_from_kubectl) = (Vec::new(), Vec::new(), false);
        for entry in all_entries(live) {
            let mut next = entry.0.clone();
            let by_kubectl = is_client_side_apply(entry, live);
            if by_kubectl || (self.is_ours(entry) && entry.is_main() && entry.manager() != manager)
            {
                adopted.push(entry.manager().to_owned());
                next["manager"] = manager.into();
            }
            // A restart stays an update: as part of the apply it would be undone, with a rollout.
            if by_kubectl {
                next["operation"] = "Apply".into();
                is_from_kubectl = true;
            }
            match merged.iter_mut().find(|known| is_same_entry(known, &next)) {
                Some(known) => field_set::unite(&mut known["fieldsV1"], &next["fieldsV1"]),
                None => merged.push(next),
            }
        }
        let is_settled = !secret::settle_string_data(&mut merged, live, body, manager);
        (!is_settled || !adopted.is_empty()).then_some(Handover {
            entries: merged,
            adopted,
            is_from_kubectl,
        })
    }

    /// Replaces the `managedFields` of `live`, unless it has changed since it was read.
    pub(super) async fn set_managers(
        &self,
        path: &str,
        live: &Value,
        entries: &[Value],
    ) -> Result<Value, Refusal> {
        // The server takes an empty list for no change, and one empty entry for a reset.
        let entries = if entries.is_empty() { json!([{}]) } else { json!(entries) };
        let patch = json!([
            {"op": "replace", "path": "/metadata/managedFields", "value": entries},
            {"op": "replace", "path": "/metadata/resourceVersion", "value": live["metadata"]["resourceVersion"]},
        ]);
        self.lease.held().await;
        let path = format!("{path}?fieldManager={}", self.manager());
        Ok(self.api.write(&path, Write::JsonPatch(&patch)).await?.object)
    }

    /// Carries out `handover`, and returns the object as it then is.
    pub(super) async fn hand_over(
        &self,
        path: &str,
        live: &Value,
        handover: &Handover,
    ) -> Result<Value, Refusal> {
        self.set_managers(path, live, &handover.entries).await
    }

    /// What `live` would be after `handover` and an apply of `body`, with the server's defaults and
    /// its judgement.
    pub(super) async fn predict(
        &self,
        path: &str,
        (live, body): (&Value, &Value),
        handover: &Handover,
        manager: &str,
    ) -> Result<Value, Refusal> {
        let (mut ours, mut theirs) = (json!({}), json!({}));
        for entry in handover.entries.iter().map(Entry) {
            let is_ours = entry.manager() == manager && entry.is_apply();
            field_set::unite(if is_ours { &mut ours } else { &mut theirs }, entry.fields());
        }
        // No set lists the identity of the object, or the keys that a Secret got from `stringData`.
        field_set::unite(&mut theirs, &json!({"f:metadata": {"f:name": {}}}));
        if secret::is_secret(live) {
            field_set::unite(&mut theirs, &json!({"f:data": {".": {}}}));
        }
        let mut predicted = field_set::applied(live, body, &ours, &theirs);
        if let Some(status) = live.get("status").filter(|_| body["status"].is_null()) {
            predicted["status"] = status.clone();
        }
        let patch = json!([{"op": "replace", "path": "", "value": predicted}]);
        let path = format!("{path}?fieldManager={manager}&dryRun=All");
        Ok(self.api.write(&path, Write::JsonPatch(&patch)).await?.object)
    }

    /// The `managedFields` of `live` without this plan.
    pub(super) fn without_us(&self, live: &Value) -> Option<Vec<Value>> {
        let others = all_entries(live).filter(|entry| !self.is_ours(*entry));
        entries(live)
            .any(|entry| self.is_ours(entry))
            .then(|| others.map(|entry| entry.0.clone()).collect())
    }
}

/// The server keeps one entry for a manager's applies, and one for its updates at each version.
fn is_same_entry(a: &Value, b: &Value) -> bool {
    ["manager", "operation", "subresource"].iter().all(|key| a[key] == b[key])
        && (Entry(a).is_apply() || a["apiVersion"] == b["apiVersion"])
}
