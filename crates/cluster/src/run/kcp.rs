//! The two kinds of kcp that are not written like any other.

use groundup_manifest::ObjectId;
use serde_json::{Value, json};

use super::context::Run;
use super::owners::{self, entries};
use crate::api::{Refusal, Write, items};

const OWNER: &str = "experimental.tenancy.kcp.io/owner";

/// Such an object is created once, and never patched.
pub(super) fn is_a_schema(id: &ObjectId) -> bool {
    id.is("apis.kcp.io", "APIResourceSchema")
}

/// Fails unless each field of the wanted `spec` equals the live one.
pub(super) fn same_schema(wanted: &Value, live: &Value) -> Result<(), Refusal> {
    fn agrees(wanted: &Value, live: &Value) -> bool {
        match (wanted, live) {
            (Value::Object(fields), _) => {
                fields.iter().all(|(key, field)| agrees(field, &live[key]))
            }
            (Value::Array(list), _) => {
                list.len() == items(live).len()
                    && list.iter().zip(items(live)).all(|(a, b)| agrees(a, b))
            }
            // The server leaves out what is empty or false.
            (_, Value::Null) => [json!(null), json!(false), json!("")].contains(wanted),
            _ => wanted == live,
        }
    }
    let differs = || {
        Refusal::Hopeless(
            "a schema cannot be changed; give the new one a name with another prefix".into(),
        )
    };
    agrees(&wanted["spec"], &live["spec"]).then_some(()).ok_or_else(differs)
}

/// `body` with its owner, if it is a Workspace. kcp names none for a member of `system:masters`.
pub(super) async fn with_owner(
    run: &Run<'_>,
    id: &ObjectId,
    body: &Value,
    live: Option<&Value>,
) -> Result<Option<Value>, Refusal> {
    let owner_of = |object: &Value| {
        Some(object["metadata"]["annotations"][OWNER].clone()).filter(|owner| !owner.is_null())
    };
    if !id.is("tenancy.kcp.io", "Workspace") || owner_of(body).is_some() {
        return Ok(None);
    }
    let owner = match live {
        // While it is still ours, an apply that left it out would remove it.
        Some(live) => owner_of(live).filter(|_| {
            let path = ["metadata", "annotations", OWNER];
            entries(live).any(|entry| owners::is_ours(run, entry) && entry.has(&path))
        }),
        None => {
            let review =
                json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
            let path = "/clusters/root/apis/authentication.k8s.io/v1/selfsubjectreviews";
            let user =
                &run.api.write(path, Write::Create(&review)).await?.object["status"]["userInfo"];
            Some(json!({"username": user["username"], "groups": user["groups"]}).to_string().into())
        }
    };
    Ok(owner.map(|owner| {
        let mut body = body.clone();
        body["metadata"]["annotations"][OWNER] = owner;
        body
    }))
}
