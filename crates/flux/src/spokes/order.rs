//! The hub's units as a spoke sees them: those that apply to it, and those that order them.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use groundup_engine::stages::unit_term;
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Fact, Need, Relation};
use groundup_needs::Judge;

use crate::kinds::OPERATOR;
use crate::load::{Loaded, LoadedUnit, Role, Turn};
use crate::spec::{Health, KindSpec, is_suspended};

pub(super) struct HubOrder<'a> {
    hub: &'a Loaded,
    /// The units that can turn ready. A wait for any other is the hub's to report.
    active: BTreeMap<ObjectId, usize>,
}

/// A wait of one unit for another.
struct Wait<'a> {
    target: usize,
    relation: Relation,
    origin: &'a Origin,
}

/// The units that a unit declares in one go, and what it then waits for.
type Round<'a> = (Vec<usize>, Vec<Wait<'a>>);

impl<'a> HubOrder<'a> {
    pub(super) fn new(hub: &'a Loaded) -> Self {
        let is_active = |unit: &LoadedUnit| {
            let mut lineage = successors(Some(unit), |unit| Some(&hub.units[unit.parent?]));
            !lineage.any(|unit| is_suspended(&unit.object))
        };
        let active = hub.units.iter().enumerate().filter(|(_, unit)| is_active(unit));
        Self { hub, active: active.map(|(index, unit)| (unit.id(), index)).collect() }
    }

    /// The units of the spoke that the `remote` ones apply to, each with its position on the hub.
    pub(super) fn units_for(&self, remote: &[usize]) -> Vec<(usize, LoadedUnit)> {
        let kept = self.preceding(remote);
        let copy = |&index: &usize| {
            let original = &self.hub.units[index];
            let parent = original.parent.and_then(|parent| kept.binary_search(&parent).ok());
            let mut unit = LoadedUnit::new(original.object.clone(), parent);
            unit.spec.kube_config = None;
            unit.doubt.clone_from(&original.doubt);
            let is_ordinary = unit.object.group() != OPERATOR;
            unit.spec.depends_on.retain(|it| is_ordinary && self.active.contains_key(&it.id));
            match remote.binary_search(&index) {
                Ok(_) => take_contents(&mut unit, original),
                Err(_) => unit.role = Role::Ordering(self.turns(index, &kept)),
            }
            (index, unit)
        };
        kept.iter().map(copy).collect()
    }

    /// The `remote` units and all that they come after, in the hub's order.
    fn preceding(&self, remote: &[usize]) -> Vec<usize> {
        // Each unit, with whether another waits for it to be ready.
        let mut unvisited: Vec<(usize, bool)> = remote.iter().map(|&unit| (unit, true)).collect();
        let mut visited = BTreeSet::new();
        while let Some((index, is_awaited)) = unvisited.pop() {
            if !visited.insert((index, is_awaited)) {
                continue;
            }
            let unit = &self.hub.units[index];
            let rounds = if is_awaited { self.rounds(index) } else { Vec::new() };
            let waits = rounds.into_iter().flat_map(|(_, waits)| waits);
            unvisited.extend(waits.chain(self.dependencies(unit)).map(|wait| (wait.target, true)));
            // A root orders nothing, and the spoke may get one of the same name.
            let orders = |parent: &usize| {
                let parent = &self.hub.units[*parent];
                parent.parent.is_some() || is_suspended(&parent.object)
            };
            let has_steps = |parent: usize| self.hub.units[parent].sets.len() > 1;
            unvisited.extend(unit.parent.filter(orders).map(|parent| (parent, has_steps(parent))));
        }
        Vec::from_iter(BTreeSet::from_iter(visited.into_iter().map(|(unit, _)| unit)))
    }

    fn turns(&self, index: usize, kept: &[usize]) -> Vec<Turn> {
        let (units, is_kept) = (&self.hub.units, |unit: &usize| kept.binary_search(unit).is_ok());
        let need = |wait: Wait| {
            let id = units[wait.target].id();
            let statement = wait.relation.between(unit_term(&units[index].object), &id);
            Need::declared(Fact::Ready(id), statement, wait.origin)
        };
        let turn = |(declared, waits): Round| Turn {
            declares: declared
                .into_iter()
                .filter(is_kept)
                .map(|it| units[it].object.clone())
                .collect(),
            awaits: waits.into_iter().filter(|wait| is_kept(&wait.target)).map(need).collect(),
        };
        // The dependencies of a ResourceSet may be any objects, and so are no ordinary `dependsOn`.
        let first = (units[index].object.group() == OPERATOR)
            .then(|| (Vec::new(), self.dependencies(&units[index])));
        first.into_iter().chain(self.rounds(index)).map(turn).collect()
    }

    fn dependencies(&self, unit: &'a LoadedUnit) -> Vec<Wait<'a>> {
        let awaited = unit.spec.depends_on.iter().filter_map(|entry| {
            let id = match unit.object.group() {
                OPERATOR => entry.ready.then(|| entry.any_object())?,
                _ => entry.id.clone(),
            };
            self.wait(&id, Relation::DependsOn, &entry.target.entry.origin)
        });
        awaited.collect()
    }

    fn rounds(&self, index: usize) -> Vec<Round<'a>> {
        let (hub, unit) = (self.hub, &self.hub.units[index]);
        let installed = unit.install.as_ref().map(|install| Vec::from_iter(install.objects()));
        let sets = unit.sets.iter().map(Vec::from_iter).chain(installed);
        let round = |(step, objects): (usize, Vec<&Object>)| {
            let ids: BTreeSet<ObjectId> = objects.iter().map(|object| object.id()).collect();
            let is_declared = |child: &usize| {
                hub.units[*child].parent == Some(index) && ids.contains(&hub.units[*child].id())
            };
            let declared = Vec::from_iter((index + 1..hub.units.len()).filter(is_declared));
            let for_all = |origin: &'a Origin| -> Vec<Wait<'a>> {
                let awaited = objects.iter().filter(|it| hub.installation.awaits(&unit.object, it));
                let ids = awaited.map(|object| object.id()).filter(|id| *id != unit.id());
                ids.filter_map(|id| self.wait(&id, Relation::WaitsFor, origin)).collect()
            };
            let waits = match (&unit.spec.kind, unit.spec.health()) {
                (KindSpec::HelmRelease(spec), _) => {
                    let judge = hub.installation.judge(&unit.object, spec);
                    let waits = spec.install.waits() && judge != Judge::Helm3;
                    if waits { for_all(unit.object.place()) } else { Vec::new() }
                }
                (KindSpec::ResourceSet(spec), _) if step + 1 < unit.sets.len() => {
                    for_all(&spec.steps[step].origin)
                }
                (_, Health::All(origin)) => for_all(origin),
                (_, Health::Listed(checks)) => checks
                    .iter()
                    .filter(|check| check.id() != unit.id())
                    .filter_map(|it| self.wait(&it.id(), Relation::HealthChecks, &it.entry.origin))
                    .collect(),
            };
            (declared, waits)
        };
        sets.enumerate().map(round).collect()
    }

    fn wait(&self, id: &ObjectId, relation: Relation, origin: &'a Origin) -> Option<Wait<'a>> {
        Some(Wait { target: *self.active.get(id)?, relation, origin })
    }
}

fn take_contents(unit: &mut LoadedUnit, original: &LoadedUnit) {
    unit.role = Role::Remote;
    unit.sets.clone_from(&original.sent);
    unit.unseen.clone_from(&original.unseen);
    unit.blind_spots.clone_from(&original.blind_spots);
    unit.top.clone_from(&original.top);
}
