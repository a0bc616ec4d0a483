//! Nodes, webhook configurations and operators' resources that are not ready.

use groundup_engine::live::messages::{self, sentence};
use groundup_engine::live::status::{condition, is_false, is_true, told};
use groundup_engine::live::{Answer, End, Examiner, Outlook};
use groundup_manifest::{Object, ObjectId};
use groundup_model::{Fact, Milestone, Need, NeedKind};

/// A node, a webhook configuration, or an operator's resource.
pub(super) fn resource(examiner: &Examiner, object: &Object) -> Answer {
    let (id, ready, stalled) =
        (object.id(), condition(object, "Ready"), condition(object, "Stalled"));
    let health =
        examiner.live.snapshot.unready.get(&id).map(|it| format!("{id}: {it}")).unwrap_or_default();
    let message = object.at("status.message").non_empty().map(|it| format!("{health}: {it}"));
    let said = if is_false(ready) { told(ready) } else { message.unwrap_or(health) };
    let owns = |it: &&Object| {
        let mut owners = it.at("metadata.ownerReferences").items().iter();
        it.namespace() == id.namespace
            && owners.any(|it| it["kind"].text() == id.kind && it["name"].text() == id.name)
    };
    let children = examiner.live.objects().filter(owns).map(|child| {
        Need::declared(
            Fact::Ready(child.id()),
            sentence(format!("{id} owns {}", child.id())),
            object.place(),
        )
    });
    let sure = examiner.inferred(object).into_iter().filter(|it| it.doubt().is_none());
    let needs = sure
        .chain(messages::needs(examiner.live, object, &said))
        .chain(children)
        .chain(backend_needs(examiner, object));
    Answer::waiting(examiner.open(needs, &said), || match () {
        _ if is_true(stalled) => {
            let outlook = Outlook::Final("its operator has given up".into());
            End::of(object, "has stalled", outlook).saying(&told(stalled))
        }
        // Operators say Ready=False both while they work and when they fail.
        _ => examiner.under_way(object, "is not ready").saying(&said),
    })
}

/// The backends that are down, of the webhooks in `configuration` that fail closed.
pub(super) fn backend_needs(examiner: &Examiner, configuration: &Object) -> Vec<Need> {
    let webhooks = configuration["webhooks"].items().iter();
    let closed = webhooks.filter(|it| it["failurePolicy"].text() != "Ignore");
    let needs = closed.filter_map(|webhook| {
        let service = webhook.at("clientConfig.service");
        let id =
            ObjectId::new("", "Service", service["namespace"].text(), service["name"].non_empty()?);
        let text = format!("{} fails closed, and calls {id}", configuration.id());
        Some(Need::inferred(
            NeedKind::Webhook,
            Fact::Reached(Milestone::Usable, id),
            sentence(text),
            &service.origin,
        ))
    });
    examiner.open(needs, "")
}
