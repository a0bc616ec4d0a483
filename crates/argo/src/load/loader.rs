//! What is known so far while Applications are loaded.

use std::sync::Mutex;

use groundup_catalogue::defaulted;
use groundup_manifest::{Object, ObjectId};
use groundup_model::Unseen;
use groundup_needs::{BlindSpot, Inventory, Platform};
use groundup_repo::charts::{Files, Install, Request};
use groundup_repo::{Census, Repository};
use rustc_hash::FxHashMap;

use super::addresses::Addresses;
use super::loaded::{LoadedUnit, Release};
use super::registered::{Registered, with_configured};
use crate::settings::Settings;
use crate::spec::Strategy;
use crate::start::Start;

/// The state of one pass over the Applications below a start.
pub(super) struct Loader<'a> {
    pub repository: &'a Repository,
    pub start: &'a Start,
    /// If set, only the folders that it accepts are read, and no published chart.
    pub only: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
    /// The APIs that nothing ever serves, as far as is known, and those that charts have asked for.
    pub unserved: &'a [String],
    pub asked: Mutex<Vec<String>>,
    pub settings: &'a Settings,
    pub addresses: Addresses,
    /// Knows which kinds are cluster-scoped.
    pub scopes: Inventory<'a>,
    pub clusters: Vec<Registered>,
    /// The destination names by which the roots mean the cluster where Argo CD runs.
    pub aliases: Vec<String>,
    pub units: Vec<LoadedUnit>,
    /// Each unit, by the cluster that it lies in and its name.
    pub known: FxHashMap<(Option<String>, ObjectId), usize>,
    /// The units that are still to be read.
    pub unread: Vec<usize>,
    pub by_hand: Vec<Object>,
    /// The charts among what is applied by hand, and then what could not be read of it.
    pub installed: Vec<Release>,
    pub unseen: Vec<Unseen>,
    pub blind_spots: Vec<BlindSpot>,
    pub census: Census,
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        repository: &'a Repository,
        start: &'a Start,
        settings: &'a Settings,
    ) -> Self {
        let written = start.scan.cluster_secrets.iter().map(Registered::of);
        let clusters = written.chain(Registered::by_the_bootstrap(start)).collect();
        Self {
            repository,
            start,
            only: None,
            unserved: &[],
            asked: Mutex::default(),
            settings,
            addresses: Addresses::new(repository, &start.scan.units),
            scopes: Inventory::new(&repository.catalogue, Platform::default(), Vec::new()),
            clusters: with_configured(clusters, &start.config),
            aliases: Vec::new(),
            units: Vec::new(),
            known: FxHashMap::default(),
            unread: Vec::new(),
            by_hand: Vec::new(),
            installed: Vec::new(),
            unseen: Vec::new(),
            blind_spots: Vec::new(),
            census: Census::default(),
        }
    }

    /// The strategy of `unit`, if it is an ApplicationSet whose RollingSync is in force.
    pub(super) fn rollout<'u>(&self, unit: &'u LoadedUnit) -> Option<&'u Strategy> {
        let strategy = &unit.spec.set.as_ref()?.strategy;
        (!strategy.steps.is_empty() && self.settings.progressive_syncs() != Some(false))
            .then_some(strategy)
    }

    /// The objects that are applied to the cluster where Argo CD runs.
    pub(super) fn applied_at_home(&self) -> impl Iterator<Item = &Object> {
        let units = self.units.iter().filter(|unit| unit.destination.is_none());
        units.flat_map(LoadedUnit::objects).chain(&self.by_hand)
    }

    /// `object`, in `namespace` unless it names another or can be in none.
    pub(super) fn placed(&self, object: Object, namespace: &str) -> Object {
        let id = self.scopes.canonical(object.group_kind().named(namespace, ""));
        defaulted(object, &id.namespace)
    }

    pub(super) fn render(&self, request: Request, files: &Files) -> Install {
        let Self { repository, unserved, .. } = self;
        let (install, asked) = repository.renders.get(repository, request, files, unserved);
        self.asked().extend(asked);
        install
    }

    pub(super) fn asked(&self) -> std::sync::MutexGuard<'_, Vec<String>> {
        self.asked.lock().expect("no thread panics while it holds the lock")
    }
}

/// With templates, Applications can create new ones without end.
pub(super) const MAX_UNITS: usize = 10_000;
