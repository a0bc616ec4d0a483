//! The roots that a release makes of its values. Their shape tells, so that a chart is known under
//! any name and from any mirror.

use groundup_bootstrap::Release;
use groundup_manifest::{Node, Object, Origin, Tree, path};

use crate::kinds::{KUSTOMIZE, OPERATOR, SOURCE};

/// The FluxInstance, or the source and its Kustomizations, that `release` installs.
pub(super) fn objects(tree: &Tree, release: &Release, origin: &Origin) -> Vec<Object> {
    let mut values = Node::empty_mapping(origin);
    let files = release.values_files.iter().filter_map(|file| tree.file(file)?.documents().ok());
    let layers = files.flatten().chain([&release.values]);
    layers.filter(|layer| !layer.is_null()).for_each(|layer| values.overlay(layer));
    let object = |group: &str, kind: &str, name: &str, spec: &Node| {
        let mut object =
            Object::new(&format!("{group}/v1"), kind, &release.namespace, name, origin);
        object.set(&["spec"], spec.clone());
        object
    };
    if !values.at("instance.sync").is_null() {
        return vec![object(OPERATOR, "FluxInstance", "flux", &values["instance"])];
    }
    if values.at("gitRepository.spec.url").is_null() {
        return Vec::new();
    }
    let name_of = |key: &str| values[key]["name"].non_empty().unwrap_or(&release.name);
    let source =
        object(SOURCE, "GitRepository", name_of("gitRepository"), values.at("gitRepository.spec"));
    let kustomization = |name: &str, spec: &Node| {
        let mut kustomization = object(KUSTOMIZE, "Kustomization", name, spec);
        for (key, value) in [("kind", source.kind()), ("name", source.name())] {
            kustomization.set(&["spec", "sourceRef", key], Node::string(value, origin));
        }
        kustomization
    };
    let list = &values["kustomizationlist"];
    let listed = list.items().iter().chain(list.entries().map(|(_, item)| item)).map(|item| {
        let named = |item: &Node| Node::string(name_for_path(&release.name, item), &item.origin);
        let awaited = item.at("spec.dependsOn").items().iter();
        let awaited = awaited.map(|it| Node::mapping([("name", named(it))], &it.origin));
        let mut listed = kustomization(named(&item["spec"]).text(), &item["spec"]);
        listed.set(&["spec", "dependsOn"], Node::sequence(awaited, &item.origin));
        listed
    });
    let mut objects: Vec<Object> = listed.collect();
    if objects.is_empty() || values.at("kustomization.spec.path").non_empty().is_some() {
        objects.insert(0, kustomization(name_of("kustomization"), values.at("kustomization.spec")));
    }
    objects.push(source);
    objects
}

/// A Kustomization of the list is named after the release and its `path`.
fn name_for_path(release: &str, holder: &Node) -> String {
    let folder = path::join("", holder["path"].text()).unwrap_or_default();
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Vec::from_iter([release].into_iter().chain(words.filter(|word| !word.is_empty()))).join("-")
}
