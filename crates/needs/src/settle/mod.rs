//! The last word on a graph: who else may supply what it wants.

mod blind;
mod loose;

use groundup_manifest::ObjectId;
use groundup_model::{Absent, Fact, Graph, Link, Unseen};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::blind::BlindSpot;
use crate::{Inventory, pod_security, storage, symbol};

/// Connects needs to loose offers, and softens those that something unseen or unknown may meet.
/// Returns what is left undecided.
pub fn settle(graph: &mut Graph, inventory: &Inventory, blind_spots: &[BlindSpot]) -> Vec<Unseen> {
    storage::forget_unawaited_bindings(graph);
    for step in &mut graph.steps {
        // Of the objects of a set that need one thing, the first with the most at stake speaks.
        let mut seen = FxHashSet::default();
        step.needs.sort_by_key(|need| (need.doubt().is_some(), !need.unmet.blocks()));
        step.needs.retain(|need| seen.insert((need.fact.clone(), need.trigger.clone())));
    }
    loose::connect(graph, blind_spots);

    let symbolic: Vec<ObjectId> =
        inventory.objects().iter().map(|it| inventory.id(it)).filter(is_symbolic).collect();
    let mut undecided = Vec::new();
    let mut softened: FxHashMap<Fact, Option<String>> = FxHashMap::default();
    for fact in unsupplied(graph) {
        let id = object_of(&fact);
        if id.is_some_and(|id| is_symbolic(id) || symbolic.iter().any(|other| may_be(id, other))) {
            softened.insert(fact, None);
        } else if let Some(doubt) = blind_spots.iter().find_map(|spot| spot.may_supply(&fact)) {
            softened.insert(fact, Some(doubt));
        } else if let Some(hint) =
            pod_security::hint(inventory, &fact).or_else(|| near_miss(inventory, &fact))
        {
            graph.hints.push((fact, hint));
        }
    }
    for need in graph.steps.iter_mut().flat_map(|step| &mut step.needs) {
        match (softened.get(&need.fact), &mut need.link) {
            (Some(Some(doubt)), Some(link)) => link.doubt = Some(doubt.clone()),
            (Some(None), Some(link)) => {
                if std::mem::replace(&mut need.absent, Absent::Assumed) >= Absent::Prerequisite {
                    undecided.push(Unseen::new(
                        need.fact.to_string(),
                        "a name holds an unknown value",
                        &link.origin,
                    ));
                }
            }
            _ => {}
        }
    }
    undecided
}

/// The facts that some step needs and none yields, each once.
fn unsupplied(graph: &Graph) -> Vec<Fact> {
    let yields = graph.steps.iter().flat_map(|step| &step.yields);
    let mut seen: FxHashSet<&Fact> = yields.map(|it| &it.fact).collect();
    let needs = graph.steps.iter().flat_map(|step| &step.needs);
    needs.map(|need| &need.fact).filter(|fact| seen.insert(fact)).cloned().collect()
}

fn object_of(fact: &Fact) -> Option<&ObjectId> {
    match fact {
        Fact::Exists(id) | Fact::Ready(id) => Some(id),
        Fact::Reached(_, id) if !id.is("", "Namespace") => Some(id),
        _ => None,
    }
}

fn is_symbolic(id: &ObjectId) -> bool {
    symbol::is_in(&id.name) || symbol::is_in(&id.namespace)
}

fn may_be(a: &ObjectId, b: &ObjectId) -> bool {
    a.kind == b.kind
        && symbol::may_equal(&a.name, &b.name)
        && symbol::may_equal(&a.namespace, &b.namespace)
}

/// The same name in another namespace or on a sibling kind, or the same kind at other versions.
fn near_miss(inventory: &Inventory, fact: &Fact) -> Option<Link> {
    if let Fact::Served(api) = fact {
        let mut crds = inventory.of_kind("apiextensions.k8s.io", "CustomResourceDefinition");
        let crd = crds.find(|it| {
            it.at("spec.group").text() == api.group && it.at("spec.names.kind").text() == api.kind
        })?;
        return Some(Link::new(
            format!("the CRD of {} does not serve version {}", api.kind, api.version),
            crd.place(),
        ));
    }
    let id = object_of(fact).filter(|id| inventory.get(id).is_none())?;
    let domain = |group: &str| group.split_once('.').map(|(_, domain)| domain.to_owned());
    let sibling = |group: &str| domain(group).is_some_and(|it| Some(it) == domain(&id.group));
    let mut namesakes = inventory.objects().iter().filter(|it| it.name() == id.name);
    let found = (namesakes.clone().find(|it| it.is(&id.group, &id.kind)))
        .or_else(|| namesakes.find(|it| it.namespace() == id.namespace && sibling(it.group())))?;
    let origin = found.at("metadata.namespace").origin.or(found.place());
    Some(Link::new(format!("there is only {}", inventory.id(found)), origin))
}
