//! Sending one request, and reading its answer.

use std::cell::RefCell;
use std::time::Duration;

use groundup_plan::Target;
use http::Method;
use http::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER};
use kube::Client;
use kube::core::Status;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

use super::encode;
use super::refusal::Refusal;
use super::resource::{Resource, WORKSPACES};
use crate::connect::Connection;

/// The field manager of groundup's own state and of rehearsals, and of all that groundup 0.1 wrote.
pub const MANAGER: &str = "groundup";

/// A client for one API server. It is used from one thread.
pub struct Api {
    pub(super) client: Client,
    /// The prefix for paths that name no kcp workspace: the workspace of the kubeconfig.
    home: String,
    /// One for each request that may be under way. Watches take none.
    permits: Semaphore,
    /// How long one request may take.
    limit: Duration,
    pub(super) resources: RefCell<FxHashMap<Target, Resource>>,
    pub(super) discovering: Mutex<()>,
}

/// The verb and the body of a request that writes.
#[derive(Clone, Copy)]
pub enum Write<'a> {
    /// A POST.
    Create(&'a Value),
    /// A PUT.
    Replace(&'a Value),
    /// A server-side apply.
    Apply(&'a Value),
    /// A JSON merge patch.
    Merge(&'a Value),
    /// A JSON patch.
    JsonPatch(&'a Value),
    /// A DELETE, with its options.
    Delete(&'a Value),
}

/// A successful answer.
pub struct Answer {
    /// The request created the object.
    pub created: bool,
    /// The body of the answer.
    pub object: Value,
}

impl Api {
    /// Allows `concurrency` requests at once, each for up to `limit`. Nothing is sent yet.
    pub fn new(
        connection: &Connection,
        concurrency: usize,
        limit: Duration,
    ) -> Result<Self, Refusal> {
        let (mut config, server) = (connection.config.clone(), connection.server());
        let (root, home) = server.split_at(server.find(WORKSPACES).unwrap_or(server.len()));
        config.cluster_url = root.parse().unwrap_or(config.cluster_url);
        Ok(Self::over(Client::try_from(config)?, home.into(), concurrency, limit))
    }

    /// A second client for the same server, whose requests do not queue behind this one's.
    pub(crate) fn aside(&self, workspace: Option<&str>, limit: Duration) -> Self {
        let home = workspace
            .map_or_else(|| self.home.clone(), |workspace| format!("{WORKSPACES}{workspace}"));
        Self::over(self.client.clone(), home, 2, limit)
    }

    fn over(client: Client, home: String, concurrency: usize, limit: Duration) -> Self {
        let (resources, discovering) = Default::default();
        Self { client, home, permits: Semaphore::new(concurrency), limit, resources, discovering }
    }

    /// The JSON at `path`.
    pub async fn read(&self, path: &str) -> Result<Value, Refusal> {
        Ok(self.send(Method::GET, path, "application/json", Vec::new()).await?.object)
    }

    /// Reads `path` as the media type `accept`.
    pub(crate) async fn read_as(&self, path: &str, accept: &str) -> Result<Value, Refusal> {
        let request = http::Request::get(self.located(path)).header(ACCEPT, accept);
        let request = request.body(Vec::new()).map_err(kube::Error::HttpError)?;
        let _permit = self.permits.acquire().await;
        let answer = tokio::time::timeout(self.limit, self.client.request(request)).await;
        Ok(answer.map_err(|_| self.late())??)
    }

    /// Succeeds if `path` is answered, with whatever.
    pub async fn reach(&self, path: &str) -> Result<(), Refusal> {
        let request = http::Request::get(path).body(Vec::new()).map_err(kube::Error::HttpError)?;
        let answer = tokio::time::timeout(self.limit, self.client.request_text(request)).await;
        Ok(answer.map_err(|_| self.late())?.map(drop)?)
    }

    pub(super) fn located(&self, path: &str) -> String {
        if path.starts_with(WORKSPACES) { path.into() } else { format!("{}{path}", self.home) }
    }

    fn late(&self) -> Refusal {
        Refusal::Unreachable(format!("no answer in {:?}", self.limit))
    }

    /// Sends `write` to `path`.
    pub async fn write(&self, path: &str, write: Write<'_>) -> Result<Answer, Refusal> {
        let (method, media, body) = match write {
            Write::Create(body) => (Method::POST, "application/json", body),
            Write::Replace(body) => (Method::PUT, "application/json", body),
            Write::Apply(body) => (Method::PATCH, "application/apply-patch+yaml", body),
            Write::Merge(body) => (Method::PATCH, "application/merge-patch+json", body),
            Write::JsonPatch(body) => (Method::PATCH, "application/json-patch+json", body),
            Write::Delete(body) => (Method::DELETE, "application/json", body),
        };
        self.send(method, path, media, encode::encode(body)).await
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        media: &str,
        body: Vec<u8>,
    ) -> Result<Answer, Refusal> {
        let request = http::Request::builder()
            .method(method)
            .uri(self.located(path))
            .header(CONTENT_TYPE, media);
        let request = request.body(body.into()).map_err(kube::Error::HttpError)?;
        let _permit = self.permits.acquire().await;
        let exchange = async {
            let (head, body) = self.client.send(request).await?.into_parts();
            Ok::<_, Refusal>((head, body.collect_bytes().await?))
        };
        let (head, body) =
            tokio::time::timeout(self.limit, exchange).await.map_err(|_| self.late())??;
        if head.status.is_success() {
            let unreadable = |_| Refusal::Unreachable("its answer is not JSON".into());
            let object = serde_json::from_slice(&body).map_err(unreadable)?;
            return Ok(Answer { created: head.status == http::StatusCode::CREATED, object });
        }
        // A proxy in between answers in plain text.
        let status =
            serde_json::from_slice(&body).ok().filter(|status: &Status| !status.message.is_empty());
        let status = status.unwrap_or_else(|| Status::failure(&head.status.to_string(), ""));
        let seconds =
            head.headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let status = Box::new(status.with_code(head.status.as_u16()));
        Err(Refusal::Status { status, retry_after: seconds.map(Duration::from_secs) })
    }
}
