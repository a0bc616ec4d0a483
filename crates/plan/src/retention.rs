//! What a deletion leaves, and why.

use std::fmt;

use groundup_catalogue::Catalogue;
use groundup_manifest::{Object, ObjectId};
use groundup_needs::{
    Cascade, Engine, Guard, Inventory, Loss, Platform, contains, is_built_in,
    is_built_in_namespace, is_container, is_volume, runs_pods, uninstaller,
};
use rustc_hash::FxHashMap;

use crate::{Action, Deletion, Plan, Target, TaskId};

/// The sorts of objects that are deleted only on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purge {
    /// Namespaces, and so all that is in them.
    Namespaces,
    /// CRDs, and so all objects of their kinds.
    Crds,
    /// Volumes, their claims, and whatever else holds data.
    Volumes,
}

impl Purge {
    /// Whether `id` stays for its sort alone, when only `purged` sorts are deleted.
    pub fn spares(purged: &[Self], id: &ObjectId) -> bool {
        let sort = match (id.group.as_str(), id.kind.as_str()) {
            ("", "Namespace") if is_built_in_namespace(&id.name) => return true,
            ("", "Namespace") => Self::Namespaces,
            ("apiextensions.k8s.io", "CustomResourceDefinition") => Self::Crds,
            _ if is_volume(id) => Self::Volumes,
            _ => return false,
        };
        !purged.contains(&sort)
    }
}

/// Someone other than this plan who has written an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Another plan, by its name.
    Plan(String),
    /// An engine, with the field managers of the object.
    Engine(Engine, Vec<String>),
    /// These field managers. There are none if the cluster does not tell.
    Managers(Vec<String>),
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plan(name) => write!(f, "plan `{name}`"),
            Self::Engine(engine, managers) if managers.is_empty() => engine.fmt(f),
            Self::Engine(engine, managers) => write!(f, "{engine} (`{}`)", managers.join("`, `")),
            Self::Managers(managers) if managers.is_empty() => f.write_str("someone unknown"),
            Self::Managers(managers) => write!(f, "`{}`", managers.join("`, `")),
        }
    }
}

/// Why an object is not deleted.
#[derive(Clone, Debug)]
pub enum Retention {
    /// Its sort is deleted only on request.
    Sort,
    /// It is marked to be kept.
    Guarded(Guard),
    /// This plan never wrote it.
    Foreign(Owner),
    /// This plan wrote it, and so does another owner.
    Shared(Owner),
    /// Data would be lost with it.
    Data(Loss),
    /// An engine would uninstall what it installed, and only the cluster knows what that is.
    Uninstalls(Engine),
    /// What would go with it could not be listed, for this cause.
    Unknown(String),
    /// It would take this object, which has a reason of its own to stay.
    Contains(ObjectId, Box<Retention>),
    /// It would take this object, which is still in the manifests.
    InUse(ObjectId),
    /// This object stays, and needs it.
    NeededBy(ObjectId),
}

/// An object that a deletion leaves.
#[derive(Clone, Debug)]
pub struct Kept {
    /// Its identity.
    pub id: ObjectId,
    /// The reason.
    pub why: Retention,
}

/// A deletion that stays in the plan, and that the user should know more of before agreeing.
#[derive(Clone, Debug)]
pub enum Caution {
    /// A flag overrides this reason to keep the object.
    Overridden(Kept),
    /// The reason holds now, and an earlier script may remove it.
    Provisional(Kept),
}

impl Plan {
    /// Each task that deletes an object.
    pub fn deletions(&self) -> impl Iterator<Item = (TaskId, &Deletion)> {
        self.tasks.iter().enumerate().filter_map(|(id, task)| match &task.action {
            Action::Delete(deletion) => Some((id, deletion)),
            _ => None,
        })
    }

