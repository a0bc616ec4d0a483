//! From a name on the command line to the units or objects that it means.

use std::collections::BTreeSet;

use groundup_manifest::ObjectId;
use groundup_manifest::secret::hide;
use groundup_model::Outcome;
use groundup_report::{printable, unit_id};

use crate::output::Listing;

/// A Kustomization and its release often share a name, and both are wanted. A crowd is not.
const MAX_MEANINGS: usize = 3;
const MAX_LISTED: usize = 12;
const MAX_SUGGESTIONS: usize = 3;
const MIN_SIMILARITY: f64 = 0.6;

type Thing<'a> = (&'a Outcome, ObjectId);

/// The units that `name` means, in every cluster, or else the objects.
pub(crate) fn find<'a>(outcomes: &'a [Outcome], name: &str) -> Result<Vec<Thing<'a>>, Listing> {
    let all = |ids: fn(&Outcome) -> Vec<ObjectId>| -> Vec<Thing> {
        outcomes.iter().flat_map(|it| ids(it).into_iter().map(move |id| (it, id))).collect()
    };
    let units = all(|it| it.units.iter().map(|(unit, _)| unit.id.clone()).collect());
    let (objects, wanted) = (all(Outcome::objects), name.to_lowercase());
    for things in [&units, &objects] {
        let found = things.iter().filter(|(_, id)| spellings(id).contains(&wanted));
        let found: Vec<Thing> = found.cloned().collect();
        let meanings: BTreeSet<String> = found.iter().map(|(_, id)| full_name(id)).collect();
        match meanings.len() {
            0 => {}
            1..=MAX_MEANINGS => return Ok(found),
            count => {
                let heading = format!("{count} things are named `{name}`; pick one, such as:");
                return Err(Listing {
                    heading,
                    items: meanings.into_iter().take(MAX_LISTED).collect(),
                });
            }
        }
    }
    let ids = units.iter().chain(&objects).map(|(_, id)| id);
    let hint = match suggestions(ids, &wanted).join(", ") {
        none if none.is_empty() => "`groundup graph` lists the units".into(),
        some => format!("did you mean {some}?"),
    };
    let heading = format!("no unit or object is named `{name}`; {hint}");
    Err(Listing { heading, items: Vec::new() })
}

/// The nearest first, and of two as near, the earlier.
fn suggestions<'a>(ids: impl Iterator<Item = &'a ObjectId>, wanted: &str) -> Vec<String> {
    let similarity = |spelling: &String| strsim::normalized_damerau_levenshtein(spelling, wanted);
    let scored = ids.map(|id| {
        let is_a_part = !wanted.is_empty() && hide(&id.name).to_lowercase().contains(wanted);
        let floor = if is_a_part { MIN_SIMILARITY } else { 0.0 };
        (spellings(id).iter().map(similarity).fold(floor, f64::max), id)
    });
    let mut near: Vec<_> = scored.filter(|(score, _)| *score >= MIN_SIMILARITY).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = BTreeSet::new();
    let names = near.iter().map(|(_, id)| full_name(id));
    names.filter(|it| seen.insert(it.clone())).take(MAX_SUGGESTIONS).collect()
}

/// The short forms, and those that the text and JSON reports use, in lower case.
fn spellings(id: &ObjectId) -> [String; 6] {
    let ObjectId { kind, namespace, name, .. } = id;
    let spellings = [
        name.to_string(),
        format!("{namespace}/{name}"),
        format!("{kind}/{name}"),
        format!("{kind} {name}"),
        id.to_string(),
        unit_id(id),
    ];
    spellings.map(|it| hide(&it).to_lowercase())
}

fn full_name(id: &ObjectId) -> String {
    printable(&if id.namespace.is_empty() {
        format!("{}/{}", id.kind, id.name)
    } else {
        unit_id(id)
    })
}
