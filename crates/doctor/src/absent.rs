//! What does not exist or does not answer, and who would bring it.

use groundup_engine::live::messages::sentence;
use groundup_engine::live::workloads::is_over_or_owned;
use groundup_engine::live::{Answer, End, Live, Outlook, has_labels, next};
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{CauseKind, Class, Doubt, Fact, Link, Milestone, Need, Step, Supply, Yield};
use groundup_needs::{default_class, runs_pods};
use groundup_report::wording;

use crate::inquiry::Inquiry;

pub(super) fn absent(inquiry: &Inquiry, fact: &Fact) -> Answer {
    let made =
        fact.object().filter(|_| matches!(fact, Fact::Exists(_))).and_then(|id| inquiry.maker(id));
    let from_maker = made.map(|maker| {
        Need::declared(
            Fact::Ready(maker.clone()),
            Supply::Produced.by(maker).of(fact),
            &inquiry.place(maker),
        )
    });
    let mut needs = inquiry.examiner.open(from_maker.clone(), "");
    if needs.is_empty() {
        needs = ways_to(inquiry, fact);
    }
    let end = || {
        let suppliers = inquiry.declared.into_iter().flat_map(|it| it.suppliers(fact));
        let mut promises = suppliers.filter_map(|(_, yielded)| yielded.link.clone());
        let promise = from_maker.and_then(|it| it.link).or_else(|| promises.next());
        missing(inquiry.live, fact, promise)
    };
    Answer { any: true, ..Answer::waiting(needs, end) }
}

/// A Service that does not answer.
pub(super) fn service(inquiry: &Inquiry, fact: &Fact, service: &Object) -> Answer {
    let selector = service.at("spec.selector");
    let serves = |it: &&Object| {
        it.namespace() == service.namespace()
            && runs_pods(&it.id())
            && !is_over_or_owned(inquiry.live, it)
            && has_labels(selector, if it.kind() == "Pod" { it } else { it.at("spec.template") })
    };
    let servers = inquiry.live.objects().filter(serves).map(|server| {
        let text = format!("{} is served by {}", service.id(), server.id());
        Need::declared(Fact::Ready(server.id()), sentence(text), &selector.origin)
    });
    match inquiry.examiner.open(servers, "") {
        needs if needs.is_empty() => absent(inquiry, fact),
        needs => Answer { needs, any: true, end: None },
    }
}

/// For each step of the repository that supplies `fact`, what holds that step back.
pub(super) fn ways_to(inquiry: &Inquiry, fact: &Fact) -> Vec<Need> {
    let suppliers = inquiry.declared.into_iter().flat_map(|it| it.suppliers(fact));
    let way = |(step, yielded): (&Step, &Yield)| {
        let obstacle = Need::structural(obstacle(inquiry, step, fact)?);
        let tells_nothing = |id: &ObjectId| {
            inquiry.live.controllers(id).is_some_and(|controllers| {
                controllers.is_unit(id) && !controllers.reports_progress(id)
            })
        };
        let is_vague = obstacle.fact.object().is_some_and(tells_nothing);
        let doubt = is_vague.then_some(Doubt::UnknownProgress);
        Some(Need { link: yielded.link.clone(), ..obstacle }.doubted(doubt))
    };
    inquiry.examiner.open(suppliers.filter_map(way), "")
}

fn obstacle(inquiry: &Inquiry, step: &Step, wanted: &Fact) -> Option<Fact> {
    let unit = &inquiry.declared?.graph.unit(step.unit?).id;
    let is_open = |fact: &&Fact| *fact != wanted && inquiry.live.holds(fact) == Some(false);
    let is_the_units_own = step.yields.iter().any(|it| matches!(it.fact, Fact::Stage(..)));
    let acting = step.yields.iter().map(|it| &it.fact).filter(|it| matches!(it, Fact::Ready(_)));
    let needed = step.needs.iter().filter(|it| it.unmet.blocks()).map(|it| &it.fact);
    let direct = acting.chain(needed).find(is_open).filter(|_| !is_the_units_own);
    // A unit that has applied all is no obstacle to an object that is still absent.
    let seen = inquiry.live.get(unit).zip(inquiry.live.controllers(unit));
    let is_through = seen.is_some_and(|(seen, controllers)| {
        controllers.is_past(inquiry.live, seen, wanted, is_the_units_own)
    });
    direct.cloned().or_else(|| (!is_through).then(|| Fact::Ready(unit.clone())))
}

/// `promise` says where it should have come from.
fn missing(live: &Live, fact: &Fact, promise: Option<Link>) -> End {
    let what = wording::fact(fact);
    let state = match fact {
        Fact::Exists(_) => format!("{what} does not exist"),
        Fact::Served(_) => format!("{what} is not served"),
        Fact::Reached(Milestone::Usable, _) => format!("{what} has no ready pod"),
        Fact::Reached(_, id) if id.is("", "Namespace") => format!("{id} does not admit such pods"),
        Fact::Reached(_, id) => format!("no pod mounts {id}"),
        _ if *fact == default_class() => "no StorageClass is the default".into(),
        _ => format!("there is no sign of {what}"),
    };
    let link = match promise {
        Some(promise) => Link::new(
            sentence(format!("{state}, though {}", wording::link(&promise))),
            &promise.origin,
        ),
        None => Link::new(sentence(state), &Origin::default()),
    };
    let self_check = fact.object().and_then(|id| live.controllers(id)?.self_check(id));
    End {
        subject: None,
        kind: CauseKind::Of(Class::Missing),
        outlook: Outlook::Standing("nothing has brought it".into()),
        link,
        said: None,
        next: self_check.or_else(|| next::look_for(fact)),
    }
}
