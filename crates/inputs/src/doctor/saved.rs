//! The output of `kubectl get -o yaml` or `-o json`, saved to a file.

use std::io::{self, Read};
use std::path::Path;

use groundup_manifest::{Error, File, Node, Object};

use crate::Failure;

/// The objects in the file at `path`, with lists unpacked. `-` is the standard input.
pub fn read_saved(path: &Path) -> Result<Vec<Object>, Failure> {
    let mut content = Vec::new();
    let read = match path.to_str() {
        Some("-") => io::stdin().read_to_end(&mut content),
        _ => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut content)),
    };
    read.map_err(|cause| Failure::Unreadable { path: path.into(), cause })?;
    let file = File::new(&path.to_string_lossy(), content);
    let mut objects = Vec::new();
    file.documents()?.iter().try_for_each(|document| unpack(document, &mut objects))?;
    if objects.iter().all(|it| it["status"].is_null() && it.at("metadata.uid").is_null()) {
        return Err(Failure::Request(format!(
            "{} holds no object that was read from a cluster; save some with `kubectl get -o yaml`",
            path.display()
        )));
    }
    Ok(objects)
}

fn unpack(node: &Node, objects: &mut Vec<Object>) -> Result<(), Error> {
    if node["kind"].text().ends_with("List") && node.at("metadata.name").is_null() {
        return node["items"].items().iter().try_for_each(|item| unpack(item, objects));
    }
    let mut required = ["apiVersion", "kind", "metadata.name"].into_iter();
    if let Some(key) = required.find(|key| node.at(key).non_empty().is_none()) {
        let message = format!("this is no Kubernetes object: it has no `{key}`");
        return Err(Error::new(&node.origin, message));
    }
    objects.push(Object(node.clone()));
    Ok(())
}
