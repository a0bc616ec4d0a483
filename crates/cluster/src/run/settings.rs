//! The options of a run.

use std::time::Duration;

use groundup_plan::Purge;

/// How to run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What is being done, such as `init`. Only a run of the same operation is resumed.
    pub operation: String,
    /// How many requests may be under way at once.
    pub concurrency: usize,
    /// How long one task may wait, or be refused in ways that can pass.
    pub timeout: Duration,
    /// Ask the server what would change, and change nothing.
    pub dry_run: bool,
    /// Take over the fields that another manager owns.
    pub force_conflicts: bool,
    /// Let an ordered plan write objects that Flux, Argo CD or Helm manages.
    pub overwrite_managed: bool,
    /// Delete the objects that have left the manifests.
    pub prune: bool,
    /// What a deletion takes as well.
    pub purge: Vec<Purge>,
    /// Delete objects that are not this plan's alone.
    pub delete_foreign: bool,
    /// Ignore what an unfinished run has recorded.
    pub from_start: bool,
    /// Where the Lease and the record are kept, if the user chose.
    pub state_namespace: Option<String>,
}

impl Settings {
    pub(super) fn is_deletion(&self) -> bool {
        self.operation == "delete"
    }
}
