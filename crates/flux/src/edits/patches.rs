//! The patches that move together with a batch.

use groundup_manifest::{Dialect, Node, Object, Origin, parse};

use super::batch::Batch;

/// The fields of a kustomization that list patches.
pub(super) const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// Which objects a patch applies to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PatchTarget {
    /// Only what stays.
    Rest,
    /// It may apply to either.
    Both,
    /// Only what moves. Left behind, it would fail or mislead.
    Batch,
}

impl Batch<'_> {
    /// What is patched by the patch that `entry` lists, whose text is `file` if it has one.
    pub(super) fn patch_target(&self, entry: &Node, file: Option<&str>) -> PatchTarget {
        if let Some(target) = entry.get("target") {
            return match self.objects().any(|object| may_select(target, object)) {
                false => PatchTarget::Rest,
                true if is_literal(&target["kind"]) && self.takes_every(target["kind"].text()) => {
                    PatchTarget::Batch
                }
                true => PatchTarget::Both,
            };
        }
        let text = file.or(entry["patch"].as_str()).unwrap_or(entry.text());
        let patches = parse(text, &Origin::default(), Dialect::Kustomize).unwrap_or_default();
        let moves = |patch: Node| {
            let patch = Object(patch);
            self.objects()
                .any(|object| object.kind() == patch.kind() && object.name() == patch.name())
        };
        match !patches.is_empty() && patches.into_iter().all(moves) {
            true => PatchTarget::Batch,
            false => PatchTarget::Rest,
        }
    }
}

fn may_select(target: &Node, object: &Object) -> bool {
    [("kind", object.kind()), ("name", object.name())]
        .into_iter()
        .all(|(key, value)| !is_literal(&target[key]) || target[key].text() == value)
}

/// A field of a target is a regular expression, and selects everything if it is absent.
fn is_literal(field: &Node) -> bool {
    field.non_empty().is_some_and(|text| text.chars().all(|c| c.is_alphanumeric() || c == '-'))
}
