//! What loading a cluster yields.

use groundup_manifest::{Error, Object, ObjectId, Origin};
use groundup_model::{Doubt, Unseen};
use groundup_needs::{BlindSpot, Contents, Inventory};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use groundup_repo::charts::Install;

use super::{Health, Phase, Task, defined_kind};
use crate::kinds::GROUP;

/// How often an automated sync is tried again, unless the Application says.
const DEFAULT_RETRIES: u32 = 5;

/// Everything that Argo CD would apply to one cluster.
pub(crate) struct Loaded {
    pub name: String,
    /// What is applied before Argo CD does anything: the roots, and what comes with them.
    pub by_hand: Vec<Object>,
    /// Each parent before its children.
    pub units: Vec<LoadedUnit>,
    pub health: Health,
    /// Something that was not read may be applied where Argo CD runs, which is not this cluster.
    pub home_is_partly_unread: bool,
}

/// An Application and what it applies, or an ApplicationSet and the Applications that it generates.
#[derive(Clone)]
pub(crate) struct LoadedUnit {
    pub object: Object,
    /// The unit that creates it.
    pub parent: Option<usize>,
    /// The repository lacks it. It stands for whatever syncs the entry, and is never written.
    pub assumed: bool,
    /// The cluster that its tasks go to, unless that is the one where Argo CD starts.
    pub destination: Option<String>,
    /// That is not this cluster. It is here only to create its children and their projects.
    pub elsewhere: bool,
    /// It lies in a namespace that Argo CD is not known to watch.
    pub unwatched: bool,
    pub policy: Policy,
    /// In the order of phase and wave.
    pub tasks: Vec<Task>,
    pub releases: Vec<Release>,
    /// The folders of this repository that it reads.
    pub folders: Vec<String>,
    /// Why its manifests cannot be generated.
    pub faults: Vec<Error>,
    /// Why its tasks may not be as we see them.
    pub doubt: Option<Doubt>,
    pub unseen: Vec<Unseen>,
    pub blind_spots: Vec<BlindSpot>,
}

/// When and how an Application syncs.
#[derive(Clone, Default)]
pub(crate) struct Policy {
    /// It syncs without being asked, by its own setting or in a rollout.
    pub automated: bool,
    pub self_heal: bool,
    /// How often a failed sync is tried again. `None` is without end.
    pub retry_limit: Option<u32>,
    /// Such as `CreateNamespace=true`.
    pub sync_options: Vec<String>,
    /// Its step in the parent's RollingSync, from 0.
    pub step: Option<usize>,
}

/// One use of a chart. Its objects are among the unit's tasks.
#[derive(Clone)]
pub(crate) struct Release {
    pub id: ObjectId,
    pub install: Install,
    /// When the pods are created that no task shows.
    pub order: (Phase, i64),
}

impl Policy {
    fn of(application: &Object) -> Self {
        let policy = application.at("spec.syncPolicy");
        let limit = policy.get("retry").map(|it| it["limit"].text().parse::<i64>().unwrap_or(0));
        Self {
            automated: policy
                .get("automated")
                .is_some_and(|it| it["enabled"].as_bool() != Some(false)),
            self_heal: policy.at("automated.selfHeal").is_true(),
            retry_limit: limit.map_or(Some(DEFAULT_RETRIES), |it| it.try_into().ok()),
            sync_options: policy["syncOptions"].items().iter().map(|it| it.text().into()).collect(),
            step: None,
        }
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.sync_options.iter().any(|it| it == option)
    }
}

impl LoadedUnit {
    pub(super) fn new(object: Object, parent: Option<usize>) -> Self {
        Self {
            policy: Policy::of(&object),
            object,
            parent,
            assumed: false,
            destination: None,
            elsewhere: false,
            unwatched: false,
            tasks: Vec::new(),
            releases: Vec::new(),
            folders: Vec::new(),
            faults: Vec::new(),
            doubt: None,
            unseen: Vec::new(),
            blind_spots: Vec::new(),
        }
    }

    pub(crate) fn is_a_set(&self) -> bool {
        self.object.kind() == "ApplicationSet"
    }

    /// Whether no real unit among `units` creates it.
    pub(crate) fn is_a_root(&self, units: &[Self]) -> bool {
        self.parent.is_none_or(|parent| units[parent].assumed)
    }

    pub(crate) fn installs_argo(&self) -> bool {
        self.objects()
            .filter_map(defined_kind)
            .any(|it| it.group == GROUP && it.kind == "Application")
            || self.blind_spots.iter().any(|it| it.name.contains("argo-cd"))
    }

    /// The namespace of the objects that name none.
    pub(crate) fn namespace(&self) -> &str {
        self.object.at("spec.destination.namespace").non_empty().unwrap_or("default")
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        self.tasks.iter().map(|task| &task.object)
    }

    /// Records manifests that were not read. `address` hints at what a third party's hold, and is
    /// empty if they may be anything.
    pub(super) fn miss(&mut self, what: &str, why: &str, origin: &Origin, address: &str) {
        let may_hold_units = address.is_empty();
        let contents = Contents::Manifests { namespace: None, text: None, may_hold_units };
        let what = format!("{what}, for {}", self.object.id());
        self.blind_spots.push(BlindSpot::new(&what, address, origin, contents));
        self.unseen.push(Unseen::new(what, why, origin));
    }

    /// Records a fault. What it keeps from being read may be anything.
    pub(super) fn fail(&mut self, error: Error) {
        let contents = Contents::Manifests { namespace: None, text: None, may_hold_units: true };
        let what = format!("a part of {}", self.object.id());
        self.blind_spots.push(BlindSpot::new(&what, "", &error.origin, contents));
        self.faults.push(error);
    }
}

/// The inventory of all that `units` apply, on top of `baseline`.
pub(crate) fn inventory<'r>(
    repository: &'r Repository,
    baseline: &Baseline,
    units: &[LoadedUnit],
) -> Inventory<'r> {
    let installs = || units.iter().flat_map(|it| &it.releases).map(|it| &it.install);
    let objects =
        units.iter().flat_map(LoadedUnit::objects).chain(installs().flat_map(|it| it.objects()));
    baseline.inventory(repository, objects, installs())
}
