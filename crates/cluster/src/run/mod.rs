//! The executor: each task starts as soon as those before it are done.

mod adopt;
pub(crate) mod body;
mod capture;
mod diff;
mod explain;
mod field_set;
mod inventory;
mod kcp;
mod lease;
mod mask;
mod owners;
mod preflight;
mod record;
mod remove;
mod restart;
mod resume;
mod retry;
mod review;
mod script;
mod secret;
mod survey;
mod update;
mod verdict;
mod wait;
mod write;

use std::cell::{Cell, OnceCell, RefCell};
use std::time::{Duration, Instant};

use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use groundup_manifest::ObjectId;
use groundup_needs::Catalogue;
use groundup_plan::{Action, Done, Event, Fault, Plan, Purge, Summary, Target, TaskId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use tokio::sync::{Mutex, Semaphore};

use self::inventory::Inventory;
use self::lease::Lease;
use self::mask::Mask;
use self::record::Record;
pub use self::review::review;
use self::survey::Survey;
use crate::api::Api;
use crate::{CannotRun, Connection};

/// The API server itself gives up on a request after a minute.
const REQUEST_LIMIT: Duration = Duration::from_secs(65);
/// The same for the requests that keep and release the Lease, which must not hold up an exit.
const HOUSEKEEPING_LIMIT: Duration = Duration::from_secs(4);
/// How many waits that hold nothing back may watch at once. Each takes a connection.
const MAX_LAST_WAITS: usize = 100;

/// How to run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What is being done, such as `init`. Only a run of the same operation is resumed.
    pub operation: String,
    /// How many requests may be under way at once.
    pub concurrency: usize,
    /// How long one task may wait, or be refused in ways that can pass.
    pub timeout: Duration,
    /// Ask the server what would change, and change nothing.
    pub dry_run: bool,
    /// Take over the fields that another manager owns.
    pub force_conflicts: bool,
    /// Let an ordered plan write objects that Flux, Argo CD or Helm manages.
    pub overwrite_managed: bool,
    /// Delete the objects that have left the manifests.
    pub prune: bool,
    /// What a deletion takes as well.
    pub purge: Vec<Purge>,
    /// Delete objects that are not this plan's alone.
    pub delete_foreign: bool,
    /// Ignore what an unfinished run has recorded.
    pub from_start: bool,
    /// Where the Lease and the record are kept, if the user chose.
    pub state_namespace: Option<String>,
}

impl Settings {
    fn is_deletion(&self) -> bool {
        self.operation == "delete"
    }
}

/// Carries out `plan`, until it is done, nothing more can be, or `interrupt` ends.
pub async fn run(
    connection: &Connection,
    plan: &Plan,
    settings: &Settings,
    catalogue: &Catalogue,
    tell: &dyn Fn(Event),
    interrupt: impl Future<Output = ()>,
) -> Result<Summary, CannotRun> {
    let started = Instant::now();
    let (api, housekeeping) = connect(connection, plan, settings)?;
    let run = Run::new(connection, plan, settings, catalogue, (&api, &housekeeping), tell);
    let attempt = async {
        run.preflight().await?;
        if settings.dry_run {
            _ = run.read_inventory(&run.state_namespaces()).await;
            run.tasks().await;
            return Ok(None);
        }
        run.lock().await?;
        let (resumed, ()) = tokio::join!(run.resume(), run.open_inventory());
        resumed?;
        tokio::select! {
            () = run.tasks() => Ok(None),
            loss = run.lease.keep(settings.timeout) => Ok(Some(loss)),
            never = run.checkpoints() => never,
        }
    };
    let stopped = tokio::select! {
        ended = attempt => ended,
        () = interrupt => Ok(Some("interrupted".to_owned())),
    };
    run.stop_the_script().await;
    let mut summary = std::mem::take(&mut run.state.borrow_mut().summary);
    summary.left = run.left(&summary.failed);
    run.close(stopped.is_ok().then_some(&summary)).await;
    Ok(Summary { stopped: stopped?, elapsed: started.elapsed(), ..summary })
}

