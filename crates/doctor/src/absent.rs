//! What does not exist or does not answer, and what would supply it.

use groundup_engine::live::workloads::is_finished_or_owned;
use groundup_engine::live::{Blockers, Issue, Live, has_labels, kubectl};
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{
    Addendum, CauseKind, Class, Doubt, Fact, Link, Need, Reason, Relation, Step, Supply, Term,
    Yield,
};
use groundup_needs::runs_pods;

use crate::context::Context;

pub(super) fn absent(context: &Context, fact: &Fact) -> Blockers {
    let made =
        fact.object().filter(|_| matches!(fact, Fact::Exists(_))).and_then(|id| context.maker(id));
    let from_maker = made.map(|maker| {
        Need::declared(
            Fact::Ready(maker.clone()),
            Supply::Produced.by(maker).of(fact),
            &context.place(maker),
        )
    });
    let mut needs = context.examiner.unmet(from_maker.clone(), "");
    if needs.is_empty() {
        needs = supplier_blockers(context, fact);
    }
    let issue = || {
        let suppliers = context.declared.into_iter().flat_map(|declared| declared.suppliers(fact));
        let mut provenances = suppliers.filter_map(|(_, yielded)| yielded.link.clone());
        let provenance = from_maker.and_then(|need| need.link).or_else(|| provenances.next());
        missing(context.live, fact, provenance)
    };
    Blockers { any_suffices: true, ..Blockers::waiting(needs, issue) }
}

/// A Service that does not answer.
pub(super) fn service(context: &Context, fact: &Fact, service: &Object) -> Blockers {
    let selector = service.at("spec.selector");
    let serves = |object: &&Object| {
        object.namespace() == service.namespace()
            && runs_pods(&object.id())
            && !is_finished_or_owned(context.live, object)
            && has_labels(
                selector,
                if object.kind() == "Pod" { object } else { object.at("spec.template") },
            )
    };
    let servers = context.live.objects().filter(serves).map(|server| {
        let statement = Relation::ServedBy.between(service.id(), server.id());
        Need::declared(Fact::Ready(server.id()), statement, &selector.origin)
    });
    match context.examiner.unmet(servers, "") {
        needs if needs.is_empty() => absent(context, fact),
        needs => Blockers { needs, any_suffices: true, issue: None },
    }
}

/// For each step of the repository that supplies `fact`, what holds that step back.
pub(super) fn supplier_blockers(context: &Context, fact: &Fact) -> Vec<Need> {
    let suppliers = context.declared.into_iter().flat_map(|declared| declared.suppliers(fact));
    let way = |(step, yielded): (&Step, &Yield)| {
        let obstacle = Need::structural(obstacle(context, step, fact)?);
        let hides_progress = |id: &ObjectId| {
            context.live.controllers(id).is_some_and(|controllers| {
                controllers.is_unit(id) && !controllers.reports_progress(id)
            })
        };
        let is_vague = obstacle.fact.object().is_some_and(hides_progress);
        let doubt = is_vague.then_some(Doubt::UnknownProgress);
        Some(Need { link: yielded.link.clone(), ..obstacle }.doubted(doubt))
    };
    context.examiner.unmet(suppliers.filter_map(way), "")
}

fn obstacle(context: &Context, step: &Step, wanted: &Fact) -> Option<Fact> {
    let unit = &context.declared?.graph.unit(step.unit?).id;
    let is_unmet = |fact: &&Fact| *fact != wanted && context.live.holds(fact) == Some(false);
    let is_the_units_own =
        step.yields.iter().any(|yielded| matches!(yielded.fact, Fact::Stage(..)));
    let acting = step
        .yields
        .iter()
        .map(|yielded| &yielded.fact)
        .filter(|fact| matches!(fact, Fact::Ready(_)));
    let needed = step.needs.iter().filter(|need| need.unmet.blocks()).map(|need| &need.fact);
    let direct = acting.chain(needed).find(is_unmet).filter(|_| !is_the_units_own);
    // A unit that has applied all is no obstacle to an object that is still absent.
    let seen = context.live.get(unit).zip(context.live.controllers(unit));
    let has_applied_all = seen.is_some_and(|(seen, controllers)| {
        controllers.is_past(context.live, seen, wanted, is_the_units_own)
    });
    direct.cloned().or_else(|| (!has_applied_all).then(|| Fact::Ready(unit.clone())))
}

/// `provenance` says where it should have come from.
fn missing(live: &Live, fact: &Fact, provenance: Option<Link>) -> Issue {
    let absence = Relation::Absent.about(Term::Fact(fact.clone()));
    let link = match provenance {
        Some(provenance) => {
            Link::new(absence.adding(Addendum::Despite(provenance.statement)), &provenance.origin)
        }
        None => Link::new(absence, &Origin::default()),
    };
    let self_check = fact.object().and_then(|id| live.controllers(id)?.self_check(id));
    Issue {
        subject: None,
        kind: CauseKind::Of(Class::Missing),
        reason: Reason::NotSupplied,
        link,
        message: None,
        next: self_check.or_else(|| kubectl::look_for(fact)),
    }
}
