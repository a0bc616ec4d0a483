//! Adding and dropping `dependsOn`, waits and retries.

use groundup_engine::edit::nodes::{map, plain, text};
use groundup_engine::edit::{Candidate, Draft, Rank, Spot};
use groundup_engine::stages::short;
use groundup_manifest::edit::Key;
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Link, Relation};

use super::Scene;
use crate::kinds::{HELM, KUSTOMIZE};

/// What an entry of `dependsOn` names.
pub(crate) fn dependency(unit: &Object, entry: &Node) -> ObjectId {
    unit.group_kind()
        .named(entry["namespace"].non_empty().unwrap_or(unit.namespace()), entry["name"].text())
}

/// How `from` names `other` in its `dependsOn`.
pub(super) fn reference(from: &Object, other: &ObjectId) -> Node {
    let mut entry = map([("name", text(&other.name))]);
    if other.namespace != from.namespace() {
        entry.set(&["namespace"], text(&other.namespace));
    }
    entry
}

/// Where an item of the list `key` is written, be it in its unit's own file or in a patch.
pub(super) fn spot_of(draft: &Draft, key: &str, item: &Node) -> Option<Spot> {
    let is_the_name = |path: &[Key], node: &Node| {
        let is_written_so = node.text() == item["name"].text() || node.text().contains("${");
        is_written_so
            && matches!(path, [.., list, Key::Index(_), name] if *list == key.into() && *name == "name".into())
    };
    draft.find(&item["name"].origin, is_the_name).map(Spot::parent)
}