/// The way for the plan's own requests, and that for its Lease, record and inventory.
fn connect(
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

/// All that the tasks of one run share. They take turns on one thread.
struct Run<'a> {
    connection: &'a Connection,
    captures: Vec<capture::Captured<'a>>,
    plan: &'a Plan,
    settings: &'a Settings,
    tell: &'a dyn Fn(Event),
    catalogue: &'a Catalogue,
    api: &'a Api,
    inventory: Inventory,
    /// What deletions could reach. In an order of the user's, each step looks anew.
    survey: Survey<'a>,
    lease: Lease<'a>,
    record: Record<'a>,
    last_waits: Semaphore,
    /// When the server was last out of reach.
    outage: Cell<Option<Instant>>,
    /// The script that is under way. It outlasts its task if the run is cut short.
    script: Mutex<Option<script::Processes>>,
    mask: OnceCell<Mask>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    summary: Summary,
    unfinished: Vec<bool>,
    /// What each task last said that it waits for.
    waiting: FxHashMap<TaskId, String>,
    /// What this run has created, or in a dry run would have.
    created: FxHashSet<Target>,
    /// What it has applied, or would have.
    applied: FxHashSet<Target>,
    /// What a dry run would have deleted, and so is not what a later write would meet.
    deleted: Vec<Target>,
    /// What the run was to delete, and found that it must not.
    kept: Vec<ObjectId>,
    /// The server's answer to a write, until the wait that follows it has had a look.
    written: FxHashMap<Target, Value>,
}

impl<'a> Run<'a> {
    fn new(
        connection: &'a Connection,
        plan: &'a Plan,
        settings: &'a Settings,
        catalogue: &'a Catalogue,
        (api, housekeeping): (&'a Api, &'a Api),
        tell: &'a dyn Fn(Event),
    ) -> Self {
        Self {
            connection,
            captures: capture::all(plan),
            plan,
            settings,
            tell,
            catalogue,
            api,
            inventory: Inventory::default(),
            survey: Survey::default(),
            lease: Lease::new(housekeeping, &plan.name),
            record: Record::new(housekeeping, plan, settings),
            last_waits: Semaphore::new(MAX_LAST_WAITS),
            outage: Cell::new(None),
            script: Mutex::default(),
            mask: OnceCell::new(),
            state: RefCell::new(State {
                unfinished: vec![true; plan.tasks.len()],
                ..State::default()
            }),
        }
    }

    async fn tasks(&self) {
        let followers = self.plan.followers();
        let mut open: Vec<usize> = self.plan.tasks.iter().map(|task| task.after.len()).collect();
        let start = |id: TaskId| {
            let holds_back = !followers[id].is_empty();
            async move { (id, self.task(id, holds_back).await) }
        };
        let mut running: FuturesUnordered<_> =
            (0..open.len()).filter(|&id| open[id] == 0).map(start).collect();
        while let Some((id, succeeded)) = running.next().await {
            for &follower in followers[id].iter().filter(|_| succeeded) {
                open[follower] -= 1;
                if open[follower] == 0 {
                    running.push(start(follower));
                }
            }
        }
    }

    async fn task(&self, id: TaskId, holds_back: bool) -> bool {
        let task = &self.plan.tasks[id];
        if !task.is_work() {
            return true;
        }
        let result = match task.action {
            _ if self.is_settled(id) => Ok(Done::Resumed),
            Action::Run(_) | Action::Delay(_) if self.settings.dry_run => Ok(Done::Skipped),
            _ => {
                (self.tell)(Event::Started(id));
                self.perform(id, holds_back).await
            }
        };
        let state = &mut *self.state.borrow_mut();
        state.waiting.remove(&id);
        state.unfinished[id] = result.is_err();
        match result {
            Ok(done) => {
                *state.summary.done.entry(done).or_default() += 1;
                (self.tell)(Event::Finished(id, done));
            }
            Err(fault) => {
                state.summary.failed.push(id);
                (self.tell)(Event::Failed(id, self.mask().fault(fault)));
            }
        }
        !state.unfinished[id]
    }

