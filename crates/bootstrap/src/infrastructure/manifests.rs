//! Manifests that are given as text, or as values.

use groundup_manifest::{Node, Object, Origin};

use super::recorder::Recorder;
use super::run::Run;
use super::unknown;
use crate::secrets::public_keys;
use crate::{Effect, Release};

impl Recorder<'_> {
    /// Applies the YAML in `string`. With a `namespace`, all of it goes there.
    pub(super) fn apply_text(&mut self, string: &Node, namespace: Option<&str>, origin: &Origin) {
        let Some(documents) = self.run.documents(string) else { return self.miss() };
        documents.iter().for_each(|document| self.apply(document, namespace, origin));
    }

    pub(super) fn apply(&mut self, document: &Node, namespace: Option<&str>, origin: &Origin) {
        if document.as_mapping().is_none() {
            return self.apply_unknown(document, origin);
        }
        let mut object = Object(document.clone());
        if object.kind().ends_with("List") && object.get("items").is_some() {
            return object["items"].items().iter().for_each(|it| self.apply(it, namespace, origin));
        }
        let is_known = |text: &str| !text.is_empty() && !unknown::is_in(text);
        if !is_known(object.kind()) || !is_known(object.api_version()) || object.name().is_empty() {
            return self.miss();
        }
        if let Some(namespace) = namespace {
            object.set(&["metadata", "namespace"], Node::string(namespace, origin));
        }
        let effect = match Release::of_helm_chart(&object, |it| self.run.documents(it)) {
            Some(release) => Effect::Install(release.into()),
            None => Effect::Create(vec![object]),
        };
        self.push(effect, origin);
    }

    fn apply_unknown(&mut self, value: &Node, origin: &Origin) {
        let deferred = unknown::names(value.text()).map(|name| self.run.deferred(name));
        match deferred.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
            Some(all) => all.into_iter().flatten().for_each(|effect| self.push(effect, origin)),
            None => self.miss(),
        }
    }
}

/// Leaves a Secret its keys, and those values by which Argo CD knows a cluster or a repository.
pub(super) fn drop_secret_values(run: &Run, object: &mut Object) {
    if !object.is("", "Secret") {
        return;
    }
    let public = public_keys(object);
    let mut data = Node::empty_mapping(&object.origin);
    for field in ["data", "stringData"] {
        if unknown::is(&object[field]) {
            data.set(&[object[field].text()], object[field].clone());
        }
        for (key, value) in object[field].entries() {
            let kept = match field {
                _ if !public.contains(&key) => None,
                "data" => run.decode(value),
                _ => Some(value.clone()),
            };
            data.set(&[key], kept.unwrap_or_else(|| unknown::named(key, &value.origin)));
        }
    }
    let kept = ["apiVersion", "kind", "metadata", "type"];
    let kept = object.entries().filter(|(key, _)| kept.contains(key));
    let fields = kept.map(|(key, value)| (key, value.clone())).chain([("stringData", data)]);
    *object = Object(Node::mapping(fields, &object.origin));
}
