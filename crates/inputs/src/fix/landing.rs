//! Whether the guards that a move needs have reached the clusters, as far as Git shows.
//!
//! Flux looks for the guard on the live object. So what counts is what a cluster builds from the
//! revision that it follows, and not what the working tree holds.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use groundup_fetch::{Checkout, GitReference, Revision, Wanted};
use groundup_manifest::{Object, ObjectId};
use groundup_needs::symbol;

use super::flux::{dependency, is_guarded, prunes};
use super::world::{World, with_a_pruning_root};
use crate::flux::{self, KUSTOMIZE, Loaded, LoadedUnit, is_suspended, source_id};
use crate::git_url::normalized;
use crate::repository::Repository;
use crate::stages::short;

/// An object that its Kustomization would delete if it moved now.
pub(super) struct Wait {
    pub cluster: usize,
    pub object: ObjectId,
    pub reason: Reason,
}

/// Why a guard is not known to be on the cluster.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    /// Outside Git, it was not there when the run began.
    Unwritten,
    /// This ref lacks it.
    Unmerged(String),
    /// The checkout lacks what the cluster follows.
    Unfetched(GitReference),
    /// Git failed, or the revision does not load.
    Unreadable(String),
    /// This is suspended, and so applies no new commit.
    Suspended(ObjectId),
}

/// What a cluster is taken to run, and the reason to give for a guard that this lacks.
type Deployed = Result<(Loaded, Reason), Reason>;

pub(super) struct Landing<'a> {
    repository: &'a Repository<'a>,
    /// The files as they were when the run began.
    start: &'a World,
    /// By cluster and source.
    deployed: RefCell<BTreeMap<(usize, ObjectId), Option<Deployed>>>,
}

impl<'a> Landing<'a> {
    pub(super) fn new(repository: &'a Repository<'a>, start: &'a World) -> Self {
        Self { repository, start, deployed: RefCell::default() }
    }

    /// What must happen before these objects may leave the Kustomizations that they have in `before`.
    pub(super) fn waits(&self, before: &World, leaving: &[(usize, ObjectId)]) -> Vec<Wait> {
        let wait = |(cluster, object): &(usize, ObjectId)| {
            let current = &before.clusters[*cluster].0;
            let mut units = holders(current, object).map(|(unit, _)| unit);
            let reason = units.find_map(|unit| self.reason(*cluster, current, unit, object))?;
            Some(Wait { cluster: *cluster, object: object.clone(), reason })
        };
        leaving.iter().filter_map(wait).collect()
    }

    fn reason(
        &self,
        cluster: usize,
        current: &Loaded,
        unit: &Object,
        object: &ObjectId,
    ) -> Option<Reason> {
        let source = source_id(unit, unit.at("spec.sourceRef"));
        let mut cache = self.deployed.borrow_mut();
        let deployed = cache.entry((cluster, source.clone()));
        let deployed = deployed.or_insert_with(|| self.load(cluster, current.get(&source)));
        let (deployed, lacking) = match &*deployed {
            None => (&self.start.clusters[cluster].0, &Reason::Unwritten),
            Some(Ok((loaded, lacking))) => (loaded, lacking),
            Some(Err(reason)) => return prunes(unit).then(|| reason.clone()),
        };
        let mut held = holders(deployed, object).peekable();
        if held.peek().is_none() {
            // The cluster never got it, unless it lies in a part that could not be built.
            let is_unread = |old: &LoadedUnit| {
                !old.faults.is_empty() || (old.object.id() == unit.id() && !old.unseen.is_empty())
            };
            return (prunes(unit) && deployed.units.iter().any(is_unread)).then(|| lacking.clone());
        }
        // A change of `prune` races with the move that it is merged with, so either value counts.
        let mut at_risk =
            held.filter(|(old, _)| prunes(old) || current.get(&old.id()).is_some_and(prunes));
        at_risk.find_map(|(old, copy)| match is_guarded(copy) {
            true => suspension(deployed, old).map(Reason::Suspended),
            false => Some(lacking.clone()),
        })
    }

    /// The cluster, built from the revision that `source` follows. `None` outside Git.
    fn load(&self, cluster: usize, source: Option<&Object>) -> Option<Deployed> {
        let checkout = Checkout::around(&self.repository.folder)?;
        match checkout.leaves_out(&self.repository.folder) {
            Ok(true) => None,
            Ok(false) => Some(self.load_from(&checkout, cluster, source)),
            Err(error) => Some(Err(unreadable(error))),
        }
    }

    fn load_from(&self, checkout: &Checkout, cluster: usize, source: Option<&Object>) -> Deployed {
        let (url, reference) = followed(source);
        let resolved =
            checkout.resolve(&reference, |remote| normalized(remote) == normalized(&url));
        let name = resolved.map_err(unreadable)?.ok_or(Reason::Unfetched(reference))?;
        let lacking = Reason::Unmerged(name.clone());
        let revision = Revision::check_out(&self.repository.folder, &name).map_err(unreadable)?;

        let mut then = self.repository.clone();
        then.folder =
            revision.counterpart(&self.repository.folder).ok_or_else(|| lacking.clone())?;
        then.tree = Arc::new(crate::read_tree(&then.folder, &[]).map_err(unreadable)?);
        then.shared = Arc::default();
        let cluster = &self.start.clusters[cluster].1;
        let (loaded, _) = flux::load(&then, cluster).map_err(unreadable)?;
        Ok((with_a_pruning_root(loaded, cluster), lacking))
    }
}

