//! Sharing equal parts between trees that were read apart.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Node, Value};

const SLOTS: usize = 1 << 16;

/// Remembers recent values, in constant memory. The pods of a cluster are mostly alike, so with
/// their parts shared they take less room than their text.
pub struct Interner(Vec<Option<Value>>);

impl Default for Interner {
    fn default() -> Self {
        Self(vec![None; SLOTS])
    }
}

impl Interner {
    /// Replaces each part of `node` by an equal one that was seen before, with the origins of that.
    pub fn intern(&mut self, node: &mut Node) {
        self.share(node);
    }

    /// Returns a hash of the content.
    fn share(&mut self, node: &mut Node) -> u64 {
        let mut hasher = DefaultHasher::new();
        if let Some(items) = node.as_sequence_mut() {
            items.iter_mut().for_each(|item| self.share(item).hash(&mut hasher));
        } else if let Some(mapping) = node.as_mapping_mut() {
            mapping.iter_mut().for_each(|(key, value)| (key, self.share(value)).hash(&mut hasher));
        } else {
            node.text().hash(&mut hasher);
        }
        let hash = hasher.finish();
        match &mut self.0[hash as usize % SLOTS] {
            Some(known) if *known == node.value => node.value = known.clone(),
            slot => *slot = Some(node.value.clone()),
        }
        hash
    }
}
