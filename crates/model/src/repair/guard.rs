//! The guards against pruning that a move waits for.

use groundup_manifest::ObjectId;

/// Guards that are not on the cluster yet, for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingGuard {
    /// The first of the guarded objects.
    pub object: ObjectId,
    /// How many there are.
    pub count: usize,
    /// What is awaited.
    pub delay: Delay,
}

/// Why a guard is not known to be on the cluster.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delay {
    /// Outside Git, it was not there when the run began.
    Unwritten,
    /// This ref lacks it.
    Unmerged(String),
    /// The checkout lacks what the cluster follows.
    Unfetched(Followed),
    /// Git failed with this message, or the revision does not load.
    Unreadable(String),
    /// This is suspended, and so applies no new commit.
    Suspended(ObjectId),
}

/// The revision that a cluster follows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Followed {
    /// The default branch.
    DefaultBranch,
    /// A branch.
    Branch(String),
    /// A tag.
    Tag(String),
    /// The highest tag in a range.
    Range(String),
    /// Any other ref, or a commit.
    Name(String),
}
