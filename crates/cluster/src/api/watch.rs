//! Following objects as they change.

use futures::{Stream, StreamExt, future};
use groundup_manifest::secret::expose;
use groundup_manifest::{ObjectId, split_api_version};
use http::uri::InvalidUri;
use kube::Client;
use kube::client::Body;
use kube::core::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::watcher::{self, Config, Event};
use serde_json::{Value, json};

use super::client::Api;
use super::refusal::Refusal;
use super::resource::Resource;

/// A watch is renewed this often, so a connection that died in silence is not relied on for long.
const WATCH_SECONDS: u32 = 30;

/// An event of a watch.
pub enum Change {
    /// These are all the objects. Every watch starts so.
    Listed(Vec<Value>),
    /// An object was created or changed.
    Written(Value),
    /// An object was deleted.
    Deleted(Value),
}

impl Api {
    /// The object as it is, and then after each change; or all of its kind, if `id` has no name.
    pub(crate) fn watch(
        &self,
        resource: &Resource,
        id: &ObjectId,
    ) -> impl Stream<Item = Result<Vec<Value>, Refusal>> + use<> {
        let (client, names) =
            (self.client_below(self.located(&resource.workspace)), &resource.names);
        let objects = match resource.namespaced && !id.namespace.is_empty() {
            true => kube::Api::namespaced_with(client, &expose(&id.namespace), names),
            false => kube::Api::all_with(client, names),
        };
        let mut all: Vec<Value> = Vec::new();
        let mut state = move |change| {
            match change {
                Change::Listed(objects) => all = objects,
                Change::Written(ref object) | Change::Deleted(ref object) => {
                    all.retain(|known| known["metadata"]["name"] != object["metadata"]["name"]);
                    all.extend(matches!(change, Change::Written(_)).then(|| object.clone()));
                }
            }
            all.clone()
        };
        let only = if id.name.is_empty() {
            Config::default()
        } else {
            Config::default().fields(&format!("metadata.name={}", expose(&id.name)))
        };
        changes(objects, only).map(move |change| change.map(&mut state))
    }

    /// A client that puts `prefix` before each path, since the library's watcher writes its own.
    fn client_below(&self, prefix: String) -> Client {
        let client = self.client.clone();
        let send = move |mut request: http::Request<Body>| {
            let (client, path) = (client.clone(), format!("{prefix}{}", request.uri()));
            async move {
                *request.uri_mut() = path
                    .parse()
                    .map_err(|error: InvalidUri| kube::Error::HttpError(error.into()))?;
                client.send(request).await
            }
        };
        Client::new(tower::service_fn(send), "")
    }

    /// Watches all objects of a kind.
    pub fn watch_every(
        &self,
        resource: &Resource,
    ) -> impl Stream<Item = Result<Change, Refusal>> + use<> {
        changes(kube::Api::all_with(self.client.clone(), &resource.names), Config::default())
    }

    /// Watches all objects of a built-in kind, which needs no discovery.
    pub fn watch_all(
        &self,
        api_version: &str,
        kind: &str,
    ) -> impl Stream<Item = Result<Change, Refusal>> + use<> {
        let (group, version) = split_api_version(api_version);
        let names = ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind));
        changes(kube::Api::all_with(self.client.clone(), &names), Config::default())
    }
}

fn changes(
    objects: kube::Api<DynamicObject>,
    config: Config,
) -> impl Stream<Item = Result<Change, Refusal>> {
    let mut listed = Vec::new();
    let change = move |event| match event {
        Ok(Event::Init) => {
            listed.clear();
            None
        }
        Ok(Event::InitApply(object)) => {
            listed.push(json!(object));
            None
        }
        Ok(Event::InitDone) => Some(Ok(Change::Listed(std::mem::take(&mut listed)))),
        Ok(Event::Apply(object)) => Some(Ok(Change::Written(json!(object)))),
        Ok(Event::Delete(object)) => Some(Ok(Change::Deleted(json!(object)))),
        Err(error) => Some(Err(refusal(error))),
    };
    watcher::watcher(objects, config.timeout(WATCH_SECONDS)).map(change).filter_map(future::ready)
}

fn refusal(error: watcher::Error) -> Refusal {
    match error {
        watcher::Error::InitialListFailed(error)
        | watcher::Error::WatchStartFailed(error)
        | watcher::Error::WatchFailed(error) => error.into(),
        watcher::Error::WatchError(status) => (*status).into(),
        other => Refusal::Hopeless(other.to_string()),
    }
}
