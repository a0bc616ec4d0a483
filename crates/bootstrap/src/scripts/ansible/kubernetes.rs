//! The modules of `kubernetes.core`.

use groundup_catalogue::symbol;
use groundup_manifest::{Node, Object};

use super::Play;
use crate::Release;
use crate::scripts::stream::Stream;
use crate::scripts::tools;

impl Play<'_, '_> {
    pub(super) fn kubernetes(&mut self, arguments: &Node) {
        let namespace = arguments["namespace"].non_empty();
        let definition = ["definition", "resource_definition", "inline"]
            .iter()
            .find_map(|key| arguments.get(key));
        let mut manifests = Stream::new();
        if let Some(source) = arguments.get("src") {
            manifests = self.file(source);
        } else if let Some(templates) = arguments.get("template") {
            for entry in templates.as_sequence().unwrap_or(std::slice::from_ref(templates)) {
                let content = self.template(entry.get("path").unwrap_or(entry));
                self.shell.apply(&content, namespace);
            }
        } else if let Some(list) = definition.and_then(Node::as_sequence) {
            self.shell.create_all(list, namespace);
        } else if let Some(text) = definition.filter(|it| it.as_scalar().is_some()) {
            manifests = self.content(text);
        } else {
            let api_version = arguments["api_version"].non_empty().unwrap_or("v1");
            let [kind, name] = ["kind", "name"].map(|key| arguments[key].text());
            let mut object = Object::new(api_version, kind, "", name, &self.shell.at);
            definition.into_iter().for_each(|definition| object.overlay(definition));
            self.shell.create_all(&[object.0], namespace);
        }
        self.shell.apply(&manifests, namespace);
    }

    pub(super) fn release(&mut self, arguments: &Node) -> Option<Release> {
        let get = |keys: &[&str]| keys.iter().find_map(|key| arguments.get(key));
        let text = |keys: &[&str]| get(keys).and_then(Node::non_empty);
        let name = text(&["name", "release_name"]).unwrap_or("release-name");
        let (chart, repository) = (text(&["chart_ref"])?, text(&["chart_repo_url"]));
        let mut release = tools::release(self.shell, name, chart, repository)?;
        release.namespace = text(&["release_namespace", "namespace"]).unwrap_or("default").into();
        release.creates_namespace =
            matches!(text(&["create_namespace"]), Some("true" | "True" | "yes"));
        release.version = text(&["chart_version"]).map_or(release.version, String::from);
        for file in arguments["values_files"].items() {
            let content = self.file(file);
            tools::add_values(self.shell, &mut release, &content);
        }
        match get(&["values", "release_values"]) {
            Some(values) if values.as_mapping().is_some() => release.values.overlay(values),
            Some(values) if symbol::is_in(values.text()) => {
                let content = self.content(values);
                tools::add_values(self.shell, &mut release, &content);
            }
            _ => {}
        }
        Some(release)
    }
}
