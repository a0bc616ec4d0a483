//! The plan of `delete`: the writes in reverse, and what has finalizers before its controllers.

use groundup_manifest::Origin;
use groundup_model::{Gate, Link, Relation};
use groundup_needs::is_built_in;
use groundup_plan::{Action, Builder, Kept, Manifest, Plan, Purge, Retention, Task, TaskId};

/// `writes` are in the order of the units that `gates` name.
pub(super) fn plan(writes: &[Manifest], gates: &[Gate], purge: &[Purge]) -> Plan {
    let mut builder = Builder::default();
    let spared = |Manifest { target, .. }: &Manifest| {
        Purge::spares(purge, &target.id)
            .then(|| Kept { id: target.id.clone(), why: Retention::Sort })
    };
    let kept: Vec<Option<Kept>> = writes.iter().map(spared).collect();
    for (write, kept) in writes.iter().zip(&kept) {
        // An object that is kept still orders the deleted objects on either side of it.
        let action =
            if kept.is_some() { Action::Join } else { Action::Delete(write.clone().into()) };
        builder.add(Task::new(action, write.object.place()));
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
        Link::new(
            Relation::MayServeFinalizer.about(&writes[task].target.id),
            writes[task].object.place(),
        )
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

/// Whether a controller that the manifests themselves may run may have to act before it is deleted.
fn may_be_finalized(Manifest { object, .. }: &Manifest) -> bool {
    !is_built_in(object.group())
        || !object.at("metadata.finalizers").items().is_empty()
        || matches!(object.kind(), "Ingress" | "PersistentVolumeClaim" | "PersistentVolume")
        || (object.is("", "Service") && object.at("spec.type").text() == "LoadBalancer")
}
