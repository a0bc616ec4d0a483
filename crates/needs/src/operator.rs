//! What the catalogue says that operators and the pods of charts need and make.

use groundup_manifest::{Node, Object, ObjectId, Origin};
use groundup_model::{Absent, Api, Fact, Need, NeedKind, Step, Unmet, Yield};

use crate::catalogue::{Want, WantKind};
use crate::owner::Subject;
use crate::{Inventory, Outline, Owner, admission, config_need, network, pod_security, service};
use crate::{storage, webhook, workload};

const CONTROLLER: &str = "controller ";

/// That a name which catalogue entries provide holds.
pub fn provided(name: &str) -> Fact {
    Fact::Provided(match name {
        network::LOAD_BALANCER => "a LoadBalancer address".into(),
        name => format!("{CONTROLLER}{name}").into(),
    })
}

/// The name that `fact` is about, if it is a controller's.
pub(crate) fn provided_name(fact: &Fact) -> Option<&str> {
    let Fact::Provided(what) = fact else { return None };
    what.strip_prefix(CONTROLLER)
}

/// That all the pods of a release are ready.
pub fn release_pods(release: &ObjectId) -> Fact {
    Fact::Reached("the pods of", release.clone())
}

impl Inventory<'_> {
    /// How the pods of a release come up, in `namespace`, once `created` holds, and what they then do.
    /// The catalogue's needs and the workloads among the outline's objects count together.
    pub fn release_steps(
        &self,
        release: &ObjectId,
        namespace: &str,
        outline: &Outline,
        created: &Fact,
        owner: &Owner,
        origin: &Origin,
    ) -> Vec<Step> {
        let subject = Subject { id: release, namespace };
        let pods = release_pods(release);
        let mut needs = wanted(self, subject, &outline.wants);
        // The catalogue counts a chart's workloads as one, and cannot tell which of them waits for which.
        let services = || outline.objects.iter().filter(|it| it.is("", "Service"));
        needs.retain(|need| !services().any(|own| need.fact == service::answers(own.id())));
        let preinstalled = outline.network.then_some(
            "a cluster has its network before Flux runs, so this chart may be installed already",
        );
        // A Secret that a hook or pod makes is for the release's own pods, and so does not wait for them.
        let (early, late): (Vec<_>, Vec<_>) =
            outline.made_at_run_time.iter().partition(|it| it.is("", "Secret"));
        let early = early.into_iter().flat_map(|made| self.write_yields(made, owner));
        let made = late.into_iter().flat_map(|made| self.write_yields(made, owner));
        let made =
            made.map(|it| Yield { link: it.link.map(|link| link.doubted(preinstalled)), ..it });
        let mut steps = Vec::from_iter(storage::consumption(&needs, created.clone(), owner));

        let servers = outline.objects.iter().map(|object| self.id(object));
        let servers: Vec<_> =
            servers.filter(|id| workload::runs_pods(id) && id.kind != "Job").collect();
        if servers.is_empty() && outline.has_unlisted_pods() {
            needs.extend(webhook::unlabelled_pod_needs(self, subject, origin, &outline.objects));
        }
        let run = Step::of(owner.unit)
            .after(created.clone())
            .needing(needs.into_iter().map(|need| owner.owns(need)))
            .needing(servers.iter().map(|id| Need::structural(Fact::Ready(id.clone()))))
            .yielding([pods.clone()])
            .yielding(provisions(&outline.provides, owner, origin))
            .yielding(made);
        steps.extend([run, Step::of(owner.unit).after(created.clone()).yielding(early).promptly()]);

        for object in &outline.objects {
            if object.is("", "Service")
                && object.at("spec.selector").is_null()
                && servers.is_empty()
            {
                let id = self.id(object);
                let own = self.aftermath(object, owner, &outline.objects).into_iter();
                steps.extend(own.filter(|step| {
                    step.yields.iter().all(|it| it.fact != service::answers(id.clone()))
                }));
                steps.push(service::served_by(&id, pods.clone(), object.place(), owner));
            } else {
                steps.extend(self.aftermath(object, owner, &outline.objects));
            }
        }
        steps
    }
}

