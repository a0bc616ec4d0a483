//! Asking a fact why it does not hold. The rules for each sort of thing have a file of their own.

use groundup_engine::live::Answer;
use groundup_engine::live::claims::{is_claim, is_idle};
use groundup_engine::live::status::finalizers;
use groundup_engine::live::workloads::is_over_or_owned;
use groundup_manifest::{Object, ObjectId};
use groundup_model::{Fact, Milestone, Need};
use groundup_needs::runs_pods;

use crate::inquiry::Inquiry;
use crate::{absent, claims, resources, workloads};

/// What should be ready and is not, the units first.
pub(super) fn unready(inquiry: &Inquiry) -> Vec<ObjectId> {
    let live = inquiry.live;
    let is_unready = |it: &&Object| match it.group() {
        "admissionregistration.k8s.io" => {
            !resources::backend_needs(&inquiry.examiner, it).is_empty()
        }
        _ => {
            !live.is_ready(it)
                && !live.is_suspended(it)
                && !is_over_or_owned(live, it)
                && !is_idle(live, it)
        }
    };
    let mut ids: Vec<ObjectId> = live.objects().filter(is_unready).map(Object::id).collect();
    ids.extend(inquiry.declared.iter().flat_map(|it| it.awaited_units(live)).cloned());
    ids.sort_by_key(|id| !live.is_unit(id));
    ids
}

pub(super) fn examine(inquiry: &Inquiry, fact: &Fact) -> Answer {
    let Some(seen) = fact.object().and_then(|id| inquiry.live.get(id)) else {
        return match fact {
            Fact::Ready(id) => Answer {
                needs: vec![Need::structural(Fact::Exists(id.clone()))],
                ..Answer::default()
            },
            _ => absent::absent(inquiry, fact),
        };
    };
    let (object, id) = (inquiry.placed(seen), seen.id());
    match fact {
        Fact::Reached(Milestone::Usable, _) if id.is("", "Service") => {
            absent::service(inquiry, fact, &object)
        }
        Fact::Ready(_) if !object.at("metadata.deletionTimestamp").is_null() => inquiry
            .examiner
            .under_way(&object, "is being deleted")
            .saying(&finalizers(&object))
            .into(),
        Fact::Ready(_) if let Some(controllers) = inquiry.live.controllers(&id) => {
            controllers.examine(&inquiry.examiner, seen, &object)
        }
        Fact::Ready(_) if runs_pods(&id) => workloads::workload(&inquiry.examiner, seen, object),
        Fact::Ready(_) if is_claim(&id) => claims::claim(inquiry, seen, &object),
        Fact::Ready(_) => resources::resource(&inquiry.examiner, &object),
        _ => absent::absent(inquiry, fact),
    }
}
