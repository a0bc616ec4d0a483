//! Single requests to an API server, for objects of any kind. Nothing here tries twice.

mod discovery;
mod encode;
mod refusal;
mod watch;

use std::cell::RefCell;
use std::time::Duration;

use groundup_plan::Target;
use http::Method;
use http::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER};
use kube::Client;
use kube::core::Status;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

pub(crate) use self::discovery::Resource;
pub(crate) use self::refusal::{Conflict, Patience, Refusal};
pub(crate) use self::watch::Change;
use crate::Connection;

/// The field manager of groundup's own state and of rehearsals, and of all that groundup 0.1 wrote.
pub(crate) const MANAGER: &str = "groundup";

/// What the path of each kcp workspace starts with.
const WORKSPACES: &str = "/clusters/";

pub(crate) struct Api {
    client: Client,
    /// What stands before a path that names no kcp workspace: the one that the kubeconfig names.
    home: String,
    /// One for each request that may be under way. Watches take none.
    permits: Semaphore,
    /// How long one request may take.
    limit: Duration,
    resources: RefCell<FxHashMap<Target, Resource>>,
    discovering: Mutex<()>,
}

/// What a request carries.
#[derive(Clone, Copy)]
pub(crate) enum Write<'a> {
    Create(&'a Value),
    Replace(&'a Value),
    Apply(&'a Value),
    Merge(&'a Value),
    JsonPatch(&'a Value),
    Delete(&'a Value),
}

/// A successful answer.
pub(crate) struct Answer {
    pub created: bool,
    pub object: Value,
}

impl Api {
    pub(crate) fn new(
        connection: &Connection,
        concurrency: usize,
        limit: Duration,
    ) -> Result<Self, Refusal> {
        let (mut config, server) = (connection.config.clone(), connection.server());
        let (root, home) = server.split_at(server.find(WORKSPACES).unwrap_or(server.len()));
        config.cluster_url = root.parse().unwrap_or(config.cluster_url);
        Ok(Self::over(Client::try_from(config)?, home.into(), concurrency, limit))
    }

    /// A second way to the same server, whose requests do not queue behind this one's.
    pub(crate) fn aside(&self, workspace: Option<&str>, limit: Duration) -> Self {
        let home = workspace.map_or_else(|| self.home.clone(), |it| format!("{WORKSPACES}{it}"));
        Self::over(self.client.clone(), home, 2, limit)
    }

    fn over(client: Client, home: String, concurrency: usize, limit: Duration) -> Self {
        let (resources, discovering) = Default::default();
        Self { client, home, permits: Semaphore::new(concurrency), limit, resources, discovering }
    }

    /// The object, if it and its kind exist.
    pub(crate) async fn get(&self, target: &Target) -> Result<Option<Value>, Refusal> {
        let found = async { self.read(&self.resource(target).await?.path(&target.id)).await };
        unless_absent(found.await)
    }

    /// The objects of the kind and namespace of `like`, narrowed by a label or field selector.
    pub(crate) async fn list(
        &self,
        like: &Target,
        selector: (&str, &str),
    ) -> Result<Vec<Value>, Refusal> {
        let path = self.resource(like).await?.collection(&like.id.namespace);
        let value = utf8_percent_encode(selector.1, NON_ALPHANUMERIC);
        let list = self.read(&format!("{path}?{}={value}", selector.0)).await?;
        Ok(items(&list["items"]).to_vec())
    }

    pub(crate) async fn read(&self, path: &str) -> Result<Value, Refusal> {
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
    pub(crate) async fn reach(&self, path: &str) -> Result<(), Refusal> {
        let request = http::Request::get(path).body(Vec::new()).map_err(kube::Error::HttpError)?;
        let answer = tokio::time::timeout(self.limit, self.client.request_text(request)).await;
        Ok(answer.map_err(|_| self.late())?.map(drop)?)
    }

    fn located(&self, path: &str) -> String {
        if path.starts_with(WORKSPACES) { path.into() } else { format!("{}{path}", self.home) }
    }

    fn late(&self) -> Refusal {
        Refusal::Unreachable(format!("no answer in {:?}", self.limit))
    }

    pub(crate) async fn write(&self, path: &str, write: Write<'_>) -> Result<Answer, Refusal> {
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
            serde_json::from_slice(&body).ok().filter(|it: &Status| !it.message.is_empty());
        let status = status.unwrap_or_else(|| Status::failure(&head.status.to_string(), ""));
        let seconds = head.headers.get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
        let status = Box::new(status.with_code(head.status.as_u16()));
        Err(Refusal::Status { status, retry_after: seconds.map(Duration::from_secs) })
    }
}

pub(crate) fn unless_absent<T>(result: Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    match result {
        Err(refusal) if refusal.is_absence() => Ok(None),
        other => other.map(Some),
    }
}

/// A string, or the empty one.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a list; none for anything else.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