/// The objects that a Kustomization applies in `before`, and no longer in `after`, each with its
/// cluster.
pub(super) fn leaving(before: &World, after: &World) -> Vec<(usize, ObjectId)> {
    let mut leaving = BTreeSet::new();
    for (cluster, (old, new)) in before.clusters.iter().zip(&after.clusters).enumerate() {
        let (old, new) = (holdings(&old.0), holdings(&new.0));
        leaving.extend(old.difference(&new).map(|(_, object)| (cluster, object.clone())));
    }
    Vec::from_iter(leaving)
}

/// What to mind when the move of `guarded` is merged. An object that neither waits nor has a guard
/// yet was never on the cluster.
pub(super) fn caution(world: &World, guarded: &[(usize, ObjectId)], waits: bool) -> Option<String> {
    let mut held =
        guarded.iter().flat_map(|(cluster, id)| holders(&world.clusters[*cluster].0, id));
    let (unit, object) = held.find(|(_, object)| waits || is_guarded(object))?;
    Some(format!(
        "{} would delete {} as it moves, but for its guard against pruning. Merge the move only once {} has reconciled that guard.",
        short(unit),
        object.id(),
        unit.name()
    ))
}

/// One line for each reason among `waits`.
pub(super) fn describe(waits: &[Wait]) -> Vec<String> {
    let mut by_reason: BTreeMap<&Reason, BTreeSet<&ObjectId>> = BTreeMap::new();
    for wait in waits {
        by_reason.entry(&wait.reason).or_default().insert(&wait.object);
    }
    let line = |(reason, objects): (&Reason, BTreeSet<&ObjectId>)| {
        let first = objects.first()?;
        Some(match objects.len() - 1 {
            0 => format!("the guard on {first} {reason}"),
            more => format!("the guard on {first} and {more} more {reason}"),
        })
    };
    by_reason.into_iter().filter_map(line).collect()
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unwritten => f.write_str("to be merged and reconciled"),
            Self::Unmerged(name) => {
                match name.strip_prefix("refs/").and_then(|rest| rest.split_once('/')) {
                    Some(("heads", branch)) => write!(f, "to be committed on branch {branch}"),
                    Some(("remotes", branch)) => {
                        write!(f, "to be on {branch}: push or merge it, and fetch")
                    }
                    Some(("tags", tag)) => {
                        write!(f, "to be in the tag that the cluster follows, now {tag}")
                    }
                    _ => write!(f, "to be in the revision that the cluster follows, now {name}"),
                }
            }
            Self::Unfetched(reference) => {
                let followed = match reference {
                    GitReference::Default => "the default branch".into(),
                    GitReference::Branch(name) => format!("branch {name}"),
                    GitReference::Tag(name) => format!("tag {name}"),
                    GitReference::Semver(range) => format!("a tag in the range {range}"),
                    GitReference::Name(name) | GitReference::Commit(name) => name.clone(),
                };
                write!(f, "to be on {followed}, which this checkout lacks: commit or fetch it")
            }
            Self::Unreadable(cause) => {
                write!(
                    f,
                    "to be in the revision that the cluster follows, which cannot be read: {cause}"
                )
            }
            Self::Suspended(id) => {
                write!(f, "to be applied, which it is not while {id} is suspended")
            }
        }
    }
}

fn unreadable(cause: impl fmt::Display) -> Reason {
    Reason::Unreadable(cause.to_string())
}

/// The URL of `source`, and what it follows. An artifact is taken to be made of the default branch.
fn followed(source: Option<&Object>) -> (String, GitReference) {
    let is_known = |source: &&Object| {
        source.at("spec.url").non_empty().is_some()
            && source.at("spec.ref").leaves().all(|field| !symbol::is_in(field.text()))
    };
    match source.filter(is_known).map(flux::wanted) {
        Some(Ok(Wanted::Git { url, reference })) => (url, reference),
        _ => (String::new(), GitReference::Default),
    }
}

/// Each Kustomization, with each object that it applies.
fn applied(loaded: &Loaded) -> impl Iterator<Item = (&Object, &Object)> {
    let kustomizations = loaded.units.iter().filter(|unit| unit.object.group() == KUSTOMIZE);
    kustomizations.flat_map(|unit| unit.objects().map(|object| (&unit.object, object)))
}

fn holdings(loaded: &Loaded) -> BTreeSet<(ObjectId, ObjectId)> {
    applied(loaded).map(|(unit, object)| (unit.id(), object.id())).collect()
}

fn holders<'l>(
    loaded: &'l Loaded,
    id: &ObjectId,
) -> impl Iterator<Item = (&'l Object, &'l Object)> {
    applied(loaded).filter(|(_, object)| object.id() == *id)
}

/// What keeps `unit` from applying a new commit: itself, its source, or what it depends on.
fn suspension(loaded: &Loaded, unit: &Object) -> Option<ObjectId> {
    let (mut unvisited, mut visited) = (vec![unit], BTreeSet::new());
    while let Some(object) = unvisited.pop() {
        if is_suspended(object) {
            return Some(object.id());
        }
        let dependencies = object.at("spec.dependsOn").items().iter();
        let awaited = dependencies.map(|entry| dependency(object, entry));
        let awaited = awaited.chain([source_id(object, object.at("spec.sourceRef"))]);
        unvisited.extend(
            awaited.filter(|id| visited.insert(id.clone())).filter_map(|id| loaded.get(&id)),
        );
    }
    None
}
