//! The list of what a plan has written, by which it finds the objects that have left its manifests.
//! It proves nothing: only an object's field managers say whose it is. `docs/apply.md` has the format.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use futures::future::{join_all, try_join_all};
use groundup_manifest::ObjectId;
use groundup_manifest::secret::{expose, labelled};
use groundup_needs::symbol;
use groundup_plan::{Action, Event, Retention, Target};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Run;
use super::lease::state_name;
use crate::api::{MANAGER, Refusal, Write, text, unless_absent};

const FORMAT: u32 = 1;
const KEY: &str = "inventory.json";

/// An object's group, kind, namespace, name and workspace, and the values file of its run.
type Item = [String; 6];

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
struct Contents {
    format: u32,
    /// The namespace of the plan's runs, if its objects depend on one.
    namespace: Option<String>,
    /// The earlier names of the plan.
    formerly: BTreeSet<String>,
    objects: BTreeSet<Item>,
    /// Those of them that someone else had made.
    found: BTreeSet<Item>,
    /// The objects of each file, if a file of the plan can be applied alone.
    sources: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Default)]
pub(super) struct Inventory {
    contents: RefCell<Contents>,
    /// What the cluster holds, once it is known that the user may read it.
    stored: RefCell<Option<Contents>>,
    /// The paths of the inventories that were taken over from earlier names.
    superseded: RefCell<Vec<String>>,
    /// The enclosing plans of which this one is a part.
    wholes: RefCell<BTreeSet<String>>,
}

impl Inventory {
    pub(super) fn was_named(&self, name: &str) -> bool {
        self.contents.borrow().formerly.contains(name)
    }

    pub(super) fn is_part_of(&self, name: &str) -> bool {
        self.wholes.borrow().contains(name)
    }
}

