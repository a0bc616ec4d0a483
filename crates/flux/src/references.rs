//! The ConfigMaps and Secrets that a unit reads its settings from.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Need, Relation};
use groundup_needs::config_need;

/// Where a HelmRelease lists them.
pub(crate) const VALUES_FROM: &str = "spec.valuesFrom";
/// Where a Kustomization lists them.
pub(crate) const SUBSTITUTE_FROM: &str = "spec.postBuild.substituteFrom";

/// Those that `unit` has in `list`, each with its entry.
pub(crate) fn listed<'a>(
    unit: &'a Object,
    list: &'static str,
) -> impl Iterator<Item = (ObjectId, &'a Node)> {
    let id = |it: &Node| ObjectId::new("", it["kind"].text(), unit.namespace(), it["name"].text());
    unit.at(list).items().iter().map(move |entry| (id(entry), entry))
}

/// A need for each that is not optional.
pub(crate) fn needs(
    unit: &Object,
    list: &'static str,
    relation: Relation,
) -> impl Iterator<Item = Need> {
    let id = unit.id();
    let required = listed(unit, list).filter(|(_, entry)| !entry["optional"].is_true());
    required.filter_map(move |(from, entry)| {
        config_need(&id, relation.clone(), &from.kind, &from.namespace, &entry["name"])
    })
}
