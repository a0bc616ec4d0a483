//! Nodes, webhook configurations and operators' resources that are not ready.

use groundup_engine::live::status::{condition, is_false, is_true, reason_and_message};
use groundup_engine::live::{Blockers, Examiner, Issue, messages};
use groundup_manifest::{Object, ObjectId};
use groundup_model::{Condition, Fact, Milestone, Need, NeedKind, Reason, Relation};

/// A node, a webhook configuration, or an operator's resource.
pub(super) fn resource(examiner: &Examiner, object: &Object) -> Blockers {
    let (id, ready, stalled) =
        (object.id(), condition(object, "Ready"), condition(object, "Stalled"));
    let health = examiner
        .live
        .snapshot
        .unready
        .get(&id)
        .map(|health| format!("{id}: {health}"))
        .unwrap_or_default();
    let detailed =
        object.at("status.message").non_empty().map(|detail| format!("{health}: {detail}"));
    let message =
        if is_false(ready) { reason_and_message(ready) } else { detailed.unwrap_or(health) };
    let owns = |child: &&Object| {
        let mut owners = child.at("metadata.ownerReferences").items().iter();
        child.namespace() == id.namespace
            && owners
                .any(|owner| owner["kind"].text() == id.kind && owner["name"].text() == id.name)
    };
    let children = examiner.live.objects().filter(owns).map(|child| {
        Need::declared(
            Fact::Ready(child.id()),
            Relation::Owns.between(&id, child.id()),
            object.place(),
        )
    });
    let sure = examiner.inferred(object).into_iter().filter(|need| need.doubt().is_none());
    let needs = sure
        .chain(messages::needs(examiner.live, object, &message))
        .chain(children)
        .chain(backend_needs(examiner, object));
    Blockers::waiting(examiner.unmet(needs, &message), || match () {
        _ if is_true(stalled) => Issue::of(object, Condition::Stalled, Reason::OperatorGaveUp)
            .with_message(&reason_and_message(stalled)),
        // Operators say Ready=False both while they work and when they fail.
        _ => examiner.in_progress(object, Condition::NotReady).with_message(&message),
    })
}

/// The backends that are down, of the webhooks in `configuration` that fail closed.
pub(super) fn backend_needs(examiner: &Examiner, configuration: &Object) -> Vec<Need> {
    let webhooks = configuration["webhooks"].items().iter();
    let closed = webhooks.filter(|webhook| webhook["failurePolicy"].text() != "Ignore");
    let needs = closed.filter_map(|webhook| {
        let service = webhook.at("clientConfig.service");
        let id =
            ObjectId::new("", "Service", service["namespace"].text(), service["name"].non_empty()?);
        let statement = Relation::FailsClosedOn.between(configuration.id(), &id);
        Some(Need::inferred(
            NeedKind::Webhook,
            Fact::Reached(Milestone::Usable, id),
            statement,
            &service.origin,
        ))
    });
    examiner.unmet(needs, "")
}
