//! Inline patches, each parsed once. A parent often writes one patch into all its Kustomizations.

use std::sync::{PoisonError, RwLock};

use groundup_manifest::{Dialect, Error, Node, Origin, SmolStr, parse_embedded};
use rustc_hash::FxHashMap;

/// The text, the place that wrote it, and where its lines are if they are lines of a file.
type Key = (SmolStr, Origin, Option<Origin>, Dialect);

#[derive(Default)]
pub(crate) struct Cache(RwLock<FxHashMap<Key, Result<Vec<Node>, Error>>>);

impl Cache {
    pub(super) fn parse(&self, patch: &Node, dialect: Dialect) -> Result<Vec<Node>, Error> {
        let key = (patch.text().into(), patch.origin.clone(), patch.first_line(), dialect);
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let parsed = parse_embedded(patch, dialect);
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, parsed.clone());
        parsed
    }
}
