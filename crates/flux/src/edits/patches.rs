//! The patches that go along with a load.

use groundup_manifest::{Dialect, Node, Object, Origin, parse};

use super::load::Load;

/// The fields of a kustomization that list patches.
pub(super) const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// What a patch is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    /// Only what stays.
    Rest,
    /// It may be about either.
    Both,
    /// Only what moves. Left behind, it would fail or mislead.
    Load,
}

impl Load<'_> {
    /// Of the patch that `entry` lists, whose text is `file` if it has one.
    pub(super) fn subject(&self, entry: &Node, file: Option<&str>) -> Subject {
        if let Some(target) = entry.get("target") {
            return match self.objects().any(|it| may_select(target, it)) {
                false => Subject::Rest,
                true if is_literal(&target["kind"]) && self.takes_every(target["kind"].text()) => {
                    Subject::Load
                }
                true => Subject::Both,
            };
        }
        let text = file.or(entry["patch"].as_str()).unwrap_or(entry.text());
        let patches = parse(text, &Origin::default(), Dialect::Kustomize).unwrap_or_default();
        let moves = |patch: Node| {
            let patch = Object(patch);
            self.objects().any(|it| it.kind() == patch.kind() && it.name() == patch.name())
        };
        match !patches.is_empty() && patches.into_iter().all(moves) {
            true => Subject::Load,
            false => Subject::Rest,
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
    field.non_empty().is_some_and(|it| it.chars().all(|c| c.is_alphanumeric() || c == '-'))
}
