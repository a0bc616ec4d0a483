//! What an entry stands for: objects that are applied by hand, or a folder that a root syncs.

use groundup_manifest::{Node, Object, Origin, path};
use groundup_model::{Doubt, Unseen};
use groundup_needs::defaulted;

use super::source::{Reading, read_file};
use super::{LoadedUnit, Loader, WAVE};
use crate::kinds::{GROUP, HOME, is_unit, sources};

impl Loader<'_> {
    pub(super) fn enter(&mut self, entry: &str) {
        let tree = &self.repository.tree;
        if let Some(file) = tree.file(entry) {
            let mut root = self.assumed_root(entry, file.origin());
            read_file(&mut root, file);
            return self.apply_by_hand(root);
        }
        if let Some(root) = self.declared_root(entry) {
            return self.by_hand_object(root);
        }
        let mut root = self.assumed_root(entry, &self.repository.place_of(entry));
        let is_flat = self.start.clues.files.iter().any(|it| path::parent(it) == entry);
        let is_built =
            |name: &&str| path::join(entry, name).is_some_and(|it| tree.file(&it).is_some());
        let mut source = Node::mapping(
            [("path", Node::string(entry, root.object.place()))],
            root.object.place(),
        );
        if !is_flat && !groundup_kustomize::FILE_NAMES.iter().chain(&["Chart.yaml"]).any(is_built) {
            source
                .set(&["directory", "recurse"], Node::from_json(&true.into(), root.object.place()));
        }
        Reading::new(self, &mut root).entry(&source);
        if is_built(&"Chart.yaml") {
            for error in std::mem::take(&mut root.faults) {
                let why = format!("it does not render with its default values: {}", error.message);
                root.unseen = vec![Unseen::new(format!("chart {entry}"), why, &error.origin)];
            }
        }
        // No Application can be what first installs Argo CD.
        if root.installs_argo() || root.tasks.iter().all(|it| is_a_seed(&it.object)) {
            return self.apply_by_hand(root);
        }
        if !self.start.named {
            root.doubt = Some(Doubt::UnsyncedFolder);
        }
        self.add_root(root);
    }

    /// The one Application in the repository that syncs `folder`.
    fn declared_root(&self, folder: &str) -> Option<Object> {
        let reads_it = |source: &Node| {
            source["path"]
                .non_empty()
                .and_then(|it| path::join("", it))
                .is_some_and(|it| it == folder)
                && self.addresses.is_own(source["repoURL"].text())
        };
        let mut roots = self.start.clues.units.iter().filter(|it| {
            it["spec"].get("destination").is_some() && sources(&it["spec"]).iter().any(reads_it)
        });
        roots.next().filter(|_| roots.next().is_none()).cloned()
    }

    fn assumed_root(&self, entry: &str, origin: &Origin) -> LoadedUnit {
        let mut object = Object::new(
            &format!("{GROUP}/v1alpha1"),
            "Application",
            HOME,
            &format!("./{entry}"),
            origin,
        );
        object.set(&["spec", "destination", "namespace"], Node::string(HOME, origin));
        object.set(&["spec", "syncPolicy", "automated"], Node::empty_mapping(origin));
        LoadedUnit { assumed: true, ..LoadedUnit::new(object, None) }
    }

    /// Takes the objects out of `root`, which is left only if it has something to report.
    fn apply_by_hand(&mut self, mut root: LoadedUnit) {
        std::mem::take(&mut root.tasks).into_iter().for_each(|it| self.by_hand_object(it.object));
        self.installed.append(&mut root.releases);
        if !root.faults.is_empty() {
            return self.add_root(root);
        }
        self.unseen.append(&mut root.unseen);
        self.blind_spots.append(&mut root.blind_spots);
    }

    fn by_hand_object(&mut self, object: Object) {
        let object = self.placed(object, HOME);
        self.register(None, &object);
        self.by_hand.push(object);
    }

    /// `object`, in `namespace` unless it names another or can be in none.
    pub(super) fn placed(&self, object: Object, namespace: &str) -> Object {
        let id = self.scopes.canonical(object.group_kind().named(namespace, ""));
        defaulted(object, &id.namespace)
    }
}

/// Whether it comes to the same if `object` is applied by hand or by a sync.
fn is_a_seed(object: &Object) -> bool {
    let is_plain = ["Namespace", "Secret", "ConfigMap"].iter().any(|kind| object.is("", kind));
    object.annotation(WAVE).is_none()
        && (is_plain || is_unit(object) || object.is(GROUP, "AppProject"))
}
