//! The last pass over a graph: who else may supply what it wants.

mod blind;
mod guess;
mod loose;
mod names;

use groundup_manifest::secret::same;
use groundup_manifest::{ObjectId, path};
use groundup_model::{
    Absent, Basis, Doubt, Fact, Graph, Link, Need, Relation, Step, Term, Undecided, UnitId,
};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::blind::{BlindSpot, Contents};
pub(crate) use self::names::is_named_as;
use crate::{Inventory, crd, pod_security, storage, symbol};

/// Matches needs with wildcard yields, and doubts those that something unseen or unknown may meet.
/// Returns what is left undecided.
pub fn settle(
    graph: &mut Graph,
    inventory: &Inventory,
    mut blind_spots: Vec<BlindSpot>,
) -> Vec<Undecided> {
    let mut undecided = packages(graph, inventory, &mut blind_spots);
    storage::forget_unawaited_bindings(graph);
    graph.steps.par_iter_mut().for_each(drop_repeated_needs);
    loose::spell_out(graph);
    let open = guess::add_suppliers(graph, inventory, &blind_spots);

    let excuses = excuses(graph, open, inventory, &blind_spots);
    for Step { unit, needs, yields, .. } in &mut graph.steps {
        for need in needs {
            match excuses.get(&need.fact) {
                Some(Excuse::UnknownName) => undecided.extend(leave_undecided(need)),
                Some(Excuse::Unread(spots)) => {
                    // What a unit installs is too late for what it needs in order to begin.
                    let in_time =
                        |spot: &&&BlindSpot| !yields.iter().any(|it| spot.begins_with(&it.fact));
                    let own_first =
                        spots.iter().filter(in_time).min_by_key(|spot| spot.unit() != *unit);
                    own_first.into_iter().for_each(|spot| doubt(need, spot, *unit));
                }
                None => {}
            }
        }
    }
    undecided
}

/// Why the lack of a supplier proves nothing.
enum Excuse<'a> {
    UnknownName,
    Unread(Vec<&'a BlindSpot>),
}

/// Keeps one need for each fact and trigger: a proven one before a doubted one, and then one that blocks.
fn drop_repeated_needs(step: &mut Step) {
    step.needs.sort_by_key(|need| (need.doubt().is_some(), !need.unmet.blocks()));
    let mut seen = FxHashSet::with_capacity_and_hasher(step.needs.len(), FxBuildHasher);
    let is_first: Vec<bool> =
        step.needs.iter().map(|it| seen.insert((&it.fact, &it.trigger))).collect();
    let mut is_first = is_first.into_iter();
    step.needs.retain(|_| is_first.next() == Some(true));
}

/// Why each unsupplied fact may be supplied after all. Also adds a hint for it, if there is one to give.
fn excuses<'a>(
    graph: &mut Graph,
    unsupplied: Vec<Fact>,
    inventory: &Inventory,
    blind_spots: &'a [BlindSpot],
) -> FxHashMap<Fact, Excuse<'a>> {
    let offered = graph
        .steps
        .par_iter()
        .flat_map_iter(|step| &step.yields)
        .filter_map(|it| object_of(&it.fact));
    let symbolic: Vec<ObjectId> = offered.filter(|id| is_symbolic(id)).cloned().collect();
    let mut excuses = FxHashMap::default();
    for fact in unsupplied {
        if object_of(&fact)
            .is_some_and(|id| is_symbolic(id) || symbolic.iter().any(|other| may_be(id, other)))
        {
            excuses.insert(fact, Excuse::UnknownName);
            continue;
        }
        let hint = pod_security::hint(inventory, &fact).or_else(|| near_miss(inventory, &fact));
        graph.hints.extend(hint.map(|hint| (fact.clone(), hint)));
        let spots = blind_spots.iter().filter(|spot| spot.may_supply(&fact)).collect();
        excuses.insert(fact, Excuse::Unread(spots));
    }
    excuses
}

