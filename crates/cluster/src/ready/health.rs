//! The result of a readiness test.

/// Whether an object is ready, and if not, why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Health {
    /// It is ready.
    Ready,
    /// It may yet become ready.
    InProgress(String),
    /// Waiting longer will not help.
    Failed(String),
}