impl Run<'_> {
    /// Reads the inventory from the first of `namespaces` that has one.
    pub(super) async fn read_inventory(&self, namespaces: &[&str]) -> Result<(), Refusal> {
        let mut result = Ok(());
        for namespace in namespaces {
            result = match self.read_inventory_in(namespace).await {
                Ok(true) => return Ok(()),
                Ok(false) => Ok(()),
                Err(_) if self.inventory.stored.borrow().is_some() => Ok(()),
                Err(refusal) => Err(refusal),
            };
        }
        result
    }

    async fn read_inventory_in(&self, namespace: &str) -> Result<bool, Refusal> {
        let (inventory, identity) = (&self.inventory, &self.plan.identity);
        let own = self.fetch_inventory(&path(namespace, &self.plan.name)).await?;
        let mut contents = own.clone().unwrap_or_default();
        let names = identity.predecessors.iter().filter(|_| own.is_none());
        let earlier = try_join_all(names.map(async |name| {
            Ok::<_, Refusal>((name, self.fetch_inventory(&path(namespace, name)).await?))
        }));
        for (name, earlier) in earlier.await? {
            // One of a run into another namespace is another plan's.
            let is_ours = |earlier: &Contents| {
                earlier.namespace.as_ref().is_none_or(|used| *used == identity.namespace)
            };
            if let Some(earlier) = earlier.filter(is_ours) {
                contents.formerly.extend(earlier.formerly.into_iter().chain([name.clone()]));
                contents.objects.extend(earlier.objects);
                contents.found.extend(earlier.found);
                inventory.superseded.borrow_mut().push(path(namespace, name));
            }
        }
        let wholes = join_all(identity.enclosing.iter().map(async |name| {
            let enclosing = self.fetch_inventory(&path(namespace, name)).await.ok()??;
            self.shares_its_files_with(&enclosing).then(|| name.clone())
        }));
        let wholes = wholes.await;
        inventory.wholes.borrow_mut().extend(wholes.into_iter().flatten());
        let is_found = own.is_some() || !contents.formerly.is_empty();
        inventory.stored.replace(Some(own.unwrap_or_default()));
        inventory.contents.replace(contents);
        Ok(is_found)
    }

    /// Whether `enclosing` has each object that both plans list from this plan's own files. If not,
    /// they are two definitions of it, and neither may stand in for the other.
    fn shares_its_files_with(&self, enclosing: &Contents) -> bool {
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

    async fn fetch_inventory(&self, path: &str) -> Result<Option<Contents>, Refusal> {
        let read = || async { unless_absent(self.lease.api.read(path).await) };
        let Some(found) = self.unless_forbidden(read).await? else { return Ok(None) };
        let contents: Contents =
            serde_json::from_str(text(&found["data"][KEY])).unwrap_or_default();
        if contents.format != FORMAT {
            let name = text(&found["metadata"]["name"]);
            return Err(Refusal::Hopeless(format!(
                "ConfigMap {name} holds no inventory of format {FORMAT}"
            )));
        }
        Ok(Some(contents))
    }

    /// The listed objects that the plan no longer declares. Those that a run with another values
    /// file has written are that run's business.
    pub(super) fn undeclared(&self) -> Vec<Target> {
        let (objects, values) =
            (&self.inventory.contents.borrow().objects, &self.plan.identity.values);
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

    /// Lists what this run is about to write before it does, so that a killed run loses track of nothing.
    pub(super) async fn open_inventory(&self) {
        let namespace = self.lease.namespace().unwrap_or_default();
        if let Err(refusal) = self.read_inventory(&[namespace]).await {
            return (self.tell)(Event::Notice(format!("this run keeps no inventory: {refusal}")));
        }
        for task in &self.plan.tasks {
            if let Action::Apply(manifest) = &task.action {
                self.note_written(&manifest.target);
            }
        }
        let saved = self.patiently(None, || self.save_inventory()).await;
        if let Err(refusal) = saved {
            self.inventory.stored.take();
            (self.tell)(Event::Notice(format!("this run keeps no inventory: {refusal}")));
        }
    }

    pub(super) fn note_written(&self, target: &Target) {
        let item = self.item(target);
        if !item.iter().any(|part| symbol::is_in(part)) {
            self.inventory.contents.borrow_mut().objects.insert(item);
        }
    }

    pub(super) fn note_found(&self, target: &Target) {
        self.inventory.contents.borrow_mut().found.insert(self.item(target));
    }

    /// Whether someone else had made `target` before the plan first wrote it.
    pub(super) fn was_found(&self, target: &Target) -> bool {
        self.inventory.contents.borrow().found.contains(&self.item(target))
    }

    /// Strikes off what a successful run has dealt with: all but the orphans that are still there,
    /// and what the plan declares, unless the run took it down and left no data behind.
    pub(super) fn settle_inventory(&self, is_taken_down: bool) {
        let mut settled = self.undeclared();
        let remains = |target: &Target| {
            self.plan.orphans.iter().any(|orphan| orphan.id == target.id)
                || self.state.borrow().kept.contains(&target.id)
        };
        settled.retain(|target| !remains(target) && self.plan.is_reviewed);
        let is_held_back = |target: &Target| {
            let mut kept = self.plan.kept.iter().filter(|kept| kept.id == target.id);
            kept.any(|kept| matches!(kept.why, Retention::Data(_) | Retention::Unknown(_)))
        };
        let declared = self.plan.declared.iter().map(|(target, _)| target);
        let is_taken_down = is_taken_down && !declared.clone().any(is_held_back);
        let declared = declared.filter(|_| is_taken_down);
        for item in settled.iter().chain(declared).map(|target| self.item(target)) {
            self.inventory.contents.borrow_mut().objects.remove(&item);
        }
    }

    pub(super) async fn save_inventory(&self) -> Result<(), Refusal> {
        let (inventory, identity) = (&self.inventory, &self.plan.identity);
        let Some(stored) = inventory.stored.borrow().clone() else { return Ok(()) };
        let mut contents = inventory.contents.borrow().clone();
        if contents.objects.is_empty() && contents.formerly.is_empty() {
            contents = Contents::default();
        } else {
            contents.format = FORMAT;
            contents.found.retain(|item| contents.objects.contains(item));
            if !identity.parts.is_empty() {
                contents.sources.clone_from(&identity.sources);
            }
            contents.namespace = identity.uses_namespace.then(|| identity.namespace.clone());
        }
        let (api, name) = (self.lease.api, &self.plan.name);
        let own = path(self.lease.namespace().unwrap_or_default(), name);
        if contents != stored && contents.format == FORMAT {
            let config_map = json!({
                "apiVersion": "v1",
                "kind": "ConfigMap",
                "metadata": {"name": state_name(name), "labels": {"app.kubernetes.io/managed-by": MANAGER}},
                "data": {KEY: json!(contents).to_string()},
            });
            let path = format!("{own}?fieldManager={MANAGER}&force=true");
            // It is absent if the plan itself has deleted its namespace.
            unless_absent(api.write(&path, Write::Apply(&config_map)).await)?;
        }
        let emptied = (contents != stored && contents.format != FORMAT).then_some(own);
        let obsolete: Vec<String> =
            inventory.superseded.borrow().iter().cloned().chain(emptied).collect();
        for path in obsolete {
            unless_absent(api.write(&path, Write::Delete(&json!({}))).await)?;
        }
        inventory.superseded.take();
        inventory.stored.replace(Some(contents));
        Ok(())
    }

    fn item(&self, Target { id, workspace, .. }: &Target) -> Item {
        let values = self.plan.identity.values.as_str();
        [&*id.group, &id.kind, &id.namespace, &id.name, workspace, values]
            .map(|part| expose(part).into())
    }
}

fn path(namespace: &str, plan: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/configmaps/{}", state_name(plan))
}
