//! The plan of `delete`: the writes in reverse, and what has finalizers before its controllers.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Gate, Link};
use groundup_needs::{is_built_in, is_built_in_namespace};
use groundup_plan::{Action, Builder, Kept, Manifest, Plan, Task, TaskId};

use crate::Purge;

/// `writes` are in the order of the units that `gates` name.
pub(super) fn plan(writes: &[Manifest], gates: &[Gate], purge: &[Purge]) -> Plan {
    let mut builder = Builder::default();
    let kept: Vec<Option<Kept>> =
        writes.iter().map(|it| kept(&it.target.id, writes, purge)).collect();
    for (Manifest { target, object, .. }, kept) in writes.iter().zip(&kept) {
        // What stays is still a link between what goes.
        let action = if kept.is_some() { Action::Join } else { Action::Delete(target.clone()) };
        builder.add(Task::new(action, object.place()));
    }
    for gate in gates {
        if let Some(writer) = gate.writer {
            builder.order(gate.unit.index(), writer.index(), gate.why.as_ref());
        }
    }

    // Any workload may be the controller of a finalizer, and any other object may be what it needs.
    let goes = |&task: &TaskId| kept[task].is_none();
    let (finalized, rest): (Vec<TaskId>, Vec<TaskId>) =
        (0..writes.len()).filter(goes).partition(|&task| may_be_finalized(&writes[task]));
    let why = |task: TaskId| {
        let text = format!("a finalizer may need {}", writes[task].target.id);
        Link::new(text, writes[task].object.place())
    };
    let join = builder.add(Task::new(Action::Join, &Origin::default()));
    finalized.iter().for_each(|&task| _ = builder.order(task, join, None));
    for task in rest {
        if !builder.order(join, task, Some(&why(task))) {
            // It uses one of them, and so goes before that one. It can still outlast the others.
            finalized.iter().for_each(|&other| _ = builder.order(other, task, Some(&why(task))));
        }
    }
    Plan { kept: kept.into_iter().flatten().collect(), ..builder.into() }
}

fn kept(id: &ObjectId, writes: &[Manifest], purge: &[Purge]) -> Option<Kept> {
    if stays(id, purge) {
        return Some(Kept { id: id.clone(), why: None });
    }
    if !id.is("", "Namespace") || purge.contains(&Purge::Volumes) {
        return None;
    }
    let data = writes.iter().filter(|it| it.target.id.namespace == id.name).find_map(claims)?;
    let why = format!("it would take {data} with it; --purge=namespaces,volumes deletes both");
    Some(Kept { id: id.clone(), why: Some(why) })
}

/// The volume claims that an object is, or has.
fn claims(Manifest { target, object, .. }: &Manifest) -> Option<String> {
    if object.is("", "PersistentVolumeClaim") {
        return Some(target.to_string());
    }
    let templates = object.at("spec.volumeClaimTemplates").items();
    (!templates.is_empty()).then(|| format!("the volume claims of {target}"))
}

fn stays(id: &ObjectId, purge: &[Purge]) -> bool {
    let sort = match (id.group.as_str(), id.kind.as_str()) {
        ("", "Namespace") if is_built_in_namespace(&id.name) => return true,
        ("", "Namespace") => Purge::Namespaces,
        ("apiextensions.k8s.io", "CustomResourceDefinition") => Purge::Crds,
        ("", "PersistentVolumeClaim" | "PersistentVolume") => Purge::Volumes,
        _ => return false,
    };
    !purge.contains(&sort)
}

/// Whether a controller that the manifests themselves may run has a say in its going.
fn may_be_finalized(Manifest { object, .. }: &Manifest) -> bool {
    !is_built_in(object.group())
        || !object.at("metadata.finalizers").items().is_empty()
        || matches!(object.kind(), "Ingress" | "PersistentVolumeClaim" | "PersistentVolume")
        || (object.is("", "Service") && object.at("spec.type").text() == "LoadBalancer")
}
