//! How Argo CD writes the object of a task.

use groundup_plan::rehearsal::{Form, Manner};

use crate::load::{LoadedUnit, Task};
use crate::spec::SyncOption;

pub(super) fn form(unit: &LoadedUnit, task: &Task) -> Form {
    let is_guessed = task.outlined
        && task.release.is_some_and(|index| unit.releases[index].install.outline.doubt.is_some());
    match () {
        () if task.optional || is_guessed || unit.doubt.is_some() => Form::Optional,
        () if task.outlined || unit.elsewhere => Form::Sketch,
        () => Form::Exact,
    }
}

/// By its sync options and its Application's. An outline is left to the server to merge.
/// Argo CD asks the server for no validation of fields, so an unknown one is dropped.
pub(super) fn manner(unit: &LoadedUnit, task: &Task) -> Manner {
    let replaces = unit.syncs_with(task, SyncOption::Replace);
    let on_the_server = unit.syncs_with(task, SyncOption::ServerSideApply)
        && !task.annotations.options.has(SyncOption::NoServerSideApply);
    match task.outlined || (on_the_server && !replaces) {
        true => Manner::ServerSide,
        false => Manner::ClientSide { records: !replaces },
    }
}