fn leave_undecided(need: &mut Need) -> Option<Undecided> {
    let mattered = std::mem::replace(&mut need.absent, Absent::Assumed) >= Absent::Prerequisite;
    let link = need.link.as_ref().filter(|_| mattered)?;
    Some(Undecided::Name(need.fact.clone(), link.origin.clone()))
}

/// Takes the certainty out of a need of `unit` that `spot` may meet.
fn doubt(need: &mut Need, spot: &BlindSpot, unit: Option<UnitId>) {
    // A health check mostly names what its own unit makes, which is nothing for the user to bring.
    if need.basis == Basis::Declared && (spot.unit() == unit || need.absent == Absent::Prerequisite)
    {
        need.absent = Absent::Assumed;
    } else if let Some(link) = &mut need.link {
        link.doubt = Some(Doubt::UnreadSupplier(spot.what.as_str().into()));
    }
}

/// Adds the packages that operators install to the blind spots, and returns them as undecided.
fn packages(
    graph: &Graph,
    inventory: &Inventory,
    blind_spots: &mut Vec<BlindSpot>,
) -> Vec<Undecided> {
    let mut undecided = Vec::new();
    for (id, package) in &inventory.packages {
        let (what, ready) = (format!("package {}", package.text()), Fact::Ready(id.clone()));
        let installer =
            graph.steps.iter().find(|step| step.yields.iter().any(|it| it.fact == ready));
        undecided.push(Undecided::Package(package.text().into(), package.origin.clone()));
        let spot = BlindSpot::new(
            &what,
            path::file_name(package.text()),
            &package.origin,
            Contents::Package,
        );
        let installer = installer.and_then(|step| step.unit).map(|unit| (unit, ready));
        blind_spots.push(BlindSpot { installer, ..spot });
    }
    undecided
}

/// The facts that some step needs and none yields, each once.
fn unsupplied(graph: &Graph) -> Vec<Fact> {
    let count = graph.steps.iter().map(|step| step.yields.len()).sum();
    let mut supplied = FxHashSet::with_capacity_and_hasher(count, FxBuildHasher);
    supplied.extend(graph.steps.iter().flat_map(|step| &step.yields).map(|it| &it.fact));
    let wanted = graph.steps.par_iter().flat_map_iter(|step| &step.needs).map(|need| &need.fact);
    let open: Vec<&Fact> = wanted.filter(|fact| !supplied.contains(fact)).collect();
    open.into_iter().filter(|fact| supplied.insert(fact)).cloned().collect()
}

fn object_of(fact: &Fact) -> Option<&ObjectId> {
    let is_a_label = matches!(fact, Fact::Reached(_, id) if id.is("", "Namespace"));
    fact.object().filter(|_| !is_a_label)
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
        let mut crds = inventory.of_kind(crd::GROUP, crd::KIND);
        let crd = crds.find(|it| {
            it.at("spec.group").text() == api.group && it.at("spec.names.kind").text() == api.kind
        })?;
        return Some(Link::new(
            Relation::LacksVersion(api.version.clone()).about(Term::Crd(api.kind.clone())),
            crd.place(),
        ));
    }
    // Secrets and ConfigMaps of one name are common, and unrelated.
    let id = object_of(fact).filter(|id| !id.group.is_empty() && inventory.get(id).is_none())?;
    let domain = |group: &str| group.split_once('.').map(|(_, domain)| domain.to_owned());
    let sibling = |group: &str| domain(group).is_some_and(|it| Some(it) == domain(&id.group));
    let mut namesakes = inventory.objects().iter().filter(|it| same(it.name(), &id.name));
    let found = (namesakes.clone().find(|it| it.is(&id.group, &id.kind))).or_else(|| {
        namesakes.find(|it| same(it.namespace(), &id.namespace) && sibling(it.group()))
    })?;
    let origin = found.at("metadata.namespace").origin.or(found.place());
    Some(Link::new(Relation::IsNearMiss.about(inventory.id(found)), origin))
}
