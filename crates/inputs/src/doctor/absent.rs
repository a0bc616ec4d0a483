//! What does not exist or does not answer, and who would bring it.

use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{CauseKind, Class, Doubt, Fact, Link, Milestone, Need, Step, Supply, Yield};
use groundup_needs::{default_class, runs_pods};
use groundup_report::wording;

use super::end::{Answer, End, Outlook};
use super::examiner::Examiner;
use super::live::has_labels;
use super::words::sentence;
use super::{argo, next, units, workloads};
use crate::flux::{HELM, KUSTOMIZE};

impl Examiner<'_> {
    pub(super) fn absent(&self, fact: &Fact) -> Answer {
        let made =
            fact.object().filter(|_| matches!(fact, Fact::Exists(_))).and_then(|id| self.maker(id));
        let from_maker = made.map(|maker| {
            Need::declared(
                Fact::Ready(maker.clone()),
                Supply::Produced.by(maker).of(fact),
                &self.place(maker),
            )
        });
        let mut needs = self.open(from_maker.clone(), "");
        if needs.is_empty() {
            needs = self.ways_to(fact);
        }
        let end = || {
            let suppliers = self.declared.into_iter().flat_map(|it| it.suppliers(fact));
            let mut promises = suppliers.filter_map(|(_, yielded)| yielded.link.clone());
            let promise = from_maker.and_then(|it| it.link).or_else(|| promises.next());
            missing(fact, promise)
        };
        Answer { any: true, ..Answer::waiting(needs, end) }
    }

    /// A Service that does not answer.
    pub(super) fn service(&self, fact: &Fact, service: &Object) -> Answer {
        let selector = service.at("spec.selector");
        let serves = |it: &&Object| {
            it.namespace() == service.namespace()
                && runs_pods(&it.id())
                && !workloads::is_no_patient(self.live, it)
                && has_labels(
                    selector,
                    if it.kind() == "Pod" { it } else { it.at("spec.template") },
                )
        };
        let servers = self.live.objects().filter(serves).map(|server| {
            let text = format!("{} is served by {}", service.id(), server.id());
            Need::declared(Fact::Ready(server.id()), sentence(text), &selector.origin)
        });
        match self.open(servers, "") {
            needs if needs.is_empty() => self.absent(fact),
            needs => Answer { needs, any: true, end: None },
        }
    }

    /// For each step of the repository that supplies `fact`, what holds that step back.
    pub(super) fn ways_to(&self, fact: &Fact) -> Vec<Need> {
        let suppliers = self.declared.into_iter().flat_map(|it| it.suppliers(fact));
        let way = |(step, yielded): (&Step, &Yield)| {
            let obstacle = Need::structural(self.obstacle(step, fact)?);
            // Only a Kustomization's status tells how far it has come.
            let is_vague = obstacle
                .fact
                .object()
                .is_some_and(|id| units::is_unit(id) && id.group != KUSTOMIZE);
            let doubt = is_vague.then_some(Doubt::UnknownProgress);
            Some(Need { link: yielded.link.clone(), ..obstacle }.doubted(doubt))
        };
        self.open(suppliers.filter_map(way), "")
    }

    fn obstacle(&self, step: &Step, wanted: &Fact) -> Option<Fact> {
        let unit = &self.declared?.graph.unit(step.unit?).id;
        let is_open = |fact: &&Fact| *fact != wanted && self.live.holds(fact) == Some(false);
        let is_the_units_own = step.yields.iter().any(|it| matches!(it.fact, Fact::Stage(..)));
        let acting =
            step.yields.iter().map(|it| &it.fact).filter(|it| matches!(it, Fact::Ready(_)));
        let needed = step.needs.iter().filter(|it| it.unmet.blocks()).map(|it| &it.fact);
        let direct = acting.chain(needed).find(is_open).filter(|_| !is_the_units_own);
        // A unit that has applied all is no obstacle to an object that is still absent.
        let is_through = self.live.get(unit).is_some_and(|it| match it.group() {
            KUSTOMIZE => self.has_applied(it),
            HELM => {
                !is_the_units_own
                    && matches!(wanted, Fact::Exists(_))
                    && self.live.members(unit).next().is_some()
            }
            _ => argo::is_synced(it) && matches!(wanted, Fact::Exists(_)),
        });
        direct.cloned().or_else(|| (!is_through).then(|| Fact::Ready(unit.clone())))
    }

    fn maker(&self, id: &ObjectId) -> Option<&ObjectId> {
        let products = |object: &Object| {
            let (maker, made) = (object.id(), self.catalogue.products(object));
            made.into_iter().map(move |it| (it.id(), maker.clone()))
        };
        self.makers.get_or_init(|| self.live.objects().flat_map(products).collect()).get(id)
    }
}

/// `promise` says where it should have come from.
fn missing(fact: &Fact, promise: Option<Link>) -> End {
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
    let lacks_an_engine =
        fact.object().is_some_and(|id| units::is_unit(id) && id.name == id.namespace);
    End {
        subject: None,
        kind: CauseKind::Of(Class::Missing),
        outlook: Outlook::Standing("nothing has brought it".into()),
        link,
        said: None,
        next: if lacks_an_engine {
            Some(next::command(&["flux", "check"]))
        } else {
            next::look_for(fact)
        },
    }
}
