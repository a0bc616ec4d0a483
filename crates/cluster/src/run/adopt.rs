//! Taking over the fields that were written in another name: by `kubectl apply`, by groundup 0.1, or
//! by this plan under an earlier name. Only then does a field go when the manifest drops it.

use serde_json::{Value, json};

use super::context::Run;
use super::owners::{self, Entry, all_entries, entries, is_client_side_apply};
use super::{field_set, secret};
use crate::api::{Refusal, Write};

/// The `managedFields` that an object must have before it is applied.
pub(super) struct Handover {
    pub entries: Vec<Value>,
    /// The managers whose fields become the plan's.
    pub adopted: Vec<String>,
    pub is_from_kubectl: bool,
}

/// What must change in the field managers of `live` before `manager` applies `body`, if anything.
pub(super) fn plan_handover(
    run: &Run<'_>,
    live: &Value,
    body: &Value,
    manager: &str,
) -> Option<Handover> {
    let (mut merged, mut adopted, mut is_from_kubectl) = (Vec::new(), Vec::new(), false);
    for entry in all_entries(live) {
        let mut next = entry.0.clone();
        let by_kubectl = is_client_side_apply(entry, live);
        if by_kubectl
            || (owners::is_ours(run, entry) && entry.is_main() && entry.manager() != manager)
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
    run: &Run<'_>,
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
    run.lease.held().await;
    let path = format!("{path}?fieldManager={}", owners::field_manager(run));
    Ok(run.api.write(&path, Write::JsonPatch(&patch)).await?.object)
}

/// What `live` would be after `handover` and an apply of `body`, with the server's defaults and
/// its judgement.
pub(super) async fn predict(
    run: &Run<'_>,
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
    Ok(run.api.write(&path, Write::JsonPatch(&patch)).await?.object)
}

/// The `managedFields` of `live` without this plan.
pub(super) fn other_managers(run: &Run<'_>, live: &Value) -> Option<Vec<Value>> {
    let others = all_entries(live).filter(|entry| !owners::is_ours(run, *entry));
    entries(live)
        .any(|entry| owners::is_ours(run, entry))
        .then(|| others.map(|entry| entry.0.clone()).collect())
}

/// The server keeps one entry for a manager's applies, and one for its updates at each version.
fn is_same_entry(a: &Value, b: &Value) -> bool {
    ["manager", "operation", "subresource"].iter().all(|key| a[key] == b[key])
        && (Entry(a).is_apply() || a["apiVersion"] == b["apiVersion"])
}
