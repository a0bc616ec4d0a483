//! The phase and wave of each object of a sync.

use groundup_manifest::{GroupKind, Node, Object};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) const WAVE: &str = "argocd.argoproj.io/sync-wave";
pub(crate) const HOOK: &str = "argocd.argoproj.io/hook";
pub(crate) const OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HELM_HOOK: &str = "helm.sh/hook";
const HELM_WEIGHT: &str = "helm.sh/hook-weight";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    PreSync,
    Sync,
    PostSync,
}

/// One write. A hook of two phases has two.
#[derive(Clone)]
pub(crate) struct Task {
    pub object: Object,
    pub phase: Phase,
    pub wave: i64,
    pub hook: bool,
    /// Which of the unit's releases it comes with.
    pub release: Option<usize>,
    /// It is the catalogue's outline of an object, and could not be written.
    pub outlined: bool,
    /// Its chart leaves it out while some API is not served.
    pub optional: bool,
}

impl Task {
    pub(super) fn new(object: Object) -> Self {
        let (phase, wave) = (Phase::Sync, wave(&object));
        Self { object, phase, wave, hook: false, release: None, outlined: false, optional: false }
    }

    pub(crate) fn order(&self) -> (Phase, i64) {
        (self.phase, self.wave)
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        listed(&self.object, OPTIONS).any(|it| it == option)
    }

    /// The annotation that puts it where it is, or else its name.
    pub(crate) fn placement(&self) -> &Node {
        let annotations = self.object.at("metadata.annotations");
        let keys = [HOOK, HELM_HOOK].into_iter().filter(|_| self.phase != Phase::Sync);
        let set = keys.chain([WAVE]).find_map(|key| annotations.get(key));
        set.unwrap_or(self.object.at("metadata.name"))
    }
}

/// The kind that a CRD defines.
pub(crate) fn defined_kind(object: &Object) -> Option<GroupKind> {
    let spec =
        object.is("apiextensions.k8s.io", "CustomResourceDefinition").then(|| &object["spec"])?;
    Some(GroupKind::new(spec["group"].text(), spec.at("names.kind").text()))
}

/// The tasks of a first sync into `namespace`, in order. Of two objects of one name, the last wins.
pub(super) fn ordered(mut found: Vec<Task>, namespace: &str) -> Vec<Task> {
    let mut seen = FxHashSet::default();
    found.reverse();
    found.retain(|it| is_a_hook(&it.object) || seen.insert(it.object.id()));
    let mut tasks = Vec::new();
    for task in found.into_iter().rev() {
        let (hook, wave) = (is_a_hook(&task.object), wave(&task.object));
        let phases = if hook { phases(&task.object) } else { vec![Phase::Sync] };
        tasks.extend(phases.into_iter().map(|phase| Task { phase, wave, hook, ..task.clone() }));
    }
    tasks.sort_by_key(Task::order);
    let home = |it: &Object| {
        Some(it.namespace()).filter(|it| !it.is_empty()).unwrap_or(namespace).to_owned()
    };
    move_forward(&mut tasks, |it| it.is("", "Namespace").then(|| it.name().to_owned()), home);
    move_forward(&mut tasks, defined_kind, Object::group_kind);
    tasks
}

/// Moves each task that `defines` something to the wave of the first that `uses` it.
fn move_forward<K: Eq + std::hash::Hash>(
    tasks: &mut [Task],
    defines: impl Fn(&Object) -> Option<K>,
    uses: impl Fn(&Object) -> K,
) {
    let mut first_use = FxHashMap::default();
    for task in tasks.iter_mut() {
        match defines(&task.object) {
            Some(key) => (task.phase, task.wave) = *first_use.get(&key).unwrap_or(&task.order()),
            None => _ = first_use.entry(uses(&task.object)).or_insert(task.order()),
        }
    }
    tasks.sort_by_key(Task::order);
}

fn wave(object: &Object) -> i64 {
    [WAVE, HELM_WEIGHT]
        .into_iter()
        .find_map(|key| object.annotation(key)?.parse().ok())
        .unwrap_or(0)
}

fn is_a_hook(object: &Object) -> bool {
    object.annotation(HOOK).is_some()
        || object.annotation(HELM_HOOK).is_some_and(|it| it != "crd-install")
}

/// Helm's annotation counts only where Argo CD's own names no type.
fn phases(hook: &Object) -> Vec<Phase> {
    const TYPES: [&str; 7] =
        ["PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete", "Skip"];
    let key = if listed(hook, HOOK).any(|it| TYPES.contains(&it)) { HOOK } else { HELM_HOOK };
    let names = [
        (Phase::PreSync, &["PreSync", "pre-install", "pre-upgrade"][..]),
        (Phase::Sync, &["Sync"]),
        (Phase::PostSync, &["PostSync", "post-install", "post-upgrade"]),
    ];
    let named =
        names.into_iter().filter(|(_, names)| listed(hook, key).any(|it| names.contains(&it)));
    named.map(|(phase, _)| phase).collect()
}

fn listed<'o>(object: &'o Object, annotation: &str) -> impl Iterator<Item = &'o str> + use<'o> {
    object.annotation(annotation).unwrap_or_default().split(',').map(str::trim)
}
