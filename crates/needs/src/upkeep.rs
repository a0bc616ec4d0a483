//! The objects that another needs to go on working: what it reads, and its operator with its RBAC.

use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{Supply, Unmet};
use rustc_hash::FxHashSet;

use crate::inventory::Inventory;
use crate::kinds::is_built_in;
use crate::owner::Owner;
use crate::pods::{runs_pods, template};
use crate::{admission, aftermath, controller, selector};

const RBAC: &str = "rbac.authorization.k8s.io";

/// The objects that `root` needs, directly or through others.
pub(crate) fn upkeep(inventory: &Inventory, root: &Object) -> Vec<ObjectId> {
    let (mut needed, mut seen) = (Vec::new(), FxHashSet::from_iter([inventory.id(root)]));
    let mut pending = vec![root];
    while let Some(object) = pending.pop() {
        for id in direct_upkeep(inventory, object) {
            if let Some(found) = inventory.get(&id).filter(|_| seen.insert(id.clone())) {
                pending.push(found);
                needed.push(id);
            }
        }
    }
    needed
}

fn direct_upkeep(inventory: &Inventory, object: &Object) -> Vec<ObjectId> {
    let owner = Owner {
        unit: None,
        provenance: Supply::Declared.into(),
        on_failure: Unmet::Retries,
        doubt: None,
    };
    let needs =
        aftermath::steps(inventory, object, &owner, &[]).into_iter().flat_map(|step| step.needs);
    let mut ids: Vec<ObjectId> = needs.filter_map(|need| need.fact.object().cloned()).collect();
    if runs_pods(&object.id()) {
        ids.extend(entry_points(inventory, object));
        ids.extend(account_and_roles(inventory, object.namespace(), account_of(object)));
    } else if !is_built_in(object.group()) {
        ids.extend(named_settings(inventory, object));
        for (controller, _) in controller::controllers(inventory, object) {
            ids.extend(operator_extras(inventory, &controller, object.namespace()));
            ids.push(controller);
        }
    }
    ids
}

/// The Services in front of a workload, and the webhooks that call them.
fn entry_points(inventory: &Inventory, workload: &Object) -> Vec<ObjectId> {
    let labels = template(workload).at("metadata.labels");
    let is_in_front = |service: &&Object| {
        let wanted = service.at("spec.selector");
        service.namespace() == workload.namespace()
            && wanted.entries().next().is_some()
            && selector::has_all(wanted, labels)
    };
    let mut ids: Vec<ObjectId> =
        inventory.of_kind("", "Service").filter(is_in_front).map(Object::id).collect();
    let is_served = |webhook: &Node| {
        let backend = webhook.at("clientConfig.service");
        let (namespace, name) = (backend["namespace"].text(), backend["name"].text());
        ids.contains(&ObjectId::new("", "Service", namespace, name))
    };
    let webhooks: Vec<ObjectId> =
        ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]
            .into_iter()
            .flat_map(|kind| inventory.of_kind("admissionregistration.k8s.io", kind))
            .filter(|configuration| configuration["webhooks"].items().iter().any(is_served))
            .map(|configuration| inventory.id(configuration))
            .collect();
    ids.extend(webhooks);
    ids
}

/// A ServiceAccount, its bindings, their roles, and the roles that those aggregate.
fn account_and_roles(inventory: &Inventory, namespace: &str, name: &str) -> Vec<ObjectId> {
    let mut ids = vec![ObjectId::new("", "ServiceAccount", namespace, name)];
    for binding in admission::bindings(inventory, namespace, name) {
        let (kind, role) = (binding.at("roleRef.kind").text(), binding.at("roleRef.name").text());
        let role = inventory.canonical(ObjectId::new(RBAC, kind, binding.namespace(), role));
        let selectors = inventory
            .get(&role)
            .map_or(&[][..], |role| role.at("aggregationRule.clusterRoleSelectors").items());
        let parts = inventory.of_kind(RBAC, "ClusterRole").filter(|part| {
            selectors.iter().any(|wanted| selector::selects(wanted, part.at("metadata.labels")))
        });
        ids.extend(parts.map(|part| inventory.id(part)).chain([inventory.id(binding), role]));
    }
    ids
}

/// The Secrets and ConfigMaps beside a resource whose names stand anywhere in its spec.
fn named_settings(inventory: &Inventory, resource: &Object) -> Vec<ObjectId> {
    let names: FxHashSet<&str> = resource["spec"].leaves().map(Node::text).collect();
    let beside = settings_in(inventory, resource.namespace());
    beside.filter(|found| names.contains(found.name())).map(Object::id).collect()
}

/// What an operator uses without naming it in its pod: settings that are named after it, and
/// accounts that no workload here has, for the pods that it starts.
fn operator_extras(inventory: &Inventory, operator: &ObjectId, namespace: &str) -> Vec<ObjectId> {
    let settings = settings_in(inventory, &operator.namespace);
    let settings = settings.filter(|found| found.name().starts_with(operator.name.as_str()));
    let taken: FxHashSet<(&str, &str)> = inventory
        .objects()
        .iter()
        .filter(|object| runs_pods(&object.id()) || object.is("batch", "CronJob"))
        .map(|workload| (workload.namespace(), account_of(workload)))
        .collect();
    let spare = inventory.of_kind("", "ServiceAccount").filter(|account| {
        [namespace, &operator.namespace].contains(&account.namespace())
            && !taken.contains(&(account.namespace(), account.name()))
    });
    let accounts =
        spare.flat_map(|account| account_and_roles(inventory, account.namespace(), account.name()));
    settings.map(Object::id).chain(accounts).collect()
}

fn settings_in<'s>(
    inventory: &'s Inventory,
    namespace: &'s str,
) -> impl Iterator<Item = &'s Object> {
    let all = inventory.of_kind("", "Secret").chain(inventory.of_kind("", "ConfigMap"));
    all.filter(move |object| object.namespace() == namespace)
}

fn account_of(workload: &Object) -> &str {
    template(workload).at("spec.serviceAccountName").non_empty().unwrap_or("default")
}
