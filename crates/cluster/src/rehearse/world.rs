//! The cluster of a rehearsal, with all that stands in for the rest.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::time::{Duration, Instant};

use groundup_manifest::ObjectId;
use groundup_model::Fact;
use groundup_plan::rehearsal::{Payload, Rule, Scenario, StandIn};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::mirror::Mirror;
use super::reports::Report;
use crate::api::{Api, Write};
use crate::throwaway::{ControlPlane, connect, node};

/// How soon what was refused is tried again. The server's caches lag, and tell nobody when they catch up.
pub(super) const TICK: Duration = Duration::from_millis(200);
/// The controller manager looks at Jobs and claims once a second, and some need two looks.
const LEAST_QUIET: Duration = Duration::from_secs(3);
/// The most that a seed holds a unit or a pod back.
const MAX_LAG_MS: u64 = 1000;

pub(super) struct World<'a> {
    pub api: Api,
    pub scenario: &'a Scenario,
    pub seed: Option<u64>,
    pub mirror: Mirror,
    /// What controllers and stand-ins have brought about, beside objects.
    pub achieved: RefCell<FxHashSet<Fact>>,
    /// What some stand-in may yet bring about.
    pub promised: FxHashSet<&'a Fact>,
    /// The objects that are taken to exist, and to be healthy.
    pub imagined: RefCell<FxHashSet<ObjectId>>,
    /// The rules that have not acted.
    pub open: Vec<&'a Rule>,
    /// What rules have made, until it is seen, each with whether the server has taken it.
    pub owed: Vec<(&'a Payload, bool)>,
    /// What stand-ins have to say of their resources.
    pub reports: BTreeMap<ObjectId, Report>,
    /// When each workload's first pod was seen.
    pub first_pods: RefCell<FxHashMap<ObjectId, Instant>>,
    pub stand_ins: RefCell<BTreeSet<StandIn>>,
    /// When anything last moved, and when the workloads that lack pods were last prodded.
    pub moved: Cell<Instant>,
    pub prodded: Instant,
    /// How long nothing must move. A busy machine is slow to start servers, and to run them.
    quiet: Duration,
}

impl<'a> World<'a> {
    pub(super) async fn new(
        plane: &ControlPlane,
        scenario: &'a Scenario,
        seed: Option<u64>,
    ) -> io::Result<Self> {
        let api = connect(plane.kubeconfig()).await?;
        api.write("/api/v1/nodes", Write::Create(&node::object()))
            .await
            .map_err(io::Error::other)?;
        let always =
            [StandIn::new("node", "every container"), StandIn::new("provisioner", "every volume")];
        Ok(Self {
            api,
            scenario,
            seed,
            mirror: Mirror::new(scenario),
            achieved: RefCell::default(),
            promised: scenario.rules.iter().flat_map(|it| &it.yields).collect(),
            imagined: RefCell::default(),
            open: scenario.rules.iter().collect(),
            owed: Vec::new(),
            reports: BTreeMap::new(),
            first_pods: RefCell::default(),
            stand_ins: RefCell::new(scenario.stand_ins.iter().cloned().chain(always).collect()),
            moved: Instant::now().into(),
            prodded: Instant::now(),
            quiet: plane.start_up().max(LEAST_QUIET),
        })
    }

    /// Puts in place what stands before anything is applied.
    pub(super) async fn prepare(&mut self) {
        while {
            self.mirror.listen(&self.api, TICK).await;
            self.mirror.is_behind()
        } && !self.is_quiet()
        {}
        self.stir();
        self.turn().await;
        while self.owed.iter().any(|(it, _)| self.has_a_home(it)) && !self.is_quiet() {
            self.turn().await;
        }
    }

    /// Waits for the cluster to change, for a tick at most, and lets every stand-in act.
    pub(super) async fn turn(&mut self) {
        if self.mirror.listen(&self.api, TICK).await {
            self.stir();
        }
        self.follow_rules().await;
        self.do_deeds().await;
    }

    pub(super) fn stir(&self) {
        self.moved.set(Instant::now());
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.moved.get().elapsed() > self.quiet
    }

    pub(super) fn achieve(&self, fact: Fact) {
        if self.achieved.borrow_mut().insert(fact) {
            self.stir();
        }
    }

    /// A count that grows with each step forward, and with nothing that a failing helm does over and over.
    pub(super) fn progress(&self) -> usize {
        let kinds = ["CustomResourceDefinition", "Namespace", "ServiceAccount", "StorageClass"];
        self.achieved.borrow().len()
            + self.mirror.served.len()
            + kinds.iter().map(|it| self.mirror.view.all(it).count()).sum::<usize>()
    }

    pub(super) fn credit(&self, stand_in: StandIn) {
        self.stand_ins.borrow_mut().insert(stand_in);
    }

    /// How late the seed makes a unit or a workload.
    pub(super) fn lag(&self, id: &ObjectId) -> Duration {
        let mut hasher = DefaultHasher::new();
        (self.seed, id).hash(&mut hasher);
        Duration::from_millis(self.seed.map_or(0, |_| hasher.finish() % MAX_LAG_MS))
    }

    pub(super) fn imagine(&self, id: &ObjectId) {
        if self.imagined.borrow_mut().insert(id.clone()) {
            self.stir();
        }
    }

    /// A real schema may refuse it. That is borne, since no verdict is read from what a stand-in writes.
    pub(super) async fn write_status(&self, id: &ObjectId, status: &Value) {
        let Ok(resource) = self.api.resource(&id.clone().into()).await else { return };
        let (path, body) = (resource.path(id), json!({"status": status}));
        if self
            .api
            .write(&format!("{path}/status"), Write::Merge(&body))
            .await
            .is_err_and(|it| it.is_absence())
        {
            _ = self.api.write(&path, Write::Merge(&body)).await;
        }
    }
}
