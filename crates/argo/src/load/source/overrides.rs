//! The `kustomize` block of a source, which is written into the top kustomization.

use groundup_manifest::{Node, Tree, path};

use crate::spec::{Kustomize, Text};

pub(super) fn write(overrides: &Kustomize, tree: &Tree, kustomization: &mut Node) {
    for (key, value) in &overrides.naming {
        kustomization.set(&[key], value.clone());
    }
    for (key, value) in overrides.common_annotations.entries() {
        kustomization.set(&["commonAnnotations", key], value.clone());
    }
    let labels = overrides.common_labels.as_ref().map(|pairs| {
        let flag = |value: bool| Node::from_json(&value.into(), &pairs.origin);
        let selectors = flag(!overrides.label_without_selector);
        let templates = flag(overrides.label_include_templates);
        Node::mapping(
            [
                ("pairs", pairs.clone()),
                ("includeSelectors", selectors),
                ("includeTemplates", templates),
            ],
            &pairs.origin,
        )
    });
    let replicas = overrides.replicas.iter().map(|replicas| {
        let count = Node::from_json(&replicas.count.into(), &replicas.origin);
        Node::mapping([("name", replicas.name.clone()), ("count", count)], &replicas.origin)
    });
    let optional = overrides.ignore_missing_components;
    let folder = kustomization.origin.file().map(path::parent).unwrap_or_default().to_owned();
    let exists = |component: &&Node| {
        !optional
            || path::join(&folder, component.text()).is_some_and(|place| tree.is_folder(&place))
    };
    let additions: [(&str, Vec<Node>); 5] = [
        ("labels", labels.into_iter().collect()),
        ("images", overrides.images.iter().map(image).collect()),
        ("replicas", replicas.collect()),
        ("patches", overrides.patches.clone()),
        ("components", overrides.components.iter().filter(exists).cloned().collect()),
    ];
    for (key, more) in additions.into_iter().filter(|(_, more)| !more.is_empty()) {
        let all: Vec<Node> = kustomization[key].items().iter().cloned().chain(more).collect();
        kustomization.set(&[key], Node::sequence(all, &overrides.origin));
    }
}

/// `old=new:tag`, as an entry of `images`.
fn image(written: &Text) -> Node {
    let without_tag = |image: &str| {
        let image = image.split('@').next().unwrap_or(image);
        image
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'))
            .map_or((image.to_owned(), None), |(name, tag)| (name.into(), Some(tag.to_owned())))
    };
    let (old, new) = written.text().split_once('=').unwrap_or((written.text(), written.text()));
    let (name, tag) = without_tag(new);
    let digest = new.split_once('@').map(|(_, digest)| digest.to_owned());
    let fields = [
        ("name", Some(without_tag(old).0)),
        ("newName", Some(name)),
        ("newTag", tag),
        ("digest", digest),
    ];
    Node::mapping(
        fields
            .into_iter()
            .filter_map(|(key, value)| Some((key, Node::string(value?, &written.origin)))),
        &written.origin,
    )
}
