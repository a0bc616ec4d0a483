//! The requests that stand-ins make.

use futures::future::join_all;
use groundup_cluster::api::{Api, Write};
use serde_json::Value;

use super::view::{name, namespace};

/// A request that a stand-in wants sent. It may be sent twice, and so must be idempotent.
pub(crate) struct Request {
    pub path: String,
    pub verb: for<'a> fn(&'a Value) -> Write<'a>,
    pub body: Value,
}

/// The path of a namespaced object of the core group.
pub(super) fn path(plural: &str, object: &Value) -> String {
    format!("/api/v1/namespaces/{}/{plural}/{}", namespace(object), name(object))
}

/// Sends all of `requests` at once. One that fails is made again on the next turn.
pub(crate) async fn send_all(api: &Api, requests: &[Request]) {
    join_all(
        requests.iter().map(|request| api.write(&request.path, (request.verb)(&request.body))),
    )
    .await;
}
