//! Declaring a new Kustomization, modelled on one that there is.

use groundup_engine::edit::nodes::{list, map, text};
use groundup_engine::edit::{Draft, Spot};
use groundup_kustomize::{FILE_NAMES, Kustomize};
use groundup_manifest::{Node, Object, ObjectId, Origin, to_yaml};

use super::Scene;
use super::dependencies::reference;
use crate::kinds::KUSTOMIZE;
use crate::load::LoadedUnit;

/// What a new Kustomization does not take whole from its model.
const NOT_INHERITED: [&str; 6] =
    ["components", "dependsOn", "healthCheckExprs", "healthChecks", "patches", "path"];

/// A Kustomization, with its variables still unsubstituted.
pub(super) struct Model {
    pub source: Spot,
    pub written: Object,
    patched: Object,
}

/// Which text of its model a new Kustomization copies. The first is enough if the patches of the
/// model reach the new one too.
#[derive(Clone, Copy)]
pub(super) enum Copying {
    Written,
    Patched,
}

impl Copying {
    pub(super) const BOTH: [Self; 2] = [Self::Written, Self::Patched];
}

impl Model {
    pub(super) fn text(&self, copying: Copying) -> &Object {
        match copying {
            Copying::Written => &self.written,
            Copying::Patched => &self.patched,
        }
    }

    /// A Kustomization like this, whose name and path end in `ending`.
    pub(super) fn twin(&self, copying: Copying, ending: &str) -> Object {
        let (written, copied) = (&self.written, self.text(copying));
        let name = format!("{}{ending}", written.name());
        let (version, origin) = (written.api_version(), Origin::default());
        let mut unit = Object::new(version, written.kind(), written.namespace(), &name, &origin);
        if let Some(labels) = copied["metadata"].get("labels") {
            unit.set(&["metadata", "labels"], labels.clone());
        }
        let path = copied.at("spec.path").text().trim_end_matches('/');
        unit.set(&["spec", "path"], text(&format!("{path}{ending}")));
        inherited(copied).for_each(|(key, value)| unit.set(&["spec", key], value.clone()));
        unit
    }
}

fn inherited(model: &Object) -> impl Iterator<Item = (&str, &Node)> {
    model["spec"].entries().filter(|(key, _)| !NOT_INHERITED.contains(key))
}

/// Whether `twin` is built with the labels and settings of `model`. Its variables show in its objects.
pub(crate) fn takes_after(twin: &Object, model: &Object) -> bool {
    let mut keys = inherited(twin).chain(inherited(model)).filter(|(key, _)| *key != "postBuild");
    twin.at("metadata.labels").to_json() == model.at("metadata.labels").to_json()
        && keys.all(|(key, _)| twin["spec"][key].to_json() == model["spec"][key].to_json())
}

pub(super) fn twin_id(model: &Object, ending: &str) -> ObjectId {
    model.group_kind().named(model.namespace(), &format!("{}{ending}", model.name()))
}

/// `-word`, and then the same with numbers.
pub(super) fn endings(word: &str) -> impl Iterator<Item = String> {
    [format!("-{word}")].into_iter().chain((2..10).map(move |number| format!("-{word}-{number}")))
}

/// Sets a list in the spec of `twin`, unless it is empty.
pub(super) fn set_list(twin: &mut Object, key: &str, items: Vec<Node>) {
    if !items.is_empty() {
        twin.set(&["spec", key], list(items));
    }
}

pub(super) fn put_after(twin: &mut Object, model: &Object, earlier: &[ObjectId]) {
    set_list(twin, "dependsOn", earlier.iter().map(|it| reference(model, it)).collect());
}

/// Starts `folder` with a kustomization that has `settings`, and the line endings of the file `like`.
pub(super) fn start_folder(draft: &mut Draft, folder: &str, settings: &[(&str, Node)], like: &str) {
    let mut index = map([
        ("apiVersion", text("kustomize.config.k8s.io/v1beta1")),
        ("kind", text("Kustomization")),
        ("resources", list([])),
    ]);
    settings.iter().for_each(|(key, value)| index.set(&[key], value.clone()));
    draft.create(&format!("{folder}/{}", FILE_NAMES[0]), &to_yaml(&index), like);
}

impl Scene<'_> {
    pub(super) fn model(&self, unit: &LoadedUnit) -> Option<Model> {
        let source = self.draft.source(&unit.object)?;
        let written = Object(self.draft.get(&source)?);
        let is_as_written =
            ["spec", "metadata.labels"].map(|it| written.at(it) == unit.object.at(it));
        let patched = match unit.parent {
            _ if is_as_written == [true; 2] => None,
            Some(parent) => self.unsubstituted(&unit.object, &self.loaded.units[parent].object),
            None => Some(unit.object.clone()),
        };
        // The parent's own patches have had its variables substituted.
        let patched = patched.filter(|it| !it.holds_secrets());
        Some(Model { source, patched: patched.unwrap_or_else(|| written.clone()), written })
    }

    fn unsubstituted(&self, unit: &Object, parent: &Object) -> Option<Object> {
        let mut parent = Some(parent.clone()).filter(|it| it.group() == KUSTOMIZE)?;
        let folder = self.folder(&parent)?;
        parent.set(&["spec", "path"], text(&folder));
        let built = Kustomize::new(&self.fleet.tree, &|_| None).build_for_flux(&parent).objects;
        built.into_iter().find(|it| it["kind"].origin == unit["kind"].origin)
    }

    /// The folder of `unit`, if another can stand beside it.
    pub(super) fn home(&self, unit: &LoadedUnit) -> Option<String> {
        self.folder(&unit.object).filter(|it| it != self.prefix)
    }

    /// Declares `twin` beside `unit`.
    pub(super) fn declare(
        &self,
        draft: &mut Draft,
        unit: &LoadedUnit,
        model: &Model,
        twin: &Object,
    ) -> Option<()> {
        if unit.parent.is_some() {
            return draft.edit(&model.source.file, |editor| editor.extend(&to_yaml(twin)));
        }
        // `flux bootstrap` overwrites the root's own file.
        draft.add_file(&self.home(unit)?, &format!("{}.yaml", twin.name()), &to_yaml(twin))
    }
}
