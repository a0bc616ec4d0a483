//! `service`: addresses that the cluster itself answers.

use groundup_manifest::secret::{self, expose};
use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{Doubt, Fact, Link, Milestone, Need, NeedKind, Relation, Step, Term, Yield};

use crate::inventory::Inventory;
use crate::owner::{Owner, Subject};
use crate::{pods, selector};

/// That a request to the Service is answered.
pub fn answers(service: ObjectId) -> Fact {
    Fact::Reached(Milestone::Usable, service)
}

/// A Service answers once any workload that it selects is ready, or at once if it selects by no
/// labels.
pub(crate) fn steps(
    inventory: &Inventory,
    id: &ObjectId,
    service: &Object,
    owner: &Owner,
) -> Vec<Step> {
    if !id.is("", "Service") {
        return Vec::new();
    }
    let selector = service.at("spec.selector");
    let eager = service.at("spec.publishNotReadyAddresses").is_true();
    let mut steps: Vec<Step> = servers(inventory, service)
        .map(|server| if eager { Fact::Exists(server.id()) } else { Fact::Ready(server.id()) })
        .map(|pods| served_by(id, pods, &selector.origin, owner))
        .collect();
    if selector.entries().next().is_none() {
        let unbacked = Step::of(owner.unit).after(Fact::Exists(id.clone()));
        steps.push(unbacked.yielding([answers(id.clone())]).promptly());
    }
    steps
}

/// The workloads whose pods `service` selects.
pub(crate) fn servers<'a>(
    inventory: &'a Inventory,
    service: &'a Object,
) -> impl Iterator<Item = &'a Object> {
    let selector = service.at("spec.selector");
    inventory.servers_in(service.namespace()).filter(|server| {
        selector.entries().next().is_some()
            && selector::has_all(selector, pods::template(server).at("metadata.labels"))
    })
}

/// The step by which a Service answers once `pods` holds.
pub(crate) fn served_by(service: &ObjectId, pods: Fact, origin: &Origin, owner: &Owner) -> Step {
    let link = Link::new(Relation::ServedBy.between(service, &pods), origin);
    let step = Step::of(owner.unit).after(Fact::Exists(service.clone())).after(pods);
    step.yielding([Yield::shown(answers(service.clone()), link)]).promptly()
}

pub(crate) fn address_need(
    inventory: &Inventory,
    subject: Subject,
    relation: Relation,
    address: &str,
    origin: &Origin,
) -> Option<Need> {
    let host = &*secret::map(address, |address| host(address).into());
    let served = |name: &str| {
        inventory
            .hosts
            .iter()
            .any(|host| secret::same(host, name))
            .then(|| Fact::Answers(name.into()))
    };
    let need = |fact| {
        let statement = relation.clone().between(subject.id, Term::Name(host.into()));
        Need::inferred(NeedKind::Service, fact, statement, origin)
    };
    let by_wildcard = || {
        let fact = served(&format!("*.{}", expose(host).split_once('.')?.1))?;
        Some(need(fact).doubted(Some(Doubt::WildcardHost)))
    };
    served(host)
        .or_else(|| service_at(inventory, host, subject.namespace).map(answers))
        .map(need)
        .or_else(by_wildcard)
}

/// The Service that cluster DNS finds for `host`, from a pod in `namespace`.
fn service_at(inventory: &Inventory, host: &str, namespace: &str) -> Option<ObjectId> {
    let service = |name, namespace| ObjectId::new("", "Service", namespace, name);
    let label = |at: usize| secret::map(host, |host| host.split('.').nth(at).unwrap_or("").into());
    let labels: Vec<String> = (0..expose(host).split('.').count()).map(label).collect();
    let values: Vec<_> = labels.iter().map(|label| expose(label)).collect();
    // Only the names stay marked.
    let parts =
        labels.iter().zip(&values).map(|(label, value)| if value == "svc" { "svc" } else { label });
    match *parts.collect::<Vec<_>>() {
        [name, namespace, "svc", ..] | [_, name, namespace, "svc", ..] => {
            Some(service(name, namespace))
        }
        [name, namespace] => {
            Some(service(name, namespace)).filter(|id| inventory.get(id).is_some())
        }
        [name] => Some(service(name, namespace)).filter(|id| inventory.get(id).is_some()),
        _ => None,
    }
}

/// The host of a URL, an image, an scp-style Git address or a bare `host:port`. Unknown values are
/// kept whole, which is why no URL parser will do.
pub(crate) fn host(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = &rest[..outside_symbols(rest, '/').unwrap_or(rest.len())];
    let host = authority.rsplit_once('@').map_or(authority, |(_, host)| host);
    &host[..outside_symbols(host, ':').unwrap_or(host.len())]
}

fn outside_symbols(text: &str, wanted: char) -> Option<usize> {
    let mut depth = 0;
    text.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == wanted && depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::host;

    #[test]
    fn a_host_is_found_in_any_spelling() {
        assert_eq!(host("https://user:word@git.example.com:3000/a/b"), "git.example.com");
        assert_eq!(host("git@git.example.com:team/fleet.git"), "git.example.com");
        assert_eq!(host("oci://registry.${DOMAIN/./-}/charts"), "registry.${DOMAIN/./-}");
        assert_eq!(host("db.data:5432"), "db.data");
    }
}
