//! A snapshot from objects that someone saved with `kubectl get`.

use std::collections::BTreeSet;

use groundup_manifest::{Object, Origin};
use groundup_model::Snapshot;

use super::{health, scrub};

/// The objects are taken to be all that there are of their kinds, in the namespaces that occur.
pub fn saved(source: &str, objects: Vec<Object>) -> Snapshot {
    let mut objects: Vec<Object> = objects.into_iter().map(scrub::scrubbed).collect();
    // A line of the saved file is no place to mend anything.
    objects.iter_mut().for_each(|object| object.relocate(&|_| Origin::default()));
    let kinds: BTreeSet<_> =
        objects.iter().map(|it| (it.group_kind(), it.namespace().is_empty())).collect();
    let namespaces: BTreeSet<&str> = objects.iter().map(Object::namespace).collect();
    let mut listed = Vec::new();
    for (kind, cluster_scoped) in kinds {
        let fitting = namespaces.iter().filter(|it| it.is_empty() == cluster_scoped);
        listed.extend(fitting.map(|&namespace| (kind.clone(), namespace.into())));
    }
    Snapshot {
        source: source.into(),
        unready: health::unready(&objects),
        listed,
        objects,
        ..Snapshot::default()
    }
}
