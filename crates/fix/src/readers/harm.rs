//! What an edit would do to a reader.

use std::fmt;

use groundup_engine::edit::Moves;
use groundup_engine::readers::Method;
use groundup_fetch::FetchError;
use groundup_kustomize::Build;
use groundup_manifest::{Object, ObjectId};
use rustc_hash::FxHashMap;

/// What an edit would do to a reader.
#[derive(Clone)]
pub(crate) enum Harm {
    Known {
        reader: String,
        folder: String,
        effect: Effect,
    },
    /// The readers cannot be listed.
    Unknown(FetchError),
}

#[derive(Clone)]
pub(crate) enum Effect {
    Loses(ObjectId),
    Gains(ObjectId),
    Changes(ObjectId),
    Breaks,
    /// It would get a `dependsOn` of this name, which its cluster lacks.
    Waits(String),
    GainsAnApplication,
    LosesAnApplication,
}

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

impl fmt::Display for Harm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reader, folder, effect) = match self {
            Self::Known { reader, folder, effect } => (reader, folder, effect),
            Self::Unknown(cause) => {
                return write!(f, "Git cannot list what else may read it: {cause}");
            }
        };
        write!(f, "{reader} reads {}, and would ", if folder.is_empty() { "." } else { folder })?;
        match effect {
            Effect::Loses(id) => write!(f, "lose {id}"),
            Effect::Gains(id) => write!(f, "also apply {id}"),
            Effect::Changes(id) => write!(f, "apply a changed {id}"),
            Effect::Waits(name) => write!(f, "wait for a `{name}` that its cluster lacks"),
            Effect::Breaks => f.write_str("no longer build"),
            Effect::GainsAnApplication => f.write_str("make an Application of it"),
            Effect::LosesAnApplication => f.write_str("delete its Application"),
        }
    }
}
