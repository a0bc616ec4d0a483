//! Suppliers that are known only by their names. What rests on one is never an error.

use groundup_manifest::ObjectId;
use groundup_model::{Api, Fact, Graph, Link, Step, Yield};
use rustc_hash::FxHashSet;

use super::{BlindSpot, Contents, unsupplied};
use crate::{Catalogue, release_pods, service, workload};

const CONVENTION: &str = "inferred from convention";
/// Words that say nothing of which product a name belongs to.
const COMMON_WORDS: &[&str] = &[
    "app",
    "apps",
    "chart",
    "cluster",
    "com",
    "config",
    "controller",
    "crd",
    "crds",
    "dev",
    "github",
    "gitlab",
    "helm",
    "k8s",
    "kubernetes",
    "manager",
    "monitoring",
    "net",
    "networking",
    "operator",
    "org",
    "sigs",
    "storage",
    "system",
];

pub(super) fn add_suppliers(graph: &mut Graph, catalogue: &Catalogue, blind_spots: &[BlindSpot]) {
    let open = unsupplied(graph);
    let mut seen = FxHashSet::default();
    let wanted = graph.steps.iter().flat_map(|step| &step.needs).map(|need| &need.fact);
    let apis = wanted.filter(|fact| matches!(fact, Fact::Served(_)) && seen.insert(*fact));
    let mut guesses = Vec::new();
    for fact in apis.chain(open.iter().filter(|fact| !matches!(fact, Fact::Served(_)))) {
        let found = match fact {
            Fact::Served(api) => of_api(graph, catalogue, blind_spots, api, open.contains(fact)),
            Fact::Exists(id) if id.kind == "CustomResourceDefinition" => {
                let group = id.name.split_once('.').map_or("", |(_, group)| group);
                let api = Api { group: group.into(), version: "".into(), kind: "".into() };
                of_api(graph, catalogue, blind_spots, &api, true)
            }
            Fact::Exists(id) | Fact::Ready(id) if workload::runs_pods(id) => {
                of_workload(id, blind_spots)
            }
            Fact::Reached(_, id) if *fact == service::answers(id.clone()) => {
                of_workload(id, blind_spots)
            }
            _ => Vec::new(),
        };
        guesses.extend(found.into_iter().map(|(step, whence)| {
            let link = Link { text: format!("{fact} comes with {}", whence.text), ..whence };
            step.yielding([Yield::shown(fact.clone(), link.doubted(Some(CONVENTION)))]).promptly()
        }));
    }
    graph.steps.extend(guesses);
}

/// A step that lacks only its yield, and whence that comes.
type Guess = (Step, Link);

/// Unread manifests that are named like an API are taken to bring it, whoever else does. If nobody
/// does, it comes with the rest of its group, or with a chart or package of such a name.
fn of_api(
    graph: &Graph,
    catalogue: &Catalogue,
    blind_spots: &[BlindSpot],
    api: &Api,
    open: bool,
) -> Vec<Guess> {
    let is_manifests = |spot: &&BlindSpot| matches!(spot.contents, Contents::Manifests { .. });
    let unread = blind_spots
        .iter()
        .filter(|it| !matches!(it.contents, Contents::Chart { outlined: true, .. }));
    let named = unread.filter(|spot| {
        let surely = || catalogue.is_named_like(&spot.name, &api.group);
        if open {
            surely() || telling_words(&api.group).any(|word| holds(&spot.name, word))
        } else {
            is_manifests(spot) && surely()
        }
    });
    let mut spots: Vec<&BlindSpot> = named.collect();
    if spots.iter().any(|spot| matches!(spot.contents, Contents::Chart { .. })) {
        // An operator's CRDs are often applied apart from it.
        spots.extend(
            blind_spots.iter().filter(is_manifests).filter(|spot| spot.what.contains("crd")),
        );
    }
    let guess = |spot: &BlindSpot| {
        let step = spot
            .installer
            .clone()
            .map_or_else(Step::default, |(unit, begun)| Step::of(Some(unit)).after(begun));
        (step, Link::new(&spot.what, &spot.origin))
    };
    let with_group = open.then(|| rest_of_group(graph, api)).flatten();
    spots.into_iter().map(guess).chain(with_group).collect()
}

/// A later version of a listed chart may define kinds that its entry lacks.
fn rest_of_group(graph: &Graph, api: &Api) -> Option<Guess> {
    let mut offers =
        graph.steps.iter().flat_map(|step| step.yields.iter().map(move |it| (step, it)));
    let (step, sibling) = offers.find(|(_, offer)| {
        matches!(&offer.fact, Fact::Served(it) if it.group == api.group && it.version.is_empty())
    })?;
    let link = Link::new(format!("the rest of {}", api.group), &sibling.link.as_ref()?.origin);
    Some((Step::of(step.unit).after(sibling.fact.clone()), link))
}

/// A chart's workloads and Services are named after its release, or are the only ones in its namespace.
fn of_workload(id: &ObjectId, blind_spots: &[BlindSpot]) -> Vec<Guess> {
    let candidates = blind_spots.iter().filter_map(|spot| match &spot.contents {
        Contents::Chart { release, namespace, .. } if id.namespace == *namespace => {
            let names = [release.name.as_str(), &spot.name].into_iter();
            Some((names.filter(|name| id.name.contains(name)).map(str::len).max(), release, spot))
        }
        _ => None,
    });
    let candidates: Vec<_> = candidates.collect();
    let best = candidates.iter().max_by_key(|(shared, ..)| *shared);
    let best = best.filter(|(shared, ..)| shared.is_some() || candidates.len() == 1);
    Vec::from_iter(best.map(|(_, release, spot)| {
        let step =
            Step::of(spot.installer.as_ref().map(|(unit, _)| *unit)).after(release_pods(release));
        (step, Link::new(release.to_string(), &spot.origin))
    }))
}

impl Catalogue {
    /// Whether `name` holds the word that owns `group`, or the name of a listed chart that defines it.
    pub fn is_named_like(&self, name: &str, group: &str) -> bool {
        let mut charts = self.charts_defining(group).map(|chart| chart.trim_end_matches("-crds"));
        telling_words(group).last().is_some_and(|owner| holds(name, owner))
            || charts.any(|chart| chart.contains('-') && name.contains(chart))
    }
}

fn holds(name: &str, word: &str) -> bool {
    /// A shorter word turns up inside others by chance.
    const LONG_WORD: usize = 6;
    let name = name.to_lowercase();
    words(&name).any(|it| it == word)
        || (word.len() >= LONG_WORD && words(&name).collect::<String>().contains(word))
}

fn telling_words(group: &str) -> impl Iterator<Item = &str> {
    words(group).filter(|word| word.len() > 2 && !COMMON_WORDS.contains(word))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}
