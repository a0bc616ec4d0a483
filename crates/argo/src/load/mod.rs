//! Follows the roots to all the Applications below them, and generates the manifests of each.

mod addresses;
mod destinations;
mod entry;
mod given;
mod health;
mod loaded;
mod refusals;
mod register;
mod set;
mod settings;
mod source;
mod tasks;

use std::sync::Mutex;

use globset::{GlobBuilder, GlobMatcher};
use groundup_manifest::{Error, Object, ObjectId};
use groundup_model::{Api, Unseen};
use groundup_needs::{BlindSpot, Inventory, Platform};
use groundup_repo::baseline::Baseline;
use groundup_repo::charts::{Files, Install, Request};
use groundup_repo::{Census, Repository};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::addresses::Addresses;
pub(crate) use self::destinations::is_cluster_secret;
use self::destinations::{Registered, destination};
pub(crate) use self::health::Health;
pub(crate) use self::loaded::{Loaded, LoadedUnit, Release, inventory};
pub(crate) use self::settings::Script;
use self::settings::Settings;
use self::source::Reading;
pub(crate) use self::tasks::{HOOK, OPTIONS, Phase, Task, WAVE, defined_kind};
use crate::discover::Start;
use crate::kinds::is_unit;

/// Templates can make each Application bring new ones for ever.
const MAX_UNITS: usize = 10_000;
const MAX_NESTING: usize = 64;

struct Loader<'a> {
    repository: &'a Repository,
    start: &'a Start,
    /// If set, only the folders that it accepts are read, and no published chart.
    only: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
    /// The APIs that nothing ever serves, as far as is known, and those that charts have asked for.
    unserved: &'a [String],
    asked: Mutex<Vec<String>>,
    settings: Settings,
    addresses: Addresses,
    /// Knows which kinds are cluster-scoped.
    scopes: Inventory<'a>,
    clusters: Vec<Registered>,
    /// What the roots call the cluster where Argo CD runs.
    aliases: Vec<String>,
    units: Vec<LoadedUnit>,
    /// Each unit, by the cluster that it lies in and its name.
    known: FxHashMap<(Option<String>, ObjectId), usize>,
    unread: Vec<usize>,
    by_hand: Vec<Object>,
    /// The charts, and the gaps, in what is applied by hand.
    installed: Vec<Release>,
    unseen: Vec<Unseen>,
    blind_spots: Vec<BlindSpot>,
    census: Census,
}

/// Each cluster that one Argo CD syncs to, and what stands before it starts.
pub(crate) fn load(
    repository: &Repository,
    start: &Start,
) -> Result<(Vec<Loaded>, Baseline), Error> {
    // Charts ask for APIs that other charts bring. So all are first taken to be served, and the
    // reading is repeated if one is not. Renders that this leaves alone come from the cache.
    let first = Loader::run(repository, start, None, &[]);
    let baseline = first.baseline()?;
    let mut unserved = std::mem::take(&mut *first.asked());
    if !unserved.is_empty() {
        let inventory = inventory(repository, &baseline, &first.units);
        unserved.retain(|api| !inventory.ever_serves(&Api::parse(api)));
    }
    let loader =
        if unserved.is_empty() { first } else { Loader::run(repository, start, None, &unserved) };
    let health =
        Health { catalogue: repository.catalogue.clone(), scripts: loader.settings.scripts };
    Ok((destinations::split(&start.name, &loader.by_hand, &loader.units, &health), baseline))
}

/// The units below `start`, as far as the folders that `only` accepts show them.
pub(super) fn survey(
    repository: &Repository,
    start: &Start,
    only: &(dyn Fn(&str) -> bool + Sync),
) -> Vec<LoadedUnit> {
    Loader::run(repository, start, Some(only), &[]).units
}

impl<'a> Loader<'a> {
    fn run(
        repository: &'a Repository,
        start: &'a Start,
        only: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
        unserved: &'a [String],
    ) -> Self {
        let settings = || Settings::find(&repository.tree, &start.site());
        let mut loader = Self {
            repository,
            start,
            only,
            unserved,
            asked: Mutex::default(),
            settings: if only.is_some() { Settings::default() } else { settings() },
            addresses: Addresses::new(repository, &start.clues.units),
            scopes: Inventory::new(&repository.catalogue, Platform::default(), Vec::new()),
            clusters: start.clues.cluster_secrets.iter().map(Registered::of).collect(),
            aliases: Vec::new(),
            units: Vec::new(),
            known: FxHashMap::default(),
            unread: Vec::new(),
            by_hand: Vec::new(),
            installed: Vec::new(),
            unseen: Vec::new(),
            blind_spots: Vec::new(),
            census: Census::default(),
        };
        start.entries.iter().for_each(|entry| loader.enter(entry));
        while !loader.unread.is_empty() {
            loader.read_more();
        }
        loader
    }

