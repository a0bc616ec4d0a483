//! What a root stands for: objects that are applied by hand, or a folder that an Application syncs.

use groundup_bootstrap::Release;
use groundup_kustomize::kustomization_file;
use groundup_manifest::{Node, Object, Origin, path};
use groundup_model::{Doubt, Obstacle, Part, Unseen};

use super::blank_values::{doubt_what_is_handed_down, expects_values};
use super::loaded::LoadedUnit;
use super::loader::Loader;
use super::queue::add_root;
use super::register::register;
use super::source::{self, read_file};
use super::tasks::Task;
use crate::bootstraps::may_name;
use crate::kinds::{GROUP, HOME, is_cluster_secret, is_unit};
use crate::scan::is_chart;
use crate::spec::{ApplicationSpec, Source};
use crate::start::Root;

/// Adds each root.
pub(super) fn enter(loader: &mut Loader) {
    for root in &loader.start.roots {
        match root {
            Root::Path { path, values } => enter_path(loader, path, values),
            Root::Bootstrap(name) => enter_bootstrap(loader, name),
        }
    }
}

fn enter_bootstrap(loader: &mut Loader, name: &str) {
    let scan = &loader.start.scan;
    let Some(bootstrap) = scan.bootstrap(name) else { return };
    for object in bootstrap.objects.iter().filter(|object| !is_cluster_secret(object)) {
        by_hand_object(loader, object.clone(), HOME);
    }
    for (chart, release) in scan.own_charts(bootstrap) {
        let root = read_chart(loader, chart, &release.values_files, Some(release));
        apply_by_hand(loader, root);
    }
}

fn enter_path(loader: &mut Loader, place: &str, values: &[String]) {
    let (tree, scan) = (&loader.repository.tree, &loader.start.scan);
    let applied = scan.applied(place);
    let namespace = applied.flatten().unwrap_or(HOME);
    if let Some(file) = tree.file(place) {
        let mut root = assumed_root(place, namespace, file.origin());
        read_file(&mut root, file);
        return apply_by_hand(loader, root);
    }
    if let Some(root) = declared_root(loader, place).filter(|_| values.is_empty()) {
        return by_hand_object(loader, root, HOME);
    }
    let takes_these = |release: &&Release| {
        let files = &release.values_files;
        files.len() == values.len() && files.iter().zip(values).all(|(a, b)| may_name(a, b))
    };
    let installed = scan.releases_of(place).find(takes_these).or(scan.releases_of(place).next());
    let mut root = match is_chart(tree, place) && kustomization_file(tree, place).is_none() {
        true => read_chart(loader, place, values, installed),
        false => read_folder(loader, place, namespace),
    };
    let is_known = applied.is_some() || installed.is_some();
    if !loader.start.named && !is_known {
        root.doubt = Some(Doubt::UnsyncedFolder);
    }
    let lacks_values = values.is_empty() && installed.is_none() && expects_values(tree, place);
    let (first, at) = (loader.units.len(), root.object.place().clone());
    // No Application can be what first installs Argo CD.
    match is_known || root.installs_argo() || root.tasks.iter().all(is_order_free) {
        true => apply_by_hand(loader, root),
        false => add_root(loader, root),
    }
    if lacks_values {
        doubt_what_is_handed_down(loader, first, place, &at);
    }
}

fn read_folder(loader: &Loader, folder: &str, namespace: &str) -> LoadedUnit {
    let at = loader.repository.place_of(folder);
    let mut root = assumed_root(folder, namespace, &at);
    let mut source = Node::mapping([("path", Node::string(folder, &at))], &at);
    let is_flat = loader.start.scan.files.iter().any(|file| path::parent(file) == folder);
    if !is_flat && kustomization_file(&loader.repository.tree, folder).is_none() {
        source.set(&["directory", "recurse"], Node::from_json(&true.into(), &at));
    }
    source::read_entry(loader, &mut root, &Source::parse(&source));
    root
}

