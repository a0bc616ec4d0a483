//! The error of a run, or of a reading, that cannot begin.

/// Why a run could not begin. Nothing of the plan was written.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct CannotRun {
    /// One line.
    pub cause: String,
    /// A line for each of the things that it is about.
    pub items: Vec<String>,
}

impl CannotRun {
    pub(crate) fn new(cause: String) -> Self {
        Self { cause, items: Vec::new() }
    }
}
