//! What a move waits for.

use groundup_model::{Delay, Followed, PendingGuard};

use super::facts::and_more;

/// Completes "waits for ...".
pub(crate) fn pending_guard(PendingGuard { object, count, delay }: &PendingGuard) -> String {
    format!("the guard on {object}{} {}", and_more(*count), awaited(delay))
}

fn awaited(delay: &Delay) -> String {
    match delay {
        Delay::Unwritten => "to be merged and reconciled".into(),
        Delay::Unmerged(name) => unmerged(name),
        Delay::Unfetched(revision) => format!(
            "to be on {}, which this checkout lacks: commit or fetch it",
            followed(revision)
        ),
        Delay::Unreadable(message) => format!(
            "to be in the revision that the cluster follows, which cannot be read: {message}"
        ),
        Delay::Suspended(id) => format!("to be applied, which it is not while {id} is suspended"),
    }
}

fn unmerged(name: &str) -> String {
    match name.strip_prefix("refs/").and_then(|rest| rest.split_once('/')) {
        Some(("heads", branch)) => format!("to be committed on branch {branch}"),
        Some(("remotes", branch)) => format!("to be on {branch}: push or merge it, and fetch"),
        Some(("tags", tag)) => format!("to be in the tag that the cluster follows, now {tag}"),
        _ => format!("to be in the revision that the cluster follows, now {name}"),
    }
}

fn followed(revision: &Followed) -> String {
    match revision {
        Followed::DefaultBranch => "the default branch".into(),
        Followed::Branch(name) => format!("branch {name}"),
        Followed::Tag(name) => format!("tag {name}"),
        Followed::Range(range) => format!("a tag in the range {range}"),
        Followed::Name(name) => name.clone(),
    }
}
