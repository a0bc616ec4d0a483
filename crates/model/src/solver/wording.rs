//! The headlines of findings.

use groundup_manifest::ObjectId;

use crate::{Basis, Fact, Need, Unmet};

pub(super) fn deadlock(
    basis: Basis,
    waiters: &[ObjectId],
    wanted: &str,
    supplier: Option<&ObjectId>,
) -> String {
    let (who, whom) = (listed(waiters.iter().map(|it| unit(Some(it)))), unit(supplier));
    match (basis, waiters.first() == supplier) {
        _ if waiters.len() > 1 => {
            format!("{who} need {wanted} from {whom}, which comes after them")
        }
        (Basis::Inferred, true) => format!("{who} needs {wanted} before it can itself supply that"),
        (Basis::Inferred, false) if supplier.is_some_and(|it| it.to_string() == wanted) => {
            format!("{who} needs {wanted}, which comes after it")
        }
        (Basis::Inferred, false) => {
            format!("{who} needs {wanted} from {whom}, which comes after it")
        }
        (_, true) => format!("{who} waits for itself"),
        (_, false) => format!("{who} and {whom} wait for each other"),
    }
}

pub(super) fn missing(waiters: &[ObjectId], wanted: &str) -> String {
    let who = unit(waiters.first());
    match waiters.len() {
        0 | 1 => format!("{who} needs {wanted}, which nothing supplies"),
        count => format!("{who} and {} more need {wanted}, which nothing supplies", count - 1),
    }
}

pub(super) fn race(
    waiter: Option<&ObjectId>,
    wanted: &str,
    supplier: Option<&ObjectId>,
    unmet: Unmet,
    circular: bool,
) -> String {
    let end = match unmet {
        _ if circular => "is then stuck",
        Unmet::GivesUp => "may give up",
        _ => "retries",
    };
    let from = if waiter == supplier { String::new() } else { format!(" from {}", unit(supplier)) };
    format!("{} may start before {wanted}{from}, and {end}", unit(waiter))
}

pub(super) fn silent(
    waiter: Option<&ObjectId>,
    wanted: &str,
    need: &Need,
    certain: bool,
) -> String {
    let verb = if certain { "carries" } else { "may carry" };
    let loss = need.symptom.as_ref().map(|loss| format!(": {loss}")).unwrap_or_default();
    format!("{} {verb} on without {wanted}{loss}", unit(waiter))
}

pub(super) fn facts<'a>(facts: impl Iterator<Item = &'a Fact>) -> String {
    listed(facts.map(Fact::to_string))
}

/// "a, b and 3 more", without repeats.
fn listed(all: impl Iterator<Item = String>) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<String> = Vec::new();
    for name in all {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    match names.as_slice() {
        [named @ .., last] if (2..=NAMED).contains(&names.len()) => {
            format!("{} and {last}", named.join(", "))
        }
        [first, second, rest @ ..] => format!("{first}, {second} and {} more", rest.len()),
        _ => names.concat(),
    }
}

fn unit(id: Option<&ObjectId>) -> String {
    match id {
        None => "the baseline".into(),
        // A phase or a step is no object, and its name alone says little.
        Some(id) if id.kind.starts_with(char::is_lowercase) => id.to_string(),
        Some(id) => format!("{} {}", id.kind, id.name),
    }
}
