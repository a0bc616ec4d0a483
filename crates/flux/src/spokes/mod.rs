//! The clusters that units reach by `kubeConfig`.
//!
//! Such a unit runs on the hub: its order, its source, its variables and values and its build are
//! needs there. It applies, waits, impersonates and stores Helm's record on the spoke.

mod name;
mod order;
mod provisioning;

use std::collections::{BTreeMap, BTreeSet};

use groundup_manifest::{ObjectId, SmolStr};
use groundup_model::{Class, Finding, Obstacle, Outcome, Part, UnitState, Unseen};

use self::order::HubOrder;
pub(crate) use self::provisioning::allow_for_provisioning;
use crate::load::{self, Loaded, Loader, Role};

/// Each spoke takes a pass over the hub, and a template can make any number.
const MAX_SPOKES: usize = 1_000;

/// The Secret or ConfigMap of a `kubeConfig`, and the key in it. Units that share one share a cluster.
type Access = (ObjectId, SmolStr);

/// A cluster that the hub applies to.
pub(crate) struct Spoke {
    /// What its owner calls it.
    pub name: String,
    /// The Secret or ConfigMap on the hub that leads there.
    pub kube_config: ObjectId,
    /// Another `kubeConfig` of the hub may lead to the same cluster.
    pub may_have_an_alias: bool,
    /// Each HelmRelease that the hub installs there, by its position on the hub and on the spoke.
    pub releases: Vec<(usize, usize)>,
}

/// Each spoke of `hub`, loaded but for the contents of charts.
pub(crate) fn split_off<'a>(hub: &mut Loader<'a>) -> Vec<(Spoke, Loader<'a>)> {
    let mut groups: BTreeMap<Access, Vec<usize>> = BTreeMap::new();
    for (index, unit) in hub.loaded.units.iter().enumerate() {
        if let Some(config) = &unit.spec.kube_config {
            groups.entry((config.id.clone(), config.key.clone())).or_default().push(index);
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    let excess = groups.keys().nth(MAX_SPOKES).cloned().map(|first| groups.split_off(&first));
    for &unit in excess.iter().flat_map(BTreeMap::values).flatten() {
        hub.loaded.units[unit].leave_its_spoke_unseen();
    }
    let order = HubOrder::new(&hub.loaded);
    let names = name::of_all(&Vec::from_iter(groups.keys()));
    let mut spokes = Vec::new();
    for (((kube_config, _), remote), name) in groups.iter().zip(names) {
        let (positions, units): (Vec<usize>, Vec<_>) = order.units_for(remote).into_iter().unzip();
        let is_of_another_spoke = |position: &usize| {
            hub.loaded.units[*position].spec.kube_config.is_some()
                && remote.binary_search(position).is_err()
        };
        // A Secret is copied to each namespace that has units for its cluster.
        let is_a_copy = |(other, _): &Access| {
            other != kube_config && other.name == kube_config.name && name::is_telling(&other.name)
        };
        let releases = remote.iter().filter(|&&unit| hub.loaded.units[unit].is_a_release());
        let spoke = Spoke {
            name,
            kube_config: kube_config.clone(),
            may_have_an_alias: positions.iter().any(is_of_another_spoke)
                || groups.keys().any(is_a_copy),
            releases: releases
                .filter_map(|unit| Some((*unit, positions.binary_search(unit).ok()?)))
                .collect(),
        };
        spokes.push((spoke, load::start_spoke(hub, units)));
    }
    for &unit in groups.values().flatten() {
        let unit = &mut hub.loaded.units[unit];
        (unit.sent, unit.unseen, unit.blind_spots) = Default::default();
    }
    spokes
}

/// Leaves the hub's faults to the hub. A cycle of nothing but its order shows on both clusters, and
/// a spoke that it holds back is not proven to come up.
pub(crate) fn leave_to_the_hub(spoke: &mut Outcome, loaded: &Loaded, hub: &Outcome) {
    let is_a_cycle = |finding: &&Finding| finding.class == Class::Deadlock;
    let is_on_the_hub = |finding: &Finding| {
        let links = || hub.findings.iter().filter(is_a_cycle).flat_map(|cycle| &cycle.chain);
        is_a_cycle(&finding) && finding.chain.iter().all(|own| links().any(|link| link == own))
    };
    spoke.findings.retain(|finding| !is_on_the_hub(finding));

    let blocked = hub.units.iter().filter(|(_, state)| *state == UnitState::Blocked);
    let blocked: BTreeSet<&ObjectId> = blocked.map(|(unit, _)| &unit.id).collect();
    let mut remote = loaded.units.iter().filter(|unit| matches!(unit.role, Role::Remote));
    let held_back = remote.find(|unit| blocked.contains(&unit.id())).map(|unit| {
        Unseen::new(Part::Object(unit.id()), Obstacle::BlockedOnTheHub, unit.object.place())
    });
    spoke.unseen.extend(held_back);
}
