//! What an edit would do to a reader.

use groundup_engine::edit::Moves;
use groundup_engine::readers::Method;
use groundup_kustomize::Build;
use groundup_manifest::{Object, ObjectId};
use groundup_model::Effect;
use rustc_hash::FxHashMap;

/// What `method` would find changed between two readings.
pub(super) fn effect(
    moves: &dyn Moves,
    method: &Method,
    old: &Build,
    new: &Build,
) -> Option<Effect> {
    // A list of units that nothing applies may take in the new one.
    let matters = |object: &&Object| {
        !matches!(method, Method::Plain) || (!moves.may_add(object) && !object.name().is_empty())
    };
    let mut unmatched: FxHashMap<ObjectId, Vec<&Object>> = FxHashMap::default();
    for object in new.objects.iter().filter(matters) {
        unmatched.entry(object.id()).or_default().push(object);
    }
    for object in old.objects.iter().filter(matters) {
        let copies = unmatched.entry(object.id()).or_default();
        match copies.iter().position(|copy| moves.is_same(object, copy)) {
            Some(position) => _ = copies.swap_remove(position),
            None if copies.is_empty() => return Some(Effect::Loses(object.id())),
            None => return Some(Effect::Changes(object.id())),
        }
    }
    let mut gained = new.objects.iter().filter(matters).map(Object::id);
    let gained = gained.find(|id| !unmatched[id].is_empty()).map(Effect::Gains);
    gained.or((new.errors.len() > old.errors.len()).then_some(Effect::Breaks))
}
