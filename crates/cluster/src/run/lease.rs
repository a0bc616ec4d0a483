//! The Lease that keeps two runs of one plan apart.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use groundup_plan::Plan;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::api::{Api, MANAGER, Refusal, Write, unless_absent};

/// For how long a run that has stopped renewing keeps others out.
pub(super) const DURATION: Duration = Duration::from_secs(10);
pub(super) const RENEWAL: Duration = Duration::from_secs(2);

pub(super) struct Lease<'a> {
    pub api: &'a Api,
    pub name: String,
    holder: String,
    /// Set while it is ours.
    namespace: OnceCell<String>,
    lost: Cell<bool>,
    /// When the last renewal that succeeded was sent.
    renewed: Cell<Option<Instant>>,
    renewal: Notify,
}

impl<'a> Lease<'a> {
    pub(super) fn new(api: &'a Api, plan: &str) -> Self {
        let (host, unique) = (gethostname::gethostname(), uuid::Uuid::new_v4().as_fields().0);
        let holder = format!("process {} on {} ({unique:08x})", std::process::id(), host.display());
        let (namespace, lost, renewed, renewal) = Default::default();
        Self { api, name: state_name(plan), holder, namespace, lost, renewed, renewal }
    }

    pub(super) fn namespace(&self) -> Option<&str> {
        self.namespace.get().map(String::as_str)
    }

    pub(super) fn is_ours(&self) -> bool {
        self.namespace.get().is_some() && !self.lost.get()
    }

    /// Waits until the Lease is certain to be ours. After an outage, that takes a renewal.
    pub(super) async fn held(&self) {
        while self.renewed.get().is_some_and(|renewed| renewed.elapsed() > DURATION - RENEWAL) {
            self.renewal.notified().await;
        }
    }

    /// Renews for as long as it is polled. It ends, with the reason, only if the Lease is lost.
    pub(super) async fn keep(&self, patience: Duration) -> String {
        let mut pause = RENEWAL;
        loop {
            sleep(pause).await;
            let sent = Instant::now();
            let renewal = json!([
                {"op": "test", "path": "/spec/holderIdentity", "value": self.holder},
                {"op": "replace", "path": "/spec/renewTime", "value": MicroTime(Timestamp::now())},
            ]);
            // It is absent if the plan itself has deleted its namespace.
            match unless_absent(self.api.write(&self.path(), Write::JsonPatch(&renewal)).await) {
                Ok(_) => {
                    self.renewed.set(Some(sent));
                    self.renewal.notify_waiters();
                    pause = RENEWAL;
                }
                Err(refusal) if refusal.code() == Some(422) => {
                    self.lost.set(true);
                    return "another run has taken over the Lease".into();
                }
                Err(refusal)
                    if self
                        .renewed
                        .get()
                        .is_some_and(|renewed| renewed.elapsed() > DURATION + patience) =>
                {
                    return format!("the Lease could not be renewed: {refusal}");
                }
                Err(_) => pause = RENEWAL / 4,
            }
        }
    }

    pub(super) async fn release(&self) -> Result<(), Refusal> {
        let found = unless_absent(self.api.read(&self.path()).await)?;
        if let Some(ours) = found.filter(|lease| lease["spec"]["holderIdentity"] == *self.holder) {
            let only =
                json!({"preconditions": {"resourceVersion": ours["metadata"]["resourceVersion"]}});
            unless_absent(self.api.write(&self.path(), Write::Delete(&only)).await)?;
        }
        Ok(())
    }

    /// Creates the Lease, or replaces the `expired` one. Returns the Lease of another holder, if
    /// there is one.
    pub(super) async fn take(
        &self,
        namespace: &str,
        expired: Option<&Value>,
    ) -> Result<Option<Value>, Refusal> {
        let (sent, now) = (Instant::now(), MicroTime(Timestamp::now()));
        let mut lease = json!({
            "apiVersion": "coordination.k8s.io/v1",
            "kind": "Lease",
            "metadata": {"name": self.name, "labels": {"app.kubernetes.io/managed-by": MANAGER}},
            "spec": {"holderIdentity": self.holder, "leaseDurationSeconds": DURATION.as_secs(), "acquireTime": now, "renewTime": now},
        });
        let (leases, path) =
            (collection(namespace), format!("{}/{}", collection(namespace), self.name));
        let written = match expired {
            None => self.api.write(&leases, Write::Create(&lease)).await,
            Some(expired) => {
                lease["metadata"]["resourceVersion"] =
                    expired["metadata"]["resourceVersion"].clone();
                self.api.write(&path, Write::Replace(&lease)).await
            }
        };
        let found = match written {
            Err(refusal) if refusal.code() == Some(409) => self.api.read(&path).await?,
            written => written?.object,
        };
        // An earlier attempt may have succeeded, and its answer been lost.
        if found["spec"]["holderIdentity"] != *self.holder {
            return Ok(Some(found));
        }
        self.namespace.get_or_init(|| namespace.into());
        self.renewed.set(Some(sent));
        Ok(None)
    }

    fn path(&self) -> String {
        format!("{}/{}", collection(self.namespace().unwrap_or_default()), self.name)
    }
}

/// The name of the Lease, the record and the inventory of the plan of that name.
pub(super) fn state_name(plan: &str) -> String {
    format!("{MANAGER}-{plan}")
}

/// What groundup 0.1 called `plan`, if that differs.
pub(super) fn legacy_name(plan: &Plan) -> Option<&str> {
    Some(plan.identity.legacy_name.as_str()).filter(|name| !name.is_empty() && *name != plan.name)
}

pub(super) fn collection(namespace: &str) -> String {
    format!("/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases")
}
