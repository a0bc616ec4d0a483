//! The list of what a plan has written, by which it finds the objects that have left its manifests.
//! It proves nothing: only an object's field managers say whose it is. `docs/apply.md` has the format.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use groundup_catalogue::symbol;
use groundup_manifest::ObjectId;
use groundup_manifest::secret::{expose, labelled};
use groundup_plan::{Plan, Target};
use serde::{Deserialize, Serialize};

/// An object's group, kind, namespace, name and workspace, and the values file of its run.
pub(super) type Item = [String; 6];

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(super) struct Contents {
    pub format: u32,
    /// The namespace of the plan's runs, if its objects depend on one.
    pub namespace: Option<String>,
    /// The earlier names of the plan.
    pub formerly: BTreeSet<String>,
    pub objects: BTreeSet<Item>,
    /// Those of them that someone else had made.
    pub found: BTreeSet<Item>,
    /// The objects of each file, if a file of the plan can be applied alone.
    pub sources: BTreeMap<String, BTreeSet<String>>,
}

pub(super) struct Inventory<'a> {
    plan: &'a Plan,
    pub contents: RefCell<Contents>,
    /// What the cluster holds, once it is known that the user may read it.
    pub stored: RefCell<Option<Contents>>,
    /// The paths of the inventories that were taken over from earlier names.
    pub superseded: RefCell<Vec<String>>,
    /// The enclosing plans of which this one is a part.
    pub enclosing_plans: RefCell<BTreeSet<String>>,
}

impl<'a> Inventory<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        let (contents, stored, superseded, enclosing_plans) = Default::default();
        Self { plan, contents, stored, superseded, enclosing_plans }
    }

    /// Whether `enclosing` has each object that both plans list from this plan's own files. If not,
    /// they are two definitions of it, and neither may stand in for the other.
    pub(super) fn shares_its_files_with(&self, enclosing: &Contents) -> bool {
        let identity = &self.plan.identity;
        let own_files = enclosing.sources.iter().filter(|(file, _)| {
            Path::new(file).starts_with(&identity.place) || identity.sources.contains_key(*file)
        });
        let from_here: BTreeSet<&String> = own_files.flat_map(|(_, objects)| objects).collect();
        let declared = self.plan.declared.iter().map(|(target, _)| target);
        declared
            .filter(|target| enclosing.objects.contains(&self.item(target)))
            .all(|target| from_here.contains(&labelled(&target.id.to_string()).into_owned()))
    }

    /// The listed objects that the plan no longer declares, except those that a run with another
    /// values file has written.
    pub(super) fn undeclared(&self) -> Vec<Target> {
        let (objects, values) = (&self.contents.borrow().objects, &self.plan.identity.values);
        let declared = self.plan.declared.iter().map(|(target, _)| self.item(target));
        let (captured, declared): (BTreeSet<Item>, BTreeSet<Item>) =
            declared.partition(|item| item.iter().any(|part| symbol::is_in(part)));
        let of_other_runs: BTreeSet<&[String]> =
            objects.iter().filter(|item| item[5] != *values).map(|item| &item[..5]).collect();
        let may_be_captured = |item: &Item| {
            captured
                .iter()
                .any(|other| item.iter().zip(other).all(|(a, b)| symbol::may_equal(a, b)))
        };
        objects
            .iter()
            .filter(|item| !self.plan.is_partial && !declared.contains(*item))
            .filter(|item| !of_other_runs.contains(&item[..5]) && !may_be_captured(item))
            .map(|[group, kind, namespace, name, workspace, _]| Target {
                workspace: workspace.into(),
                ..ObjectId::new(group, kind, namespace, name).into()
            })
            .collect()
    }

    pub(super) fn note_written(&self, target: &Target) {
        let item = self.item(target);
        if !item.iter().any(|part| symbol::is_in(part)) {
            self.contents.borrow_mut().objects.insert(item);
        }
    }

    pub(super) fn note_found(&self, target: &Target) {
        self.contents.borrow_mut().found.insert(self.item(target));
    }

    /// Whether someone else had made `target` before the plan first wrote it.
    pub(super) fn was_found(&self, target: &Target) -> bool {
        self.contents.borrow().found.contains(&self.item(target))
    }

    pub(super) fn item(&self, Target { id, workspace, .. }: &Target) -> Item {
        let values = self.plan.identity.values.as_str();
        [&*id.group, &id.kind, &id.namespace, &id.name, workspace, values]
            .map(|part| expose(part).into())
    }

    pub(super) fn was_named(&self, name: &str) -> bool {
        self.contents.borrow().formerly.contains(name)
    }

    pub(super) fn is_part_of(&self, name: &str) -> bool {
        self.enclosing_plans.borrow().contains(name)
    }
}
