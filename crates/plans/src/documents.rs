//! From YAML documents to objects, as `kubectl apply` reads them.

use groundup_manifest::{Error, Node, Object};

/// The objects among `documents`, with Lists flattened.
pub(crate) fn objects(documents: &[Node]) -> Vec<Result<Object, Error>> {
    let (generated, named): (Vec<Node>, Vec<Node>) =
        documents.iter().flat_map(items).partition(|document| {
            document.at("metadata.name").text().is_empty()
                && document.at("metadata.generateName").non_empty().is_some()
        });
    let refusal = |document: &Node| {
        let prefix = document.at("metadata.generateName");
        let message = format!(
            "{} {} has `generateName` and no `name`, and so cannot be applied; name it, or use \
            `kubectl create`",
            document["kind"].text(),
            prefix.text()
        );
        Err(Error::new(&prefix.origin, message))
    };
    groundup_kustomize::objects(&named).into_iter().chain(generated.iter().map(refusal)).collect()
}

/// The items of a List, or else the document itself. An item of a typed List, such as a
/// ConfigMapList, may leave its type to the List.
fn items(document: &Node) -> Vec<Node> {
    let kind = &document["kind"];
    let Some((item_kind, items)) =
        kind.text().strip_suffix("List").zip(document["items"].as_sequence())
    else {
        return vec![document.clone()];
    };
    let typed = |item: &Node| {
        let mut item = item.clone();
        let is_untyped = item["kind"].text().is_empty() && item["apiVersion"].text().is_empty();
        if is_untyped && item.as_mapping().is_some() && !item_kind.is_empty() {
            item.set(&["apiVersion"], document["apiVersion"].clone());
            item.set(&["kind"], Node::string(item_kind, &kind.origin));
        }
        self::items(&item)
    };
    items.iter().flat_map(typed).collect()
}
