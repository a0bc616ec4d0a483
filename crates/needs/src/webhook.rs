//! `webhook`: a registered webhook whose backend is down refuses writes, and an injector that comes
//! late misses pods.

use groundup_manifest::{GroupKind, Node, Object, ObjectId};
use groundup_model::{Fact, Need, NeedKind, Unmet};

use crate::owner::Subject;
use crate::{Inventory, namespace, selector, service};

const GROUP: &str = "admissionregistration.k8s.io";

/// One entry of a webhook configuration.
pub(crate) struct Webhook {
    configuration: ObjectId,
    spec: Node,
}

/// A creation, as a webhook's rules see it.
struct Request<'a> {
    group: &'a str,
    version: &'a str,
    resource: &'a str,
    labels: &'a Node,
    /// The namespace whose labels count: its own for a Namespace, and none if cluster-scoped.
    namespace: &'a str,
    cluster_scoped: bool,
}

impl Webhook {
    pub(crate) fn all_in(object: &Object) -> Vec<Self> {
        if object.group() != GROUP {
            return Vec::new();
        }
        let configuration = object.group_kind().named("", object.name());
        let webhooks = object["webhooks"].items().iter().cloned();
        webhooks.map(|spec| Self { configuration: configuration.clone(), spec }).collect()
    }

    pub(crate) fn mutates_pods(&self) -> bool {
        self.configuration.kind.starts_with("Mutating")
            && self.spec["rules"].items().iter().any(|rule| lists(&rule["resources"], "pods"))
    }

    fn covers(&self, inventory: &Inventory, request: &Request) -> bool {
        let any_version = self.spec["matchPolicy"].text() != "Exact";
        let other_scope = if request.cluster_scoped { "Namespaced" } else { "Cluster" };
        let matches = |rule: &Node| {
            lists(&rule["apiGroups"], request.group)
                && lists(&rule["resources"], request.resource)
                && lists(&rule["operations"], "CREATE")
                && (any_version || lists(&rule["apiVersions"], request.version))
                && rule["scope"].text() != other_scope
        };
        let namespace_labels = || namespace::labels(inventory, request.namespace);
        self.spec["rules"].items().iter().any(matches)
            && selector::selects(&self.spec["objectSelector"], request.labels)
            && (request.namespace.is_empty()
                || selector::selects(&self.spec["namespaceSelector"], &namespace_labels()))
    }

    /// That the backend answers, once the webhook is registered.
    fn backend_need(&self, what: &str, at: &Node) -> Option<Need> {
        let backend = self.spec.at("clientConfig.service");
        let service =
            ObjectId::new("", "Service", backend["namespace"].text(), backend["name"].non_empty()?);
        if self.spec["failurePolicy"].text() == "Ignore" {
            return None;
        }
        let name = self.spec["name"].text();
        let text = format!("{what} must pass {}, which fails closed", self.configuration);
        let conditional = !self.spec["matchConditions"].items().is_empty();
        let need = Need::inferred(NeedKind::Webhook, service::answers(service), text, &at.origin)
            .once(Fact::Exists(self.configuration.clone()))
            .showing(format!("failed calling webhook \"{name}\""));
        Some(need.doubted(conditional.then_some("the webhook's matchConditions are not evaluated")))
    }

    /// That the webhook is registered, if the pods or their namespace ask for it by a label.
    fn injection_need(&self, subject: Subject, at: &Node) -> Option<Need> {
        let selectors = [&self.spec["namespaceSelector"], &self.spec["objectSelector"]];
        if !self.mutates_pods() || !selectors.into_iter().any(selector::is_opt_in) {
            return None;
        }
        let registered = Fact::Exists(self.configuration.clone());
        let need = subject.needs(
            NeedKind::Webhook,
            "is labelled for injection by",
            registered,
            &at.origin,
        );
        Some(
            need.if_unmet(Unmet::CarriesOn)
                .showing("its pods start without what the webhook injects"),
        )
    }
}

pub(crate) fn write_needs(inventory: &Inventory, id: &ObjectId, object: &Object) -> Vec<Need> {
    // The API server exempts the configurations themselves, so that they can be removed.
    if inventory.webhooks.is_empty() || id.group == GROUP {
        return Vec::new();
    }
    let request = Request {
        group: &id.group,
        version: object.version(),
        resource: &inventory.plural(&GroupKind::new(&id.group, &id.kind)),
        labels: object.at("metadata.labels"),
        namespace: if id.is("", "Namespace") { &id.name } else { &id.namespace },
        cluster_scoped: id.namespace.is_empty(),
    };
    let covering = inventory.webhooks.iter().filter(|webhook| webhook.covers(inventory, &request));
    covering
        .filter_map(|webhook| webhook.backend_need(&id.to_string(), object.at("metadata.name")))
        .collect()
}

/// A write at any version but the stored one goes through the CRD's conversion webhook, if it has one.
pub(crate) fn conversion_need(
    inventory: &Inventory,
    id: &ObjectId,
    object: &Object,
) -> Option<Need> {
    let name = format!("{}.{}", inventory.plural(&id.group_kind()), id.group);
    let crd = inventory.get(&ObjectId::new(
        "apiextensions.k8s.io",
        "CustomResourceDefinition",
        "",
        &name,
    ))?;
    let backend = crd.at("spec.conversion.webhook.clientConfig.service");
    let service =
        ObjectId::new("", "Service", backend["namespace"].text(), backend["name"].non_empty()?);
    let stored = crd
        .at("spec.versions")
        .items()
        .iter()
        .find(|version| version["storage"].is_true())?["name"]
        .text();
    let text =
        || format!("{id} must be converted from {} to {stored} by {service}", object.version());
    let need = || {
        Need::inferred(
            NeedKind::Webhook,
            service::answers(service.clone()),
            text(),
            &object["apiVersion"].origin,
        )
    };
    (stored != object.version()).then(|| need().showing("conversion webhook failed"))
}

/// What the pods of `template` need. Engines write a set's webhooks after its workloads, so those
/// `beside` it are not in the way.
pub(crate) fn pod_needs(
    inventory: &Inventory,
    subject: Subject,
    template: &Node,
    beside: &[Object],
) -> Vec<Need> {
    let request = Request {
        group: "",
        version: "v1",
        resource: "pods",
        labels: template.at("metadata.labels"),
        namespace: subject.namespace,
        cluster_scoped: false,
    };
    let is_beside = |webhook: &Webhook| {
        let configuration = &webhook.configuration;
        beside.iter().any(|it| it.is(GROUP, &configuration.kind) && it.name() == configuration.name)
    };
    let covering =
        inventory.webhooks.iter().filter(|it| it.covers(inventory, &request) && !is_beside(it));
    let needs = covering.flat_map(|webhook| {
        let pods = format!("each pod of {}", subject.id);
        [webhook.backend_need(&pods, template), webhook.injection_need(subject, template)]
    });
    needs.flatten().collect()
}

fn lists(list: &Node, wanted: &str) -> bool {
    list.items().iter().any(|item| item.text() == wanted || matches!(item.text(), "*" | "*/*"))
}