    /// Leaves out the deletions that the manifests alone speak against, for a listing with no cluster.
    pub fn keep_by_manifests(&mut self, catalogue: &Catalogue, purge: &[Purge]) {
        let declared = self.declared.iter().map(|(_, object)| object.clone());
        let cascade = Cascade::new(catalogue, declared.collect());
        let (mut reasons, mut gone) = (Vec::new(), Vec::new());
        for (task, Deletion { target, object, .. }) in self.deletions() {
            let data = || {
                let loss = cascade.loss(object, &|id| gone.contains(id));
                loss.map(Retention::Data).or_else(|| uninstaller(object).map(Retention::Uninstalls))
            };
            let may_lose_data = purge.contains(&Purge::Volumes) || is_volume(&target.id);
            match Guard::of(object) {
                Some(guard) => reasons.push((task, Retention::Guarded(guard))),
                None if !may_lose_data && let Some(why) = data() => reasons.push((task, why)),
                None if self.tasks[task].part.is_some() => gone.push(target.id.clone()),
                None => {}
            }
        }
        self.keep(catalogue, reasons, &[]);
    }

    /// Leaves out the deletions that have `reasons`, and those of what their objects are in or need.
    /// What the objects `outside` the plan need stays too.
    pub fn keep(
        &mut self,
        catalogue: &Catalogue,
        reasons: Vec<(TaskId, Retention)>,
        outside: &[Object],
    ) {
        if reasons.is_empty() && outside.is_empty() {
            return;
        }
        let deletions: Vec<(TaskId, Deletion)> =
            self.deletions().map(|(task, deletion)| (task, deletion.clone())).collect();
        let mut reasons: FxHashMap<TaskId, Retention> = reasons.into_iter().collect();
        let objects = deletions.iter().map(|(_, deletion)| &deletion.object);
        let objects = objects.chain(self.declared.iter().map(|(_, object)| object));
        let inventory = Inventory::new(catalogue, Platform::default(), objects.cloned().collect());

        let goes_on_running = |(task, deletion): &&(TaskId, Deletion)| {
            let id = &deletion.target.id;
            matches!(
                reasons.get(task),
                Some(
                    Retention::Data(_)
                        | Retention::Guarded(_)
                        | Retention::Uninstalls(_)
                        | Retention::Unknown(_)
                )
            ) && (runs_pods(id) || !is_built_in(&id.group))
        };
        let running = deletions.iter().filter(goes_on_running).map(|(_, kept)| &kept.object);
        let mut users: FxHashMap<ObjectId, ObjectId> = FxHashMap::default();
        for object in running.chain(outside) {
            for needed in inventory.upkeep(object) {
                users.entry(needed).or_insert_with(|| inventory.id(object));
            }
        }
        for (task, deletion) in &deletions {
            if let Some(user) = users.get(&deletion.target.id) {
                reasons.entry(*task).or_insert_with(|| Retention::NeededBy(user.clone()));
            }
        }
        for (task, container) in deletions.iter().filter(|(_, found)| is_container(&found.object)) {
            let inside =
                deletions.iter().filter(|(_, other)| contains(&container.object, &other.object));
            let mut kept = inside.filter_map(|(task, other)| {
                let why = reasons.get(task)?.clone();
                Some(Retention::Contains(other.target.id.clone(), why.into()))
            });
            if let Some(why) = kept.next() {
                reasons.entry(*task).or_insert(why);
            }
        }
        for (task, deletion) in deletions {
            if let Some(why) = reasons.remove(&task) {
                self.leave_out(task, deletion.target, why);
            }
        }
    }

    fn leave_out(&mut self, task: TaskId, target: Target, why: Retention) {
        let (task, id) = (&mut self.tasks[task], target.id.clone());
        task.action = match why {
            Retention::Shared(_) => Action::Release(target),
            _ if task.part.is_some() => Action::Skip(format!("keep {target}")),
            // What stays is still a link between what goes.
            _ => Action::Join,
        };
        self.kept.push(Kept { id, why });
    }
}
