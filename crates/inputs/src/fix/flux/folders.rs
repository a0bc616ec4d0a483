//! Adding files to a Kustomization's folder, taking them out, and declaring a new Kustomization.

use groundup_kustomize::FILE_NAMES;
use groundup_manifest::edit::Key;
use groundup_manifest::{Node, Object, ObjectId, Origin, path, to_yaml};

use super::super::draft::Draft;
use super::dependencies::reference;
use super::{Scene, list, map, text};

/// What a new Kustomization does not take from the one that it is modelled on.
const NOT_INHERITED: [&str; 7] =
    ["components", "dependsOn", "healthCheckExprs", "healthChecks", "patches", "path", "suspend"];

impl Scene<'_> {
    /// The folder that a Kustomization builds, if it is of this repository.
    pub(super) fn folder(&self, unit: &Object) -> Option<String> {
        path::join(self.prefix, unit.at("spec.path").text().trim_start_matches('/'))
            .filter(|it| self.world.tree.is_folder(it))
    }

    /// Deletes `file`, and its entry in each kustomization that lists it.
    pub(super) fn remove_file(&self, draft: &mut Draft, file: &str) -> Option<()> {
        let name = path::file_name(file);
        let may_list = |(it, content): &(&str, &std::sync::Arc<groundup_manifest::File>)| {
            FILE_NAMES.contains(&path::file_name(it))
                && content.text().is_ok_and(|it| it.contains(name))
        };
        for (kustomization, _) in self.world.tree.files().filter(may_list) {
            let mut entry = draft.index_of(path::parent(kustomization))?;
            let Some(listed) = draft.get(&entry) else { continue };
            let is_it = |it: &Node| {
                path::join(path::parent(kustomization), it.text()).as_deref() == Some(file)
            };
            match listed.items().iter().position(is_it) {
                Some(_) if listed.items().len() == 1 => draft.set(&entry, &list([]))?,
                Some(position) => {
                    entry.path.push(Key::Index(position));
                    draft.remove(&entry)?;
                }
                None => {}
            }
        }
        draft.delete(file);
        Some(())
    }

    /// Declares a Kustomization beside `model` and like it, with an empty folder beside its folder.
    /// Returns its name and that folder. `namespace` is set on all that it builds.
    pub(super) fn add_unit(
        &self,
        draft: &mut Draft,
        model: &Object,
        ending: &str,
        after: &[ObjectId],
        namespace: Option<&str>,
    ) -> Option<(String, String)> {
        let (source, home) =
            (self.draft.source(model)?, self.folder(model).filter(|it| it != self.prefix)?);
        let endings = [format!("-{ending}")]
            .into_iter()
            .chain((2..10).map(|number| format!("-{ending}-{number}")));
        let ending = endings.into_iter().find(|it| {
            !draft.is_taken(&format!("{home}{it}"))
                && self
                    .unit(
                        &model
                            .group_kind()
                            .named(model.namespace(), &format!("{}{it}", model.name())),
                    )
                    .is_none()
        })?;
        let written = Object(self.draft.get(&source)?);
        let mut unit = Object::new(
            written.api_version(),
            written.kind(),
            written.namespace(),
            &format!("{}{ending}", written.name()),
            &Origin::default(),
        );
        if let Some(labels) = written["metadata"].get("labels") {
            unit.set(&["metadata", "labels"], labels.clone());
        }
        unit.set(
            &["spec", "path"],
            text(&format!("{}{ending}", written.at("spec.path").text().trim_end_matches('/'))),
        );
        for (key, value) in
            written["spec"].entries().filter(|(key, _)| !NOT_INHERITED.contains(key))
        {
            unit.set(&["spec", key], value.clone());
        }
        if !after.is_empty() {
            unit.set(&["spec", "dependsOn"], list(after.iter().map(|it| reference(model, it))));
        }
        draft.edit(&source.file, |editor| editor.extend(&to_yaml(&unit)))?;

        let mut index = map([
            ("apiVersion", text("kustomize.config.k8s.io/v1beta1")),
            ("kind", text("Kustomization")),
        ]);
        namespace.into_iter().for_each(|it| index.set(&["namespace"], text(it)));
        index.set(&["resources"], list([]));
        draft.create(&format!("{home}{ending}/{}", FILE_NAMES[0]), &to_yaml(&index), &source.file);
        Some((format!("{}{ending}", model.name()), format!("{home}{ending}")))
    }
}
