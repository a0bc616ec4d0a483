//! Which of the objects that are applied become units.

use groundup_manifest::Object;
use groundup_model::Unseen;
use groundup_needs::symbol;

use super::{LoadedUnit, Loader, refusals, set};
use crate::kinds::{HOME, is_unit, sources};

impl Loader<'_> {
    /// Queues `object` if it is a unit that its cluster does not have yet.
    pub(super) fn register(&mut self, parent: Option<usize>, object: &Object) {
        let home = parent.and_then(|it| self.units[it].destination.clone());
        if !is_unit(object) {
            return;
        }
        let first = *self.known.entry((home.clone(), object.id())).or_insert(self.units.len());
        if first < self.units.len() {
            return self.declared_again(first, parent, object);
        }
        let unwatched = home.is_none() && self.is_unwatched(parent, object);
        let mut unit =
            LoadedUnit { destination: home, unwatched, ..LoadedUnit::new(object.clone(), parent) };
        if let Some(set) = parent.map(|it| &self.units[it].object).filter(|it| self.rolls_out(it)) {
            unit.policy.step = set::step(set, object);
            unit.policy.automated = unit.policy.step.is_some();
        }
        self.unread.push(self.units.len());
        self.units.push(unit);
    }

    /// Only the `first` unit of a name is read.
    fn declared_again(&mut self, first: usize, parent: Option<usize>, object: &Object) {
        let set = parent.map(|it| &self.units[it]).filter(|it| it.is_a_set());
        if let Some(set) = set.filter(|_| self.units[first].parent == parent) {
            // Which cluster Secrets count is partly a guess.
            let is_proven = !set::asks_for_clusters(&set.object)
                && !symbol::is_in(object.name())
                && self.units[first].faults.is_empty();
            let refusal = is_proven.then(|| refusals::of_a_namesake(&set.object, object));
            return self.units[first].faults.extend(refusal);
        }
        let reads = |it: &Object| -> Vec<[String; 2]> {
            sources(&it["spec"])
                .iter()
                .map(|it| {
                    ["path", "chart"].map(|key| it[key].text().trim_matches(['.', '/']).into())
                })
                .collect()
        };
        if reads(&self.units[first].object) != reads(object) {
            let why = "another of this name has other sources, and only that one is read";
            self.units[first].unseen.push(Unseen::new(
                format!("a second {}", object.id()),
                why,
                object.place(),
            ));
        }
    }

    /// Argo CD acts on the Applications in its own namespace, which is taken to be that of the root.
    fn is_unwatched(&self, parent: Option<usize>, object: &Object) -> bool {
        let lineage = std::iter::successors(parent, |&it| self.units[it].parent);
        let root = lineage.map(|it| &self.units[it]).filter(|it| !it.assumed).last();
        // A root that names no namespace is given the usual one, which may be the wrong one.
        let may_be_home = |home: &str| {
            let namespace = object.namespace();
            namespace == home
                || symbol::is_in(namespace)
                || symbol::is_in(home)
                || (home == HOME && ["argo", "gitops"].iter().any(|it| namespace.contains(it)))
        };
        !self.settings.any_namespace && root.is_some_and(|it| !may_be_home(it.object.namespace()))
    }
}
