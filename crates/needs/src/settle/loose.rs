//! Offers that meet needs which they do not spell out: a CRD at any version, a Secret in every
//! namespace, the workloads and API group of a chart that was not rendered.

use groundup_manifest::{ObjectId, SmolStr};
use groundup_model::{Api, Fact, Graph, Link, Step, Yield};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlindSpot, unsupplied};
use crate::{release_pods, service, workload};

const CONVENTION: &str = "inferred from convention";
/// Words that say nothing of which product a chart or group belongs to.
const COMMON_WORDS: &[&str] = &[
    "app",
    "apps",
    "chart",
    "cluster",
    "com",
    "controller",
    "crd",
    "crds",
    "dev",
    "helm",
    "io",
    "k8s",
    "kubernetes",
    "manager",
    "monitoring",
    "net",
    "networking",
    "operator",
    "org",
    "sh",
    "storage",
    "system",
    "x",
];

pub(super) fn connect(graph: &mut Graph, blind_spots: &[BlindSpot]) {
    spell_out(graph);
    for fact in unsupplied(graph) {
        let guess = match &fact {
            Fact::Served(api) => by_group(graph, api, blind_spots),
            Fact::Exists(id) | Fact::Ready(id) if workload::runs_pods(id) => {
                by_name(id, blind_spots)
            }
            Fact::Reached(_, id) if fact == service::answers(id.clone()) => {
                by_name(id, blind_spots)
            }
            _ => None,
        };
        graph.steps.extend(guess.map(|(step, link)| {
            step.yielding([Yield::shown(fact, link.doubted(Some(CONVENTION)))]).promptly()
        }));
    }
}

/// Adds to each loose offer the wanted facts that it covers.
fn spell_out(graph: &mut Graph) {
    let mut apis: FxHashMap<SmolStr, Vec<Api>> = FxHashMap::default();
    let mut namesakes: FxHashMap<ObjectId, Vec<ObjectId>> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let wanted = graph.steps.iter().flat_map(|step| &step.needs).map(|need| &need.fact);
    for fact in wanted.filter(|fact| seen.insert(*fact)) {
        match fact {
            Fact::Served(api) => apis.entry(api.group.clone()).or_default().push(api.clone()),
            Fact::Exists(id) => {
                namesakes
                    .entry(ObjectId { namespace: "*".into(), ..id.clone() })
                    .or_default()
                    .push(id.clone());
            }
            _ => {}
        }
    }
    for step in &mut graph.steps {
        let mut more = Vec::new();
        for offer in &step.yields {
            let covered: Vec<Fact> = match &offer.fact {
                Fact::Served(offered) => {
                    let wanted = apis.get(&offered.group).into_iter().flatten();
                    wanted.filter(|api| covers(offered, api)).cloned().map(Fact::Served).collect()
                }
                Fact::Exists(id) => {
                    namesakes.get(id).into_iter().flatten().cloned().map(Fact::Exists).collect()
                }
                _ => continue,
            };
            more.extend(covered.into_iter().map(|fact| Yield { fact, link: offer.link.clone() }));
        }
        step.yields.extend(more);
    }
}

fn covers(offered: &Api, wanted: &Api) -> bool {
    offered != wanted
        && (offered.version.is_empty() || offered.version == wanted.version)
        && (offered.kind.is_empty() || wanted.kind.is_empty() || offered.kind == wanted.kind)
}

/// A kind that no entry lists comes with the rest of its group, or with a chart named like the group.
fn by_group(graph: &Graph, api: &Api, blind_spots: &[BlindSpot]) -> Option<(Step, Link)> {
    let offers = graph.steps.iter().flat_map(|step| step.yields.iter().map(move |it| (step, it)));
    let mut siblings = offers.filter(|(_, offer)| {
        matches!(&offer.fact, Fact::Served(it) if it.group == api.group && it.version.is_empty())
    });
    if let Some((step, sibling)) = siblings.next() {
        let origin = &sibling.link.as_ref()?.origin;
        let link = Link::new(
            format!("the CRD of {} comes with the rest of {}", api.kind, api.group),
            origin,
        );
        return Some((Step::of(step.unit).after(sibling.fact.clone()), link));
    }
    let group_words: Vec<&str> = words(&api.group).collect();
    blind_spots.iter().find_map(|spot| match spot {
        BlindSpot::Chart { chart, release, unit, outlined: false, origin, .. }
            if words(chart).any(|word| group_words.contains(&word)) =>
        {
            let link = Link::new(
                format!("the CRD of {} comes with chart {chart} of {release}", api.kind),
                origin,
            );
            Some((Step::of(*unit).after(release_pods(release)), link))
        }
        _ => None,
    })
}

/// A chart's workloads and Services are named after its release.
fn by_name(id: &ObjectId, blind_spots: &[BlindSpot]) -> Option<(Step, Link)> {
    let candidates = blind_spots.iter().filter_map(|spot| match spot {
        BlindSpot::Chart { chart, release, unit, namespace, origin, .. }
            if id.namespace == *namespace =>
        {
            let names = [release.name.as_str(), chart];
            let shared =
                names.into_iter().filter(|name| id.name.contains(name)).map(str::len).max();
            Some((shared, release, unit, origin))
        }
        _ => None,
    });
    let candidates: Vec<_> = candidates.collect();
    let best = candidates.iter().max_by_key(|(shared, ..)| *shared);
    let (_, release, unit, origin) =
        best.filter(|(shared, ..)| shared.is_some() || candidates.len() == 1)?;
    Some((
        Step::of(**unit).after(release_pods(release)),
        Link::new(format!("{id} comes with {release}"), origin),
    ))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', '-']).filter(|word| !COMMON_WORDS.contains(word))
}