    /// Reads a generation of units. Those that ask for the clusters wait while any other unit may
    /// still declare one.
    fn read_more(&mut self) {
        let (mut later, mut now): (Vec<usize>, Vec<usize>) =
            self.unread.iter().partition(|&&it| set::asks_for_clusters(&self.units[it].object));
        if now.is_empty() {
            now.append(&mut later);
        }
        self.unread = later;
        let objects: Vec<&Object> = now.iter().map(|&it| &self.units[it].object).collect();
        self.addresses.learn(&self.repository.tree, &objects);
        let read = |&index: &usize| {
            let mut unit = self.units[index].clone();
            match unit.is_a_set() {
                true => set::generate(self, &mut unit),
                false => Reading::new(self, &mut unit).sources(),
            }
            (index, unit)
        };
        let generation: Vec<_> = now.par_iter().map(read).collect();
        // Which of them were read in time is a matter of chance, so none counts.
        if let Some(excess) = self.census.excess() {
            for index in now {
                let at = self.units[index].object.place().clone();
                self.units[index].miss("the manifests", &excess, &at, "");
            }
            return;
        }
        for (index, unit) in generation {
            self.units[index] = unit;
            self.finish(index);
        }
    }

    /// Adds a root that has been read.
    fn add_root(&mut self, root: LoadedUnit) {
        self.units.push(root);
        self.finish(self.units.len() - 1);
    }

    /// Orders the tasks of a unit that has been read, and queues the units among them.
    fn finish(&mut self, index: usize) {
        let too_deep = std::iter::successors(Some(index), |&it| self.units[it].parent)
            .nth(MAX_NESTING)
            .is_some();
        let too_many = self.units.len() > MAX_UNITS;
        let unit = &mut self.units[index];
        let (found, namespace) = (std::mem::take(&mut unit.tasks), unit.namespace().to_owned());
        if too_deep || too_many {
            let (why, at) = ("Applications bring others without end", unit.object.place().clone());
            return unit.miss("the manifests", why, &at, "");
        }
        unit.faults.extend(refusals::without_a_namespace(unit, &found, &self.scopes));
        let is_a_set = unit.is_a_set();
        let placed: Vec<Task> = found
            .into_iter()
            .map(|it| Task { object: self.placed(it.object, &namespace), ..it })
            .collect();
        // A set's Applications are registered as it made them, so that two of one name are noticed.
        let generated = is_a_set.then(|| placed.clone());
        let tasks = tasks::ordered(placed, &namespace);
        let secrets = tasks.iter().map(|it| &it.object).filter(|it| is_cluster_secret(it));
        self.clusters.extend(secrets.map(Registered::of));

        let unit = &mut self.units[index];
        let mut named = destination(&unit.object, &self.clusters);
        if unit.parent.is_none() && tasks.iter().any(|it| is_unit(&it.object)) {
            // Only the Argo CD that has the root would act on its children.
            self.aliases.extend(named.take());
        }
        if let Some(other) = named.filter(|it| !self.aliases.contains(it)) {
            unit.destination = Some(other);
        }
        for task in generated.as_ref().unwrap_or(&tasks) {
            self.register(Some(index), &task.object);
        }
        self.units[index].tasks = tasks;
    }

    fn render(&self, request: Request, files: &Files) -> Install {
        let Self { repository, unserved, .. } = self;
        let (install, asked) = repository.renders.get(repository, request, files, unserved);
        self.asked().extend(asked);
        install
    }

    fn asked(&self) -> std::sync::MutexGuard<'_, Vec<String>> {
        self.asked.lock().expect("no thread panics while it holds the lock")
    }
}

/// A pattern in which `*` stops at a slash only if it is `strict`.
fn glob(pattern: &str, strict: bool) -> Option<GlobMatcher> {
    let pattern = if strict { pattern.into() } else { pattern.replace("**", "*") };
    let built = GlobBuilder::new(&pattern).literal_separator(strict).empty_alternates(true).build();
    built.ok().map(|it| it.compile_matcher())
}
