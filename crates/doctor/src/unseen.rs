//! What a diagnosis could not take into account.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::Unseen;
use groundup_needs::runs_pods;

use crate::context::Context;

/// What a saved file leaves out, and what unready units apply elsewhere. A file that shows no
/// problem must have the units and the workloads to prove that there is none.
pub(super) fn unseen(context: &Context, shows_a_problem: bool) -> Vec<Unseen> {
    let live = context.live;
    let unseen = |what: String, why: &str| Unseen::new(what, why, &Origin::default());
    let mut lacking: Vec<String> =
        context.examiner.unknown.borrow().iter().map(|id| unread_part(context, id)).collect();
    lacking.dedup();
    let lacks = |is_wanted: &dyn Fn(&ObjectId) -> bool| {
        !shows_a_problem && !live.objects().any(|object| is_wanted(&object.id()))
    };
    lacking.extend(
        lacks(&|id| live.is_unit(id)).then(|| format!("units of {}", live.engines.names())),
    );
    lacking.extend(lacks(&runs_pods).then(|| "workloads".into()));
    let why = format!("not in {}", live.snapshot.source);
    let lacking = lacking.into_iter().filter(|_| live.snapshot.taken.is_none());
    let remote = live.objects().filter(|unit| live.applies_elsewhere(unit) && !live.is_ready(unit));
    let remote =
        remote.map(|unit| unseen(format!("the objects of {}", unit.id()), "on another cluster"));
    lacking.map(|what| unseen(what, &why)).chain(remote).collect()
}

/// The kind of `id`, or only its namespace if others of the kind were read.
fn unread_part(context: &Context, id: &ObjectId) -> String {
    match !id.namespace.is_empty()
        && context.live.objects().any(|object| object.is(&id.group, &id.kind))
    {
        true => format!("kind {} in namespace {}", id.kind, id.namespace),
        false => format!("kind {}", id.kind),
    }
}
