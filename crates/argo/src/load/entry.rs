//! What an entry stands for: objects that are applied by hand, or a folder that a root syncs.

use groundup_manifest::{Node, Object, Origin, path};
use groundup_model::{Doubt, Obstacle, Part, Unseen};

use super::loaded::LoadedUnit;
use super::loader::Loader;
use super::queue::add_root;
use super::register::register;
use super::source::{self, read_file};
use super::tasks::Task;
use crate::kinds::{GROUP, HOME, is_unit};
use crate::spec::Source;

pub(super) fn enter(loader: &mut Loader, entry: &str) {
    let tree = &loader.repository.tree;
    if let Some(file) = tree.file(entry) {
        let mut root = assumed_root(entry, file.origin());
        read_file(&mut root, file);
        return apply_by_hand(loader, root);
    }
    if let Some(root) = declared_root(loader, entry) {
        return by_hand_object(loader, root);
    }
    let mut root = assumed_root(entry, &loader.repository.place_of(entry));
    let is_flat = loader.start.scan.files.iter().any(|file| path::parent(file) == entry);
    let is_built =
        |name: &&str| path::join(entry, name).is_some_and(|file| tree.file(&file).is_some());
    let mut source =
        Node::mapping([("path", Node::string(entry, root.object.place()))], root.object.place());
    if !is_flat && !groundup_kustomize::FILE_NAMES.iter().chain(&["Chart.yaml"]).any(is_built) {
        source.set(&["directory", "recurse"], Node::from_json(&true.into(), root.object.place()));
    }
    source::read_entry(loader, &mut root, &Source::parse(&source));
    if is_built(&"Chart.yaml") {
        for error in std::mem::take(&mut root.faults) {
            let why = Obstacle::DefaultsFail(error.message);
            root.unseen = vec![Unseen::new(Part::chart(entry), why, &error.origin)];
        }
    }
    // No Application can be what first installs Argo CD.
    if root.installs_argo() || root.tasks.iter().all(is_order_free) {
        return apply_by_hand(loader, root);
    }
    if !loader.start.named {
        root.doubt = Some(Doubt::UnsyncedFolder);
    }
    add_root(loader, root);
}

/// The one Application in the repository that syncs `folder`.
fn declared_root(loader: &Loader, folder: &str) -> Option<Object> {
    let reads_the_folder = |source: &Source| {
        source
            .path
            .non_empty()
            .and_then(|written| path::join("", written))
            .is_some_and(|read| read == folder)
            && loader.addresses.is_own(source.repo.url.text())
    };
    let mut roots = loader.start.scan.units.iter().filter(|unit| {
        let application = &unit.spec.application;
        application.destination.is_set && application.sources().iter().any(reads_the_folder)
    });
    roots.next().filter(|_| roots.next().is_none()).map(|unit| unit.object.clone())
}

/// Treats the objects of `root` as applied by hand. `root` stays a unit only if it has faults.
fn apply_by_hand(loader: &mut Loader, mut root: LoadedUnit) {
    std::mem::take(&mut root.tasks)
        .into_iter()
        .for_each(|task| by_hand_object(loader, task.object));
    loader.installed.append(&mut root.releases);
    if !root.faults.is_empty() {
        return add_root(loader, root);
    }
    loader.unseen.append(&mut root.unseen);
    loader.blind_spots.append(&mut root.blind_spots);
}

fn by_hand_object(loader: &mut Loader, object: Object) {
    let object = loader.placed(object, HOME);
    register(loader, None, &object);
    loader.by_hand.push(object);
}

/// Whether it makes no difference that the object is applied by hand and not by a sync.
fn is_order_free(Task { object, annotations, .. }: &Task) -> bool {
    let is_plain = ["Namespace", "Secret", "ConfigMap"].iter().any(|kind| object.is("", kind));
    annotations.wave_origin.is_none()
        && (is_plain || is_unit(object) || object.is(GROUP, "AppProject"))
}

/// An Application that stands for whatever syncs `entry`.
fn assumed_root(entry: &str, origin: &Origin) -> LoadedUnit {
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
