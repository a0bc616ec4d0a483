//! The objects that an engine would apply.

use groundup_manifest::{Error, Object, ObjectId};
use groundup_model::Unseen;

/// What the engine would apply to one cluster. Secret values are hidden.
pub struct Rendering {
    /// The cluster's name.
    pub cluster: String,
    /// Each unit, with its objects.
    pub units: Vec<(ObjectId, Vec<Object>)>,
    /// Why some units do not build.
    pub errors: Vec<Error>,
    /// What is left out because it could not be read.
    pub unseen: Vec<Unseen>,
}
