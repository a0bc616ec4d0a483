//! The values that a plan reads from the cluster for its later tasks.

use groundup_plan::{Action, Capture, Plan};

/// One value that a plan captures.
pub(super) struct Captured<'a> {
    pub key: &'a str,
    /// It is read from a Secret, and so is marked wherever it is filled in.
    pub is_secret: bool,
}

impl<'a> Captured<'a> {
    /// All that `plan` captures.
    pub(super) fn all(plan: &'a Plan) -> Vec<Self> {
        let captures = plan.tasks.iter().filter_map(|task| match &task.action {
            Action::Await(wait) => Some((&wait.target.id, wait.capture.as_ref()?)),
            _ => None,
        });
        captures
            .map(|(id, Capture { key, path, .. })| {
                let is_data = path.first().is_some_and(|field| field == "data");
                Captured { key, is_secret: id.is("", "Secret") && is_data }
            })
            .collect()
    }
}