/// An operator acts on `object`, and so on with what it makes, for `generations`.
pub(crate) fn steps(
    inventory: &Inventory,
    id: &ObjectId,
    object: &Object,
    owner: &Owner,
    generations: usize,
) -> Vec<Step> {
    let Some(reaction) = inventory.reaction(object).filter(|_| generations > 0) else {
        return Vec::new();
    };
    let undecided = reaction.undecided.then(|| "it turns on a value that is unknown".to_owned());
    let maker = Owner {
        provenance: format!("comes from {id}"),
        doubt: owner.doubt.clone().or(undecided),
        ..owner.patient()
    };
    let operator = reaction.operator.as_ref().map(|name| {
        let running = provided(name);
        Subject::of(id)
            .needs(NeedKind::Other, "is handled by", running, object.place())
            .if_unmet(Unmet::Waits)
    });
    let kinds = reaction.objects.iter().filter_map(|made| {
        let text = format!("the operator creates a {} for {id}", made.kind());
        inventory.api_need(Api::of(made), text, &made["kind"].origin)
    });
    let needs = wanted(inventory, Subject::of(id), &reaction.wants);
    let exists = Fact::Exists(id.clone());
    let consumption = storage::consumption(&needs, exists.clone(), &maker);
    let act = Step::of(owner.unit)
        .after(exists)
        .needing(operator.into_iter().chain(needs).chain(kinds).map(|need| maker.owns(need)))
        .yielding([Fact::Ready(id.clone())])
        .yielding(provisions(&reaction.provides, &maker, object.place()))
        .yielding(reaction.objects.iter().flat_map(|made| inventory.write_yields(made, &maker)));
    let made = reaction.objects.iter();
    let onward =
        made.flat_map(|made| inventory.aftermath_within(made, &maker, &[], generations - 1));
    [act.promptly()].into_iter().chain(consumption).chain(onward).collect()
}

fn provisions(names: &[String], owner: &Owner, origin: &Origin) -> Vec<Yield> {
    let facts = names.iter().map(|name| provided(name));
    facts.map(|fact| Yield::shown(fact.clone(), owner.supplies(fact, origin))).collect()
}

fn wanted(inventory: &Inventory, subject: Subject, wants: &[Want]) -> Vec<Need> {
    let needs = |want: &Want| {
        let subject = Subject {
            namespace: want.namespace.as_deref().unwrap_or(subject.namespace),
            ..subject
        };
        let needs = needs_of(inventory, subject, want.kind, &want.value).into_iter();
        let optional = |need: Need| match &want.otherwise {
            Some(loss) => need.if_unmet(Unmet::CatchesUp).showing(loss),
            None => need,
        };
        needs.map(optional).collect::<Vec<_>>()
    };
    wants.iter().flat_map(needs).collect()
}

fn needs_of(inventory: &Inventory, subject: Subject, kind: WantKind, value: &Node) -> Vec<Need> {
    let origin = &value.origin;
    let config = |kind| config_need(subject.id, "reads", kind, subject.namespace, value);
    Vec::from_iter(match kind {
        WantKind::Secret => config("Secret"),
        WantKind::ConfigMap => config("ConfigMap"),
        WantKind::ServiceAccount => admission::service_account(subject, value),
        WantKind::PriorityClass => admission::priority_class(subject, value),
        WantKind::PodSecurity => pod_security::of_level(inventory, subject, value),
        WantKind::Claim => storage::mount(subject, value),
        WantKind::StorageClass if value.as_str().is_none_or(|name| name == "-") => None,
        WantKind::StorageClass => return storage::of_class(inventory, subject, value),
        WantKind::Pod => return workload::of_pod(inventory, subject, value, false),
        WantKind::Container => {
            let pod =
                Node::mapping([("containers", Node::sequence([value.clone()], origin))], origin);
            return workload::of_pod(inventory, subject, &pod, false);
        }
        WantKind::Api => {
            let api = Api::parse(value.text());
            let text = format!("{} makes its operator use {api}", subject.id);
            inventory.api_need(api, text, origin)
        }
        WantKind::Address => {
            service::address_need(inventory, subject, "connects to", value.text(), origin)
        }
        WantKind::Provided => {
            let kind = if value.text() == network::LOAD_BALANCER {
                NeedKind::Network
            } else {
                NeedKind::Other
            };
            Some(
                subject.needs(kind, "needs", provided(value.text()), origin).if_unmet(Unmet::Waits),
            )
        }
        WantKind::Exists | WantKind::Ready => {
            reference(inventory, subject, value, kind == WantKind::Ready)
        }
    })
}

fn reference(
    inventory: &Inventory,
    subject: Subject,
    reference: &Node,
    ready: bool,
) -> Option<Need> {
    let (group, name) = (reference["group"].text(), &reference["name"]);
    let namespace = reference["namespace"].non_empty().unwrap_or(subject.namespace);
    let id = inventory.canonical(ObjectId::new(
        group,
        reference["kind"].text(),
        namespace,
        name.non_empty()?,
    ));
    let kind = if group == network::GATEWAY_API { NeedKind::Network } else { NeedKind::Other };
    let fact = if ready { inventory.readiness(id) } else { Fact::Exists(id) };
    Some(subject.needs(kind, "refers to", fact, &name.origin).if_absent(Absent::Prerequisite))
}
