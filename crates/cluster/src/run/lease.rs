//! The Lease that keeps two runs of one plan apart.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use groundup_plan::{Event, Plan};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::sleep;

use super::Run;
use crate::CannotRun;
use crate::api::{Api, MANAGER, Refusal, Write, text, unless_absent};

/// For how long a run that has stopped renewing keeps others out.
const DURATION: Duration = Duration::from_secs(10);
const RENEWAL: Duration = Duration::from_secs(2);
/// Two machines' clocks are trusted to agree to within this.
const CLOCK_SKEW: Duration = Duration::from_secs(120);

pub(super) struct Lease<'a> {
    pub api: &'a Api,
    name: String,
    holder: String,
    /// Set while it is ours.
    namespace: OnceCell<String>,
    lost: Cell<bool>,
    /// When the last renewal that succeeded was sent.
    renewed: Cell<Option<Instant>>,
    renewal: Notify,
}

/// A run that is under way.
struct Rival {
    holder: String,
    lease: String,
}

impl Run<'_> {
    /// Where the plan's state may be: in `default`, which every machine agrees on, or else in the
    /// user's namespace.
    pub(super) fn state_namespaces(&self) -> Vec<&str> {
        let mut namespaces = match &self.settings.state_namespace {
            Some(chosen) => vec![chosen.as_str()],
            None => vec!["default", self.connection.namespace()],
        };
        namespaces.dedup();
        namespaces
    }

    /// Takes the Lease in the first of those namespaces that allows it.
    pub(super) async fn lock(&self) -> Result<(), CannotRun> {
        let mut refusals = Vec::new();
        for namespace in self.state_namespaces() {
            let locked = match self.outlast_legacy_run(namespace).await {
                Ok(None) => self.lock_in(&self.lease, namespace).await,
                other => other,
            };
            match locked {
                Ok(None) => return Ok(()),
                Ok(Some(Rival { holder, lease })) => {
                    return Err(CannotRun::new(format!(
                        "another run of this plan is under way: {holder} holds Lease {namespace}/{lease}"
                    )));
                }
                Err(refusal) => refusals.push(refusal.to_string()),
            }
        }
        Err(CannotRun::new(format!(
            "cannot take the Lease that keeps runs apart; --state-namespace chooses its place: {}",
            refusals.join("; ")
        )))
    }

    /// Removes the Lease that groundup 0.1 has left, or names the live run that has it.
    async fn outlast_legacy_run(&self, namespace: &str) -> Result<Option<Rival>, Refusal> {
        let Some(name) = legacy_name(self.plan) else { return Ok(None) };
        let legacy = Lease::new(self.lease.api, name);
        let path = format!("{}/{}", collection(namespace), legacy.name);
        let read = async || match legacy.api.read(&path).await {
            // A role may allow only the plan's own Lease.
            Err(refusal) if refusal.code() == Some(403) => Ok(None),
            found => unless_absent(found),
        };
        if self.patiently(None, read).await?.is_none() {
            return Ok(None);
        }
        let rival = self.lock_in(&legacy, namespace).await?;
        if rival.is_none() {
            self.patiently(None, || legacy.release()).await?;
        }
        Ok(rival)
    }

    /// Takes `lease`, or names the live run that has it.
    async fn lock_in(&self, lease: &Lease<'_>, namespace: &str) -> Result<Option<Rival>, Refusal> {
        let mut watched: Option<(Value, Instant)> = None;
        loop {
            let Some(found) = self.patiently(None, || lease.take(namespace, None)).await? else {
                return Ok(None);
            };
            let (spec, now) = (&found["spec"], Instant::now());
            let holder = text(&spec["holderIdentity"]);
            // Only our own clock can tell that a holder has stopped, so it is watched for a while.
            let (first, since) = watched.get_or_insert_with(|| (spec.clone(), now));
            if first != spec && !holder.is_empty() {
                return Ok(Some(Rival { holder: holder.into(), lease: lease.name.clone() }));
            }
            if holder.is_empty() || now - *since >= DURATION || is_long_past(&spec["renewTime"]) {
                match self.patiently(None, || lease.take(namespace, Some(&found))).await? {
                    None => return Ok(None),
                    Some(_) => continue,
                }
            }
            if *since == now {
                let news = format!(
                    "{holder} holds the Lease; waiting up to {DURATION:?} to see if it still runs"
                );
                (self.tell)(Event::Notice(news));
            }
            sleep(RENEWAL / 4).await;
        }
    }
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

    /// Ends once nobody else can have the Lease. After an outage that takes a renewal.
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
                    if self.renewed.get().is_some_and(|it| it.elapsed() > DURATION + patience) =>
                {
                    return format!("the Lease could not be renewed: {refusal}");
                }
                Err(_) => pause = RENEWAL / 4,
            }
        }
    }

    pub(super) async fn release(&self) -> Result<(), Refusal> {
        let found = unless_absent(self.api.read(&self.path()).await)?;
        if let Some(ours) = found.filter(|it| it["spec"]["holderIdentity"] == *self.holder) {
            let only =
                json!({"preconditions": {"resourceVersion": ours["metadata"]["resourceVersion"]}});
            unless_absent(self.api.write(&self.path(), Write::Delete(&only)).await)?;
        }
        Ok(())
    }

    /// Creates the Lease, or replaces the `expired` one. Returns what is in the way, if anything is.
    async fn take(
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

fn collection(namespace: &str) -> String {
    format!("/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases")
}

fn is_long_past(time: &Value) -> bool {
    text(time)
        .parse::<Timestamp>()
        .is_ok_and(|time| time + DURATION + CLOCK_SKEW < Timestamp::now())
}