/// A bootstrap that installs the chart gives it a name, a namespace and more values.
fn read_chart(
    loader: &Loader,
    folder: &str,
    values: &[String],
    installed: Option<&Release>,
) -> LoadedUnit {
    let at = loader.repository.place_of(folder);
    let namespace = installed.map(|release| &*release.namespace).filter(|name| !name.is_empty());
    let mut root = assumed_root(folder, namespace.unwrap_or(HOME), &at);
    let mut source = Node::mapping([("path", Node::string(folder, &at))], &at);
    let files = values.iter().filter(|file| loader.repository.tree.file(file).is_some());
    let files = files.map(|file| Node::string(format!("/{file}"), &at));
    source.set(&["helm", "valueFiles"], Node::sequence(files, &at));
    if let Some(release) = installed {
        source.set(&["helm", "valuesObject"], release.values.clone());
        if !groundup_catalogue::symbol::is_in(&release.name) {
            source.set(&["helm", "releaseName"], Node::string(&*release.name, &at));
        }
    }
    source::read_entry(loader, &mut root, &Source::parse(&source));
    // Only the user can say that these are all the values that it gets.
    if !loader.start.named || values.is_empty() {
        for error in std::mem::take(&mut root.faults) {
            let why = match values {
                [] => Obstacle::DefaultsFail(error.message),
                _ => Obstacle::RenderFailed { message: error.message, listed: false },
            };
            root.unseen = vec![Unseen::new(Part::chart(folder), why, &error.origin)];
        }
    }
    root
}

/// The one Application that syncs `folder`, in a file or else in a bootstrap.
fn declared_root(loader: &Loader, folder: &str) -> Option<Object> {
    let reads_the_folder = |source: &Source| {
        let read = source.path.non_empty().and_then(|written| path::join("", written));
        read.is_some_and(|read| read == folder) && loader.addresses.is_own(source.repo.url.text())
    };
    let syncs_it = |application: &ApplicationSpec| {
        application.destination.is_set && application.sources().iter().any(reads_the_folder)
    };
    let scan = &loader.start.scan;
    let written = scan.units.iter().filter(|unit| syncs_it(&unit.spec.application));
    let mut roots: Vec<&Object> = written.map(|unit| &unit.object).collect();
    if roots.is_empty() && loader.start.named {
        let created = scan.bootstraps.iter().flat_map(|bootstrap| bootstrap.units());
        roots.extend(created.filter(|unit| syncs_it(&ApplicationSpec::of(unit))));
    }
    if let [root] = roots[..] { Some(root.clone()) } else { None }
}

/// Treats the objects of `root` as applied by hand. `root` stays a unit only if it has faults.
fn apply_by_hand(loader: &mut Loader, mut root: LoadedUnit) {
    for task in std::mem::take(&mut root.tasks) {
        by_hand_object(loader, task.object, root.namespace());
    }
    loader.installed.append(&mut root.releases);
    if !root.faults.is_empty() {
        return add_root(loader, root);
    }
    loader.unseen.append(&mut root.unseen);
    loader.blind_spots.append(&mut root.blind_spots);
}

fn by_hand_object(loader: &mut Loader, object: Object, namespace: &str) {
    let object = loader.placed(object, namespace);
    register(loader, None, &object);
    loader.by_hand.push(object);
}

/// Whether it makes no difference that the object is applied by hand and not by a sync.
fn is_order_free(Task { object, annotations, .. }: &Task) -> bool {
    let is_plain = ["Namespace", "Secret", "ConfigMap"].iter().any(|kind| object.is("", kind));
    annotations.wave_origin.is_none()
        && (is_plain || is_unit(object) || object.is(GROUP, "AppProject"))
}

/// An Application that stands for whatever syncs `place` into `namespace`.
fn assumed_root(place: &str, namespace: &str, origin: &Origin) -> LoadedUnit {
    let (version, name) = (format!("{GROUP}/v1alpha1"), format!("./{place}"));
    let mut object = Object::new(&version, "Application", HOME, &name, origin);
    object.set(&["spec", "destination", "namespace"], Node::string(namespace, origin));
    object.set(&["spec", "syncPolicy", "automated"], Node::empty_mapping(origin));
    LoadedUnit { assumed: true, ..LoadedUnit::new(object, None) }
}
