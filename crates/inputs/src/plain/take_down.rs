//! The plan of `delete`: the writes in reverse, and what has finalizers before its controllers.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Gate, Link};
use groundup_needs::{is_built_in, is_built_in_namespace};
use groundup_plan::{Action, Builder, Manifest, Plan, Task, TaskId};

use crate::Purge;

/// `writes` are in the order of the units that `gates` name.
pub(super) fn plan(writes: &[Manifest], gates: &[Gate], purge: &[Purge]) -> Plan {
    let (mut builder, mut kept) = (Builder::default(), Vec::new());
    for Manifest { target, object, .. } in writes {
        // What stays is still a link between what goes.
        let stays = stays(&target.id, purge);
        kept.extend(stays.then(|| target.id.clone()));
        let action = if stays { Action::Join } else { Action::Delete(target.clone()) };
        builder.add(Task::new(action, object.place()));
    }
    for gate in gates {
        if let Some(writer) = gate.writer {
            builder.order(gate.unit.index(), writer.index(), gate.why.as_ref());
        }
    }

    // Any workload may be the controller of a finalizer, and any other object may be what it needs.
    let goes = |&task: &TaskId| !stays(&writes[task].target.id, purge);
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
    Plan { kept, ..builder.into() }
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
