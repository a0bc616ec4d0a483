//! The `kustomize` block of a source, which is written into the top kustomization.

use groundup_manifest::{Node, Tree, path};

pub(super) fn write(overrides: &Node, tree: &Tree, kustomization: &mut Node) {
    for key in ["namespace", "namePrefix", "nameSuffix"]
        .into_iter()
        .filter(|it| overrides[it].non_empty().is_some())
    {
        kustomization.set(&[key], overrides[key].clone());
    }
    for (key, value) in overrides["commonAnnotations"].entries() {
        kustomization.set(&["commonAnnotations", key], value.clone());
    }
    let labels = overrides.get("commonLabels").map(|pairs| {
        let flag = |it: bool| Node::from_json(&it.into(), &pairs.origin);
        let selectors = flag(!overrides["labelWithoutSelector"].is_true());
        let templates = flag(overrides["labelIncludeTemplates"].is_true());
        Node::mapping(
            [
                ("pairs", pairs.clone()),
                ("includeSelectors", selectors),
                ("includeTemplates", templates),
            ],
            &pairs.origin,
        )
    });
    let replicas = overrides["replicas"].items().iter().map(|it| {
        let count =
            Node::from_json(&it["count"].text().parse::<i64>().unwrap_or(1).into(), &it.origin);
        Node::mapping([("name", it["name"].clone()), ("count", count)], &it.origin)
    });
    let optional = overrides["ignoreMissingComponents"].is_true();
    let folder = kustomization.origin.file().map(path::parent).unwrap_or_default().to_owned();
    let exists = |it: &&Node| {
        !optional || path::join(&folder, it.text()).is_some_and(|it| tree.is_folder(&it))
    };
    let additions: [(&str, Vec<Node>); 5] = [
        ("labels", labels.into_iter().collect()),
        ("images", overrides["images"].items().iter().map(image).collect()),
        ("replicas", replicas.collect()),
        ("patches", overrides["patches"].items().to_vec()),
        ("components", overrides["components"].items().iter().filter(exists).cloned().collect()),
    ];
    for (key, more) in additions.into_iter().filter(|(_, more)| !more.is_empty()) {
        let all: Vec<Node> = kustomization[key].items().iter().cloned().chain(more).collect();
        kustomization.set(&[key], Node::sequence(all, &overrides.origin));
    }
}

/// `old=new:tag`, as an entry of `images`.
fn image(written: &Node) -> Node {
    let without_tag = |image: &str| {
        let image = image.split('@').next().unwrap_or(image);
        image
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'))
            .map_or((image.to_owned(), None), |(name, tag)| (name.into(), Some(tag.to_owned())))
    };
    let (old, new) = written.text().split_once('=').unwrap_or((written.text(), written.text()));
    let (name, tag) = without_tag(new);
    let digest = new.split_once('@').map(|(_, it)| it.to_owned());
    let fields = [
        ("name", Some(without_tag(old).0)),
        ("newName", Some(name)),
        ("newTag", tag),
        ("digest", digest),
    ];
    Node::mapping(
        fields.into_iter().filter_map(|(key, it)| Some((key, Node::string(it?, &written.origin)))),
        &written.origin,
    )
}