impl Scene<'_> {
    pub(super) fn dropped_dependencies(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for unit in self.named_units().map(|it| &it.object) {
            let entries = unit.at("spec.dependsOn").items().iter();
            for entry in entries
                .filter(|it| self.rests_on(&it["name"].origin) && self.names(&dependency(unit, it)))
            {
                candidates.extend(self.dropping(unit, entry));
                // What it came after by way of that one, it can still come after.
                let Some(other) = self.unit(&dependency(unit, entry)).map(|it| &it.object) else {
                    continue;
                };
                let [inherited] = other.at("spec.dependsOn").items() else { continue };
                let inherited = dependency(other, inherited);
                let summary = format!(
                    "make {} depend on {} in place of {}",
                    short(unit),
                    inherited.name,
                    other.name()
                );
                let is_new = unit
                    .at("spec.dependsOn")
                    .items()
                    .iter()
                    .all(|it| dependency(unit, it) != inherited);
                let change = |draft: &mut Draft| {
                    retarget(draft, unit, entry, &inherited).filter(|()| is_new)
                };
                let candidate = self.candidate(summary, change);
                candidates
                    .extend(candidate.map(|it| it.dropping(other.id()).ranked(Rank::Correction)));
            }
        }
        candidates
    }

    pub(super) fn dropping(&self, unit: &Object, entry: &Node) -> Option<Candidate> {
        let summary = format!("remove `dependsOn: {}` from {}", entry["name"].text(), short(unit));
        self.candidate(summary, |draft| draft.remove(&spot_of(draft, "dependsOn", entry)?))
            .map(|it| it.dropping(dependency(unit, entry)))
    }

    /// Making the waiter come after the supplier, at whichever level both have a unit of one kind.
    pub(super) fn orderings(&self) -> Vec<Candidate> {
        let (Some(waiter), Some(supplier)) = (self.waiters().next(), self.supplier()) else {
            return Vec::new();
        };
        let outer = self.kustomization(waiter).zip(self.kustomization(supplier));
        let mut candidates = Vec::new();
        for (later, earlier) in [(waiter, supplier)].into_iter().chain(outer) {
            let (later, earlier) = (&later.object, &earlier.object);
            if later.group() != earlier.group()
                || later == earlier
                || ![HELM, KUSTOMIZE].contains(&later.group())
            {
                continue;
            }
            let waits = earlier.group() == HELM
                || earlier.at("spec.wait").is_true()
                || !earlier.at("spec.healthChecks").items().is_empty();
            candidates.extend(self.ordering(later, earlier, false));
            candidates.extend((!waits).then(|| self.ordering(later, earlier, true)).flatten());
        }
        candidates
    }

    /// Puts `later` after `earlier`, and takes away the opposite order.
    pub(super) fn ordering(
        &self,
        later: &Object,
        earlier: &Object,
        with_a_wait: bool,
    ) -> Option<Candidate> {
        let entry_for = |unit: &'_ Object, other: &Object| {
            unit.at("spec.dependsOn")
                .items()
                .iter()
                .find(|it| dependency(unit, it) == other.id())
                .cloned()
        };
        let (mut draft, mut orders) = (self.draft.clone(), Vec::new());
        let (later_at, earlier_at) = (draft.source(later), draft.source(earlier));
        if let Some(opposite) = entry_for(earlier, later) {
            draft.remove(&spot_of(&draft, "dependsOn", &opposite)?)?;
            orders.push(format!("remove `dependsOn: {}` from {}", later.name(), short(earlier)));
        }
        if entry_for(later, earlier).is_none() {
            draft.append(&later_at?.at("spec.dependsOn"), &reference(later, &earlier.id()))?;
            orders.push(format!("add `dependsOn: {}` to {}", earlier.name(), short(later)));
        }
        if with_a_wait {
            draft.set(&earlier_at?.at("spec.wait"), &plain("true"))?;
            orders.push(format!("set `wait: true` on {}", short(earlier)));
        }
        let only_adds = orders.len() == 1 && entry_for(later, earlier).is_none();
        let pattern = only_adds.then(|| format!("after {}", earlier.id()));
        (!orders.is_empty())
            .then(|| Candidate { pattern, ..Candidate::new(orders.join(", and "), draft) })
    }

    pub(super) fn retries(&self) -> Vec<Candidate> {
        let retrying = |release: &Object| {
            let summary = format!(
                "give {} retries without end, by `install.remediation.retries: -1`",
                short(release)
            );
            let candidate =
                self.setting(summary, release, "spec.install.remediation.retries", &plain("-1"))?;
            Some(Candidate {
                pattern: Some("retries".into()),
                ..candidate.ranked(Rank::Workaround)
            })
        };
        self.waiters()
            .filter(|it| it.object.group() == HELM)
            .filter_map(|it| retrying(&it.object))
            .collect()
    }

    pub(super) fn dropped_waits(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for unit in self.named_units().map(|it| &it.object) {
            let (name, wait) = (short(unit), unit.at("spec.wait"));
            let mut own = Vec::new();
            let waits = |link: &Link| {
                matches!(
                    link.relation,
                    Relation::WaitsFor | Relation::WaitsForHook(_) | Relation::WaitsForOwnPods
                ) && link.subject.names(&unit.id())
            };
            if unit.group() == HELM && self.links().any(waits) {
                own.push(self.setting(
                    format!("set `install.disableWait: true` on {name}"),
                    unit,
                    "spec.install.disableWait",
                    &plain("true"),
                ));
            }
            if wait.is_true() && self.rests_on(&wait.origin) {
                own.push(self.setting(
                    format!("set `wait: false` on {name}"),
                    unit,
                    "spec.wait",
                    &plain("false"),
                ));
            }
            for check in
                unit.at("spec.healthChecks").items().iter().filter(|it| self.rests_on(&it.origin))
            {
                let summary = format!(
                    "remove the health check of {} {} from {name}",
                    check["kind"].text(),
                    check["name"].text()
                );
                own.push(self.candidate(summary, |draft| {
                    draft.remove(&spot_of(draft, "healthChecks", check)?)
                }));
            }
            let danger = format!("{name} is then Ready before what it applies is");
            candidates.extend(
                own.into_iter()
                    .flatten()
                    .map(|it| it.ranked(Rank::LastResort).endangering(&danger)),
            );
        }
        candidates
    }
}

/// Makes an entry of `dependsOn` name `other`.
pub(super) fn retarget(
    draft: &mut Draft,
    unit: &Object,
    entry: &Node,
    other: &ObjectId,
) -> Option<()> {
    let (spot, old) = (spot_of(draft, "dependsOn", entry)?, dependency(unit, entry));
    let fields =
        [("name", &old.name, &other.name), ("namespace", &old.namespace, &other.namespace)];
    fields
        .into_iter()
        .filter(|(_, old, new)| old != new)
        .try_for_each(|(key, _, new)| draft.set(&spot.at(key), &text(new)))
}
