//! The state of a rehearsal: the cluster as last seen, and what the stand-ins have done.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::time::{Duration, Instant};

use groundup_cluster::api::{Api, Write};
use groundup_manifest::ObjectId;
use groundup_model::Fact;
use groundup_plan::rehearsal::{Payload, Rule, Scenario, StandIn};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::mirror::Mirror;
use crate::throwaway::{ControlPlane, connect, node};

/// How soon what was refused is tried again. The server's caches lag, and tell nobody when they catch up.
pub(crate) const TICK: Duration = Duration::from_millis(200);
/// The controller manager looks at Jobs and claims once a second, and some need two looks.
const LEAST_QUIET: Duration = Duration::from_secs(3);
/// The most that a seed holds a unit or a pod back.
const MAX_LAG_MS: u64 = 1000;

pub(crate) struct World<'a> {
    pub api: Api,
    pub scenario: &'a Scenario,
    pub seed: Option<u64>,
    pub mirror: Mirror,
    /// The facts that controllers and stand-ins have made true, other than that objects exist.
    pub established: RefCell<FxHashSet<Fact>>,
    /// The facts that some rule yields.
    pub expected: FxHashSet<&'a Fact>,
    /// The objects that are taken to exist, and to be healthy.
    pub assumed: RefCell<FxHashSet<ObjectId>>,
    /// The rules that have not finished.
    pub open: Vec<&'a Rule>,
    /// The objects that rules create, until a watch shows them, each with whether it has been sent.
    pub pending_products: Vec<(&'a Payload, bool)>,
    /// The status that stand-in operators give each resource.
    pub reports: BTreeMap<ObjectId, Report>,
    /// When each workload's first pod was seen.
    pub first_pods: RefCell<FxHashMap<ObjectId, Instant>>,
    pub stand_ins: RefCell<BTreeSet<StandIn>>,
    /// When progress was last made, and when the workloads that lack pods were last nudged.
    pub last_progress: Cell<Instant>,
    pub last_nudge: Instant,
    /// How long without progress ends the rehearsal. A machine that is slow to start servers gets
    /// longer.
    quiet: Duration,
}

impl<'a> World<'a> {
    pub(crate) async fn new(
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
            established: RefCell::default(),
            expected: scenario.rules.iter().flat_map(|rule| &rule.yields).collect(),
            assumed: RefCell::default(),
            open: scenario.rules.iter().collect(),
            pending_products: Vec::new(),
            reports: BTreeMap::new(),
            first_pods: RefCell::default(),
            stand_ins: RefCell::new(scenario.stand_ins.iter().cloned().chain(always).collect()),
            last_progress: Instant::now().into(),
            last_nudge: Instant::now(),
            quiet: plane.start_up().max(LEAST_QUIET),
        })
    }

    pub(crate) fn note_progress(&self) {
        self.last_progress.set(Instant::now());
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.last_progress.get().elapsed() > self.quiet
    }

    pub(crate) fn establish(&self, fact: Fact) {
        if self.established.borrow_mut().insert(fact) {
            self.note_progress();
        }
    }

    /// A count that grows as the cluster comes up, but not with the retries of a failing `helm
    /// install`.
    pub(crate) fn progress(&self) -> usize {
        let kinds = ["CustomResourceDefinition", "Namespace", "ServiceAccount", "StorageClass"];
        self.established.borrow().len()
            + self.mirror.served.len()
            + kinds.iter().map(|kind| self.mirror.view.all(kind).count()).sum::<usize>()
    }

    pub(crate) fn note_stand_in(&self, stand_in: StandIn) {
        self.stand_ins.borrow_mut().insert(stand_in);
    }

    /// How late the seed makes a unit or a workload.
    pub(crate) fn lag(&self, id: &ObjectId) -> Duration {
        let mut hasher = DefaultHasher::new();
        (self.seed, id).hash(&mut hasher);
        Duration::from_millis(self.seed.map_or(0, |_| hasher.finish() % MAX_LAG_MS))
    }

    pub(crate) fn assume_exists(&self, id: &ObjectId) {
        if self.assumed.borrow_mut().insert(id.clone()) {
            self.note_progress();
        }
    }
}

/// What a stand-in operator has to say of one resource.
pub(crate) struct Report {
    /// What is wrong with the object, if anything.
    pub problem: Option<String>,
    /// The uid and the spec that it was last written for.
    pub written_for: Option<[Value; 2]>,
}
