//! What the tasks of one run share.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::{Duration, Instant};

use groundup_catalogue::Catalogue;
use groundup_manifest::ObjectId;
use groundup_needs::namespace_id;
use groundup_plan::{Event, Plan, Summary, Target, TaskId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

use super::captured::Captured;
use super::holdings::Survey;
use super::inventory::Inventory;
use super::lease::Lease;
use super::mask::Mask;
use super::processes::Processes;
use super::record::Record;
use super::settings::Settings;
use crate::api::Api;
use crate::connect::Connection;
use crate::error::CannotRun;

/// The API server itself gives up on a request after a minute.
const REQUEST_LIMIT: Duration = Duration::from_secs(65);

/// The same for the requests that keep and release the Lease, which must not hold up an exit.
pub(super) const HOUSEKEEPING_LIMIT: Duration = Duration::from_secs(4);

/// How many waits that no task depends on may watch at once. Each takes a connection.
const MAX_FINAL_WAITS: usize = 100;

/// The context of one run. Its tasks are futures on one thread.
pub(super) struct Run<'a> {
    pub connection: &'a Connection,
    pub captures: Vec<Captured<'a>>,
    pub plan: &'a Plan,
    pub settings: &'a Settings,
    pub emit: &'a dyn Fn(Event),
    pub catalogue: &'a Catalogue,
    pub api: &'a Api,
    pub inventory: Inventory<'a>,
    /// What deletions could reach. In an ordered plan, each step reads it afresh.
    pub survey: Survey<'a>,
    pub lease: Lease<'a>,
    pub record: Record<'a>,
    pub final_waits: Semaphore,
    /// When the server was last out of reach.
    pub outage: Cell<Option<Instant>>,
    /// The script that is under way. It outlasts its task if the run is cut short.
    pub script: Mutex<Option<Processes>>,
    pub mask: OnceCell<Mask>,
    pub state: RefCell<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub summary: Summary,
    pub unfinished: Vec<bool>,
    /// What each task last said that it waits for.
    pub waiting: FxHashMap<TaskId, String>,
    /// What this run has created, or in a dry run would have.
    pub created: FxHashSet<Target>,
    /// What it has applied, or would have.
    pub applied: FxHashSet<Target>,
    /// What a dry run would have deleted. A later write treats these as absent.
    pub deleted: Vec<Target>,
    /// What the run was to delete, and found that it must not.
    pub kept: Vec<ObjectId>,
    /// The server's answer to a write, kept for the wait that follows it.
    pub written: FxHashMap<Target, Value>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        connection: &'a Connection,
        plan: &'a Plan,
        settings: &'a Settings,
        catalogue: &'a Catalogue,
        (api, housekeeping): (&'a Api, &'a Api),
        emit: &'a dyn Fn(Event),
    ) -> Self {
        Self {
            connection,
            captures: Captured::all(plan),
            plan,
            settings,
            emit,
            catalogue,
            api,
            inventory: Inventory::new(plan),
            survey: Survey::default(),
            lease: Lease::new(housekeeping, &plan.name),
            record: Record::new(housekeeping, plan, settings),
            final_waits: Semaphore::new(MAX_FINAL_WAITS),
            outage: Cell::new(None),
            script: Mutex::default(),
            mask: OnceCell::new(),
            state: RefCell::new(State {
                unfinished: vec![true; plan.tasks.len()],
                ..State::default()
            }),
        }
    }

    /// Reports what `task` waits for, if that has changed.
    pub(super) fn waiting(&self, task: Option<TaskId>, reason: &str) {
        let key = task.unwrap_or(TaskId::MAX);
        let before = self.state.borrow_mut().waiting.insert(key, reason.into());
        if before.as_deref() != Some(reason) {
            (self.emit)(match task {
                Some(task) => Event::Waiting(task, self.mask().text(reason)),
                None => Event::Notice(format!("trying again: {reason}")),
            });
        }
    }

    /// Hides the plan's secrets in messages from the cluster.
    pub(super) fn mask(&self) -> &Mask {
        self.mask.get_or_init(|| Mask::of_plan(self.plan))
    }

    /// Whether a dry run would have deleted `target` by now.
    pub(super) fn is_deleted_in_dry_run(&self, target: &Target) -> bool {
        self.state.borrow().deleted.iter().any(|deleted| deletion_removes(deleted, target))
    }
}

/// A client for the plan's own requests, and one for its Lease, record and inventory.
pub(super) fn connect(
    connection: &Connection,
    plan: &Plan,
    settings: &Settings,
) -> Result<(Api, Api), CannotRun> {
    let limit = settings.timeout.clamp(HOUSEKEEPING_LIMIT, REQUEST_LIMIT);
    let api = Api::new(connection, settings.concurrency, limit).map_err(|refusal| {
        CannotRun::new(format!("cannot connect to {}: {refusal}", connection.server()))
    })?;
    let housekeeping = api.aside(plan.home.as_deref(), HOUSEKEEPING_LIMIT);
    Ok((api, housekeeping))
}

/// The identity of an object, without its API version.
pub(super) fn key(target: &Target) -> Target {
    target.beside(target.id.clone())
}

/// Whether deleting `deleted` removes `target`: it is the object itself, or its Namespace.
pub(super) fn deletion_removes(deleted: &Target, target: &Target) -> bool {
    deleted.workspace == target.workspace
        && (deleted.id == target.id || deleted.id == namespace_id(&target.id.namespace))
}
