//! The name of a plan's Lease and record. It must be the same on every machine, and survive the edit
//! that mends a failed run.

use groundup_manifest::{ObjectId, path};
use groundup_needs::runs_pods;
use sha2::{Digest, Sha256};

use crate::sequence::PlanFolder;

/// By the first workload, or else the first object. Two plans that share it should not run at once.
pub(crate) fn of_objects<'a>(ids: impl Iterator<Item = &'a ObjectId>) -> String {
    let anchor = ids.min_by_key(|id| (!runs_pods(id), id.is("", "Namespace"), *id));
    anchor.map_or_else(|| "empty".into(), of_object)
}

pub(crate) fn of_object(id: &ObjectId) -> String {
    name(&id.name, &id.to_string())
}

/// By where `file` is, for a plan with no workload: its other objects and its scripts come and go.
/// The top of a checkout may have any name, so `opening`, the first set or step, stands for it.
pub(crate) fn of_place(folder: &PlanFolder, file: &str, opening: &str, namespace: &str) -> String {
    let place = match folder.disk.checkout() {
        Some(_) if folder.home.is_empty() => opening,
        Some(_) => &folder.home,
        None => path::file_name(&folder.home),
    };
    name(path::file_name(place), &format!("{place}/{} in {namespace}", path::file_name(file)))
}

/// A few words of `label` for people, and a hash of `identity`.
fn name(label: &str, identity: &str) -> String {
    let words = label.split(|c: char| !c.is_ascii_lowercase() && !c.is_ascii_digit());
    let hash = hex::encode(&Sha256::digest(identity)[..4]);
    let words = words.filter(|it| (1..=20).contains(&it.len())).take(2);
    words.chain([hash.as_str()]).collect::<Vec<_>>().join("-")
}