    async fn perform(&self, id: TaskId, holds_back: bool) -> Result<Done, Fault> {
        let (task, dry_run) = (&self.plan.tasks[id], self.settings.dry_run);
        let action = match self.with_captures(&task.action) {
            Ok(action) => action,
            Err(_) if dry_run => return Ok(Done::Skipped),
            Err(key) => return Err(Fault::new(format!("it needs {key}, which was not captured"))),
        };
        if resume::is_once_only(&action) {
            self.before_a_change(id).await;
        }
        let done = match &*action {
            Action::Apply(manifest) => return self.apply(id, manifest).await,
            Action::Join | Action::Skip(_) => return Ok(Done::Skipped),
            Action::Unread(cause) => return Err(Fault::new(cause)),
            // A wait that the user did not write would only say that nothing was written.
            Action::Await(_) if dry_run && task.part.is_none() => return Ok(Done::Skipped),
            Action::Await(wait) => self.wait(id, wait, holds_back).await?,
            Action::Delete(deletion) => match self.delete(id, deletion).await? {
                // The next run may have the flag that it takes.
                Done::Kept => return Ok(Done::Kept),
                done => done,
            },
            Action::Release(target) => self.release(id, target).await?,
            Action::Restart(target) => self.restart(id, target).await?,
            Action::Run(script) => self.script(id, script).await?,
            Action::Delay(duration) => tokio::time::sleep(*duration).map(|()| Done::Ran).await,
        };
        self.record.note_done(id, "");
        if resume::is_once_only(&action) {
            self.commit().await;
        }
        Ok(done)
    }

    /// Tells what `task` waits for, if that is news.
    fn waiting(&self, task: Option<TaskId>, reason: &str) {
        let key = task.unwrap_or(TaskId::MAX);
        let before = self.state.borrow_mut().waiting.insert(key, reason.into());
        if before.as_deref() != Some(reason) {
            (self.tell)(match task {
                Some(task) => Event::Waiting(task, self.mask().text(reason)),
                None => Event::Notice(format!("trying again: {reason}")),
            });
        }
    }

    /// What to hide in all that the cluster says.
    fn mask(&self) -> &Mask {
        self.mask.get_or_init(|| Mask::of_plan(self.plan))
    }

    fn left(&self, failed: &[TaskId]) -> Vec<TaskId> {
        let unfinished = &self.state.borrow().unfinished;
        let is_left =
            |&id: &TaskId| unfinished[id] && self.plan.tasks[id].is_work() && !failed.contains(&id);
        (0..unfinished.len()).filter(is_left).collect()
    }

    /// Leaves a record only if there is something to go on with, and then lets the next run in.
    async fn close(&self, summary: Option<&Summary>) {
        if !self.lease.is_ours() {
            return;
        }
        let recorded = match summary {
            Some(summary) if summary.succeeded() => self.briefly(|| self.record.remove()).await,
            Some(_) => self.briefly(|| self.record.save()).await,
            None => Ok(()),
        };
        if summary.is_some_and(Summary::succeeded) {
            self.settle_inventory(self.settings.is_deletion());
        }
        let listed = self.briefly(|| self.save_inventory()).await;
        let released = self.briefly(|| self.lease.release()).await;
        for (what, result) in [
            ("update the run's record", recorded),
            ("update the inventory", listed),
            ("release the Lease", released),
        ] {
            if let Err(refusal) = result {
                (self.tell)(Event::Notice(format!("could not {what}: {refusal}")));
            }
        }
    }
}

/// What tells an object from all others, at whatever version.
fn key(target: &Target) -> Target {
    target.beside(target.id.clone())
}
