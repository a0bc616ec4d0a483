//! Order between Applications: a later wave, and the health check without which waves do not wait.

use groundup_engine::edit::nodes::{map, text};
use groundup_engine::edit::{Candidate, Draft, Spot};
use groundup_manifest::{GroupKind, Node, Object, Origin, path, to_yaml};

use super::Scene;
use crate::kinds::GROUP;
use crate::load::{LoadedUnit, OPTIONS, Task, WAVE};

const SETTINGS: &str = "argocd-cm";
const KEY: &str = "resource.customizations.health.argoproj.io_Application";
const SCRIPT: &str = r#"local status = obj.status or {}
if status.health ~= nil and status.sync ~= nil and status.sync.status == "Synced" then
  return { status = status.health.status, message = status.health.message }
end
return { status = "Progressing" }
"#;
const ALL_WAIT: &str = "every Application that holds others in waves then waits for them";
const TAKEOVER: &str = "a live argocd-cm from a client-side `kubectl apply` loses the keys that are not copied into the new file";
/// Where the chart of Argo CD takes the settings, by itself and as a dependency.
const IN_VALUES: [&str; 2] = ["configs.cm", "argo-cd.configs.cm"];

impl<'a> Scene<'a> {
    /// Makes the waiter come after its supplier, in the nearest Application that holds both.
    pub(super) fn orderings(&self) -> Vec<Candidate> {
        let Some((parent, waiter, supplier)) = self.siblings() else { return Vec::new() };
        let moves = match waiter.order() > supplier.order() {
            true => vec![None],
            false => [(waiter, supplier.wave + 1), (supplier, waiter.wave - 1)]
                .into_iter()
                .filter_map(|(task, wave)| self.moving(&[task], wave).map(Some))
                .collect(),
        };
        if self.loaded.health.checks(&GroupKind::new(GROUP, "Application")) {
            return moves.into_iter().flatten().collect();
        }
        let restored = |moved: Option<Candidate>| match moved {
            Some(moved) => self.restoring(&moved.draft, parent).map(|restored| moved.and(restored)),
            None => self.restoring(self.draft, parent),
        };
        moves.into_iter().filter_map(restored).collect()
    }

    /// That Application, and its tasks that lead to the waiter and to the supplier.
    fn siblings(&self) -> Option<(&'a LoadedUnit, &'a Task, &'a Task)> {
        let units = &self.loaded.units;
        let lineage =
            |id| std::iter::successors(self.index(id), |&it| units[it].parent).map(|it| &units[it]);
        let (waiter, supplier) = (self.finding.waiters.first()?, self.finding.supplier.as_ref()?);
        let mut pairs = lineage(waiter).flat_map(|a| lineage(supplier).map(move |b| (a, b)));
        let (a, b) = pairs.find(|(a, b)| a.parent == b.parent && !a.is_a_set() && !b.is_a_set())?;
        let parent = Some(&units[a.parent?]).filter(|it| !it.is_a_set() && a.object != b.object)?;
        let task =
            |unit: &LoadedUnit| parent.tasks.iter().find(|it| it.object.id() == unit.object.id());
        Some((parent, task(a)?, task(b)?))
    }

    fn restoring(&self, draft: &Draft, parent: &LoadedUnit) -> Option<Candidate> {
        let summary = format!(
            "restore the health check of Applications in {SETTINGS}, so that waves wait for them"
        );
        let candidate = match self.settings() {
            Some(spot) => {
                Candidate::of(draft, summary, |it| it.set(&spot.key(KEY), &text(SCRIPT)))?
            }
            None => Candidate::of(draft, summary, |it| self.add_settings(it, parent))?
                .endangering(TAKEOVER),
        };
        Some(Candidate { notes: vec![ALL_WAIT.into()], ..candidate })
    }

    /// The map in the repository that holds Argo CD's settings.
    fn settings(&self) -> Option<Spot> {
        let mut objects =
            self.loaded.units.iter().flat_map(LoadedUnit::objects).chain(&self.loaded.by_hand);
        let is_it = |it: &Node| {
            it["kind"].text() == "ConfigMap" && it.at("metadata.name").text() == SETTINGS
        };
        let applied = objects.find(|it| is_it(it)).and_then(|it| self.draft.source(it));
        let files = self.tree.files().filter(|(name, file)| {
            path::is_yaml(name)
                && (name.contains("argo") || file.text().is_ok_and(|it| it.contains(SETTINGS)))
        });
        let mut documents = files.flat_map(|(name, file)| {
            file.documents()
                .unwrap_or_default()
                .iter()
                .enumerate()
                .map(move |(document, it)| (name, document, it))
        });
        let elsewhere = || {
            documents.find_map(|(file, document, it)| {
                let key = IN_VALUES.into_iter().find(|key| it.at(key).as_mapping().is_some());
                Some(
                    Spot { file: file.into(), document, path: Vec::new() }
                        .at(key.or(is_it(it).then_some("data"))?),
                )
            })
        };
        applied.map(|it| it.at("data")).or_else(elsewhere)
    }

    /// A ConfigMap of that one key, first in `parent`. It is merged into the live one, and never pruned.
    fn add_settings(&self, draft: &mut Draft, parent: &LoadedUnit) -> Option<()> {
        let folder = parent.folders.first()?;
        let home = self.loaded.units.first()?.object.namespace();
        let mut settings = Object::new("v1", "ConfigMap", home, SETTINGS, &Origin::default());
        let wave = parent.tasks.iter().map(|it| it.wave).min()? - 1;
        let options = text("ServerSideApply=true,Prune=false,Delete=false");
        settings.set(&["metadata", "labels"], map([("app.kubernetes.io/part-of", text("argocd"))]));
        settings.set(
            &["metadata", "annotations"],
            map([(WAVE, text(&wave.to_string())), (OPTIONS, options)]),
        );
        settings.set(&["data"], map([(KEY, text(SCRIPT))]));
        draft.add_file(folder, &format!("{SETTINGS}.yaml"), &to_yaml(&settings))
    }
}
