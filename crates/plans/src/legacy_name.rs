//! The name under which groundup 0.1 kept a plan's Lease and record.

use groundup_manifest::{ObjectId, path};
use groundup_needs::runs_pods;

use crate::hash::hashed;
use crate::sequence::PlanFolder;

const HASH_BYTES: usize = 4;

/// By the first workload, or else the first object. Two plans that share it should not run at once.
pub(crate) fn of_objects<'a>(ids: impl Iterator<Item = &'a ObjectId>) -> String {
    let anchor = ids.min_by_key(|id| (!runs_pods(id), id.is("", "Namespace"), *id));
    anchor.map_or_else(|| "empty".into(), of_object)
}

pub(crate) fn of_object(id: &ObjectId) -> String {
    hashed(&id.name, &id.to_string(), HASH_BYTES)
}

/// By where `file` is, for a plan with no workload: its other objects and its scripts come and go.
/// The top of a checkout may have any name, so `opening`, the first set or step, stands for it.
pub(crate) fn of_place(folder: &PlanFolder, file: &str, opening: &str, namespace: &str) -> String {
    let place = match folder.disk.checkout() {
        Some(_) if folder.home.is_empty() => opening,
        Some(_) => &folder.home,
        None => path::file_name(&folder.home),
    };
    let identity = format!("{place}/{} in {namespace}", path::file_name(file));
    hashed(path::file_name(place), &identity, HASH_BYTES)
}
