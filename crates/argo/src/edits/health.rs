//! Order between Applications: a later wave, and the health check without which waves do not wait.

use groundup_engine::edit::nodes::{map, text};
use groundup_engine::edit::{Candidate, Draft, Spot};
use groundup_manifest::{GroupKind, Node, Object, Origin, path, to_yaml};
use groundup_model::{Edit, Note, Risk};

use super::scene::Scene;
use super::waves::move_to_wave;
use crate::kinds::GROUP;
use crate::load::{LoadedUnit, Task};
use crate::settings::SETTINGS_MAP;
use crate::spec::{OPTIONS, WAVE};

const KEY: &str = "resource.customizations.health.argoproj.io_Application";
const SCRIPT: &str = r#"local status = obj.status or {}
if status.health ~= nil and status.sync ~= nil and status.sync.status == "Synced" then
  return { status = status.health.status, message = status.health.message }
end
return { status = "Progressing" }
"#;
/// Where the chart of Argo CD takes the settings, by itself and as a dependency.
const IN_VALUES: [&str; 2] = ["configs.cm", "argo-cd.configs.cm"];

/// Makes the waiter come after its supplier, in the nearest Application that holds both.
pub(super) fn orderings(scene: &Scene) -> Vec<Candidate> {
    let Some((parent, waiter, supplier)) = siblings(scene) else { return Vec::new() };
    let moves = match waiter.order() > supplier.order() {
        true => vec![None],
        false => [(waiter, supplier.wave + 1), (supplier, waiter.wave - 1)]
            .into_iter()
            .filter_map(|(task, wave)| move_to_wave(scene, &[task], wave).map(Some))
            .collect(),
    };
    if scene.loaded.health.checks(&GroupKind::new(GROUP, "Application")) {
        return moves.into_iter().flatten().collect();
    }
    let restored = |moved: Option<Candidate>| match moved {
        Some(moved) => {
            restore_health_check(scene, &moved.draft, parent).map(|restored| moved.and(restored))
        }
        None => restore_health_check(scene, scene.draft, parent),
    };
    moves.into_iter().filter_map(restored).collect()
}

/// The nearest Application that holds both the waiter and the supplier, and its task for each.
fn siblings<'a>(scene: &Scene<'a>) -> Option<(&'a LoadedUnit, &'a Task, &'a Task)> {
    let units = &scene.loaded.units;
    let lineage = |id| {
        std::iter::successors(scene.index(id), |&index| units[index].parent)
            .map(|index| &units[index])
    };
    let (waiter, supplier) = (scene.finding.waiters.first()?, scene.finding.supplier.as_ref()?);
    let mut pairs = lineage(waiter).flat_map(|a| lineage(supplier).map(move |b| (a, b)));
    let (a, b) = pairs.find(|(a, b)| a.parent == b.parent && !a.is_a_set() && !b.is_a_set())?;
    let parent = Some(&units[a.parent?]).filter(|unit| !unit.is_a_set() && a.object != b.object)?;
    let task =
        |unit: &LoadedUnit| parent.tasks.iter().find(|task| task.object.id() == unit.object.id());
    Some((parent, task(a)?, task(b)?))
}

fn restore_health_check(scene: &Scene, draft: &Draft, parent: &LoadedUnit) -> Option<Candidate> {
    let summary = Edit::RestoreUnitHealth;
    let candidate = match settings_spot(scene) {
        Some(spot) => {
            Candidate::of(draft, summary, |draft| draft.set(&spot.key(KEY), &text(SCRIPT)))?
        }
        None => Candidate::of(draft, summary, |draft| add_settings(scene, draft, parent))?
            .endangering(Risk::SettingsReplaced),
    };
    Some(Candidate { notes: vec![Note::AllParentsWait], ..candidate })
}

/// The map in the repository that holds Argo CD's settings.
fn settings_spot(scene: &Scene) -> Option<Spot> {
    let mut objects =
        scene.loaded.units.iter().flat_map(LoadedUnit::objects).chain(&scene.loaded.by_hand);
    let is_the_map = |node: &Node| {
        node["kind"].text() == "ConfigMap" && node.at("metadata.name").text() == SETTINGS_MAP
    };
    let applied =
        objects.find(|object| is_the_map(object)).and_then(|object| scene.draft.source(object));
    let files = scene.tree.files().filter(|(name, file)| {
        path::is_yaml(name)
            && (name.contains("argo") || file.text().is_ok_and(|text| text.contains(SETTINGS_MAP)))
    });
    let mut documents = files.flat_map(|(name, file)| {
        file.documents()
            .unwrap_or_default()
            .iter()
            .enumerate()
            .map(move |(document, node)| (name, document, node))
    });
    let elsewhere = || {
        documents.find_map(|(file, document, node)| {
            let key = IN_VALUES.into_iter().find(|key| node.at(key).as_mapping().is_some());
            Some(
                Spot { file: file.into(), document, path: Vec::new() }
                    .at(key.or(is_the_map(node).then_some("data"))?),
            )
        })
    };
    applied.map(|map| map.at("data")).or_else(elsewhere)
}

/// A ConfigMap of that one key, first in `parent`. It is merged into the live one, and never pruned.
fn add_settings(scene: &Scene, draft: &mut Draft, parent: &LoadedUnit) -> Option<()> {
    let folder = parent.folders.first()?;
    let home = scene.loaded.units.first()?.object.namespace();
    let mut settings = Object::new("v1", "ConfigMap", home, SETTINGS_MAP, &Origin::default());
    let wave = parent.tasks.iter().map(|task| task.wave).min()? - 1;
    let options = text("ServerSideApply=true,Prune=false,Delete=false");
    settings.set(&["metadata", "labels"], map([("app.kubernetes.io/part-of", text("argocd"))]));
    settings.set(
        &["metadata", "annotations"],
        map([(WAVE, text(&wave.to_string())), (OPTIONS, options)]),
    );
    settings.set(&["data"], map([(KEY, text(SCRIPT))]));
    draft.add_file(folder, &format!("{SETTINGS_MAP}.yaml"), &to_yaml(&settings))
}
