//! The bootstrap programs of one tree, read when they are first asked for.

use std::sync::OnceLock;

use groundup_bootstrap::Program;
use groundup_manifest::Tree;

#[derive(Default)]
pub(crate) struct Programs(OnceLock<Vec<Program>>);

impl Programs {
    pub(crate) fn of(&self, tree: &Tree) -> &[Program] {
        // Not `get_or_init`: a thread that waits for parallel work takes other work, which may ask too.
        if self.0.get().is_none() {
            _ = self.0.set(groundup_bootstrap::read(tree));
        }
        self.0.get().expect("it was just set")
    }
}
