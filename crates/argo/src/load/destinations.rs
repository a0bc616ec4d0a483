//! The clusters that Argo CD knows, and what goes to each.

use std::collections::BTreeSet;

use groundup_manifest::secret::expose;
use groundup_manifest::{Node, Object};
use groundup_needs::{Contents, symbol};
use groundup_repo::config_data;

use super::{Health, Loaded, LoadedUnit};
use crate::kinds::GROUP;

pub(super) const OWN_NAME: &str = "in-cluster";
pub(super) const OWN_SERVER: &str = "https://kubernetes.default.svc";

pub(crate) fn is_cluster_secret(object: &Object) -> bool {
    object.is("", "Secret") && object.label("argocd.argoproj.io/secret-type") == Some("cluster")
}

/// A cluster, as its Secret declares it. Its credentials are never read.
pub(super) struct Registered {
    pub name: String,
    pub server: String,
    pub project: String,
    pub metadata: Node,
}

impl Registered {
    pub(super) fn of(secret: &Object) -> Self {
        let data = config_data(secret).unwrap_or_default();
        // These keys are no secret: Applications spell them out to name their destination.
        let value = |key: &str| {
            let (_, value) = data.iter().rfind(|(name, _)| *name == key)?;
            Some(expose(value.as_ref()?.non_empty()?).into_owned())
        };
        let unknown = |key: &str, own: &str| match secret.name().contains(OWN_NAME) {
            true => own.to_owned(),
            false => format!("${{{key} of {}}}", secret.name()),
        };
        Self {
            name: value("name").unwrap_or_else(|| unknown("name", OWN_NAME)),
            server: value("server").unwrap_or_else(|| unknown("server", OWN_SERVER)),
            project: value("project").unwrap_or_default(),
            metadata: secret["metadata"].clone(),
        }
    }

    pub(super) fn is_own(&self) -> bool {
        is_own_server(&self.server)
    }
}

/// The name of the cluster that `application` syncs to, unless that is where its Argo CD runs.
pub(super) fn destination(application: &Object, clusters: &[Registered]) -> Option<String> {
    let [name, server] =
        ["name", "server"].map(|key| application.at("spec.destination")[key].text());
    let known = clusters.iter().find(|it| it.name == name || it.server == server);
    match known {
        Some(cluster) => (!cluster.is_own()).then(|| cluster.name.clone()),
        None if name == OWN_NAME || is_own_server(server) => None,
        None if symbol::is_in(name) && !clusters.iter().any(Registered::is_own) => None,
        None => [name, server].into_iter().find(|it| !it.is_empty()).map(String::from),
    }
}

fn is_own_server(server: &str) -> bool {
    server.starts_with("https://kubernetes.default")
}

/// The cluster where Argo CD starts, and then each other destination.
pub(super) fn split(
    name: &str,
    by_hand: &[Object],
    units: &[LoadedUnit],
    health: &Health,
) -> Vec<Loaded> {
    let destinations: BTreeSet<Option<&String>> =
        units.iter().map(|it| it.destination.as_ref()).chain([None]).collect();
    let cluster = |destination: Option<&String>| Loaded {
        name: destination.map_or(name.into(), |it| format!("{name} -> {it}")),
        by_hand: by_hand.to_vec(),
        units: bound_for(units, destination),
        health: health.clone(),
        home_is_partly_unread: destination.is_some()
            && units.iter().any(|it| {
                it.destination.is_none()
                    && it.blind_spots.iter().any(|it| {
                        matches!(it.contents, Contents::Manifests { may_hold_units: true, .. })
                    })
            }),
    };
    destinations.into_iter().map(cluster).filter(|it| !it.units.is_empty()).collect()
}

/// The units that sync to `destination`, and of those that create them or their projects, just that.
fn bound_for(units: &[LoadedUnit], destination: Option<&String>) -> Vec<LoadedUnit> {
    let is_bound = |it: &LoadedUnit| it.destination.as_ref() == destination;
    let projects: BTreeSet<&str> = units
        .iter()
        .filter(|it| is_bound(it))
        .map(|it| it.object.at("spec.project").text())
        .collect();
    let is_a_project = |it: &Object| {
        it.is(GROUP, "AppProject") && it.name() != "default" && projects.contains(it.name())
    };
    let brings_one = |it: &LoadedUnit| it.destination.is_none() && it.objects().any(is_a_project);
    let mut kept: Vec<bool> = units.iter().map(|it| is_bound(it) || brings_one(it)).collect();
    for (index, unit) in units.iter().enumerate().rev() {
        if let Some(parent) = unit.parent {
            kept[parent] |= kept[index];
        }
    }
    let kept: Vec<usize> = (0..units.len()).filter(|&index| kept[index]).collect();
    let reduced = |&index: &usize| {
        let whole = &units[index];
        let parent = whole.parent.and_then(|parent| kept.binary_search(&parent).ok());
        if is_bound(whole) {
            return LoadedUnit { parent, ..whole.clone() };
        }
        let children = kept.iter().map(|&it| &units[it]).filter(|it| it.parent == Some(index));
        let children: BTreeSet<_> = children.map(|it| it.object.id()).collect();
        LoadedUnit {
            assumed: whole.assumed,
            destination: whole.destination.clone(),
            elsewhere: true,
            unseen: if whole.is_a_set() { whole.unseen.clone() } else { Vec::new() },
            blind_spots: if whole.is_a_set() { whole.blind_spots.clone() } else { Vec::new() },
            policy: whole.policy.clone(),
            tasks: whole
                .tasks
                .iter()
                .filter(|it| children.contains(&it.object.id()) || is_a_project(&it.object))
                .cloned()
                .collect(),
            ..LoadedUnit::new(whole.object.clone(), parent)
        }
    };
    kept.iter().map(reduced).collect()
}
