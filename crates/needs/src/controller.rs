//! Which workloads act on a resource, and so must outlast its finalizers.

use groundup_manifest::{Node, Object, ObjectId};

use crate::{Inventory, admission, settle, workload};

const RBAC: &str = "rbac.authorization.k8s.io";

/// How a controller is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Its account may update the resource's kind, which a rule names.
    Rights,
    /// It is named as the resource's operator, or like one.
    Name,
}

impl Inventory<'_> {
    /// The workloads with the best claim to be the controller of `resource`.
    pub fn controllers(&self, resource: &Object) -> Vec<(ObjectId, Evidence)> {
        let servers =
            || workload::SERVERS.iter().flat_map(|(group, kind)| self.of_kind(group, kind));
        let known = |evidence, fits: &dyn Fn(&Object) -> bool| {
            Some(servers().filter(|it| fits(it)).map(|it| (it.id(), evidence)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let operator = self.reaction(resource).and_then(|it| it.operator);
        let sounds_like_one = |it: &Object| {
            ["operator", "controller", "manager"].iter().any(|word| it.name().contains(word))
        };
        known(Evidence::Rights, &|server| self.may_update(server, resource))
            .or_else(|| {
                known(Evidence::Name, &|server| {
                    operator.as_ref().is_some_and(|name| settle::is_named_as(name, server.name()))
                })
            })
            .or_else(|| {
                known(Evidence::Name, &sounds_like_one).filter(|_| {
                    operator.is_none() && self.ever_serves(&groundup_model::Api::of(resource))
                })
            })
            .unwrap_or_default()
    }

    fn may_update(&self, server: &Object, resource: &Object) -> bool {
        let account = workload::template(server)
            .at("spec.serviceAccountName")
            .non_empty()
            .unwrap_or("default");
        let plural = self.plural(&resource.group_kind());
        let has = |list: &Node, fits: &dyn Fn(&str) -> bool| {
            list.items().iter().any(|it| fits(it.text()))
        };
        let allows = |rule: &Node| {
            has(&rule["apiGroups"], &|it| it == resource.group())
                && has(&rule["resources"], &|it| it == "*" || it.split('/').next() == Some(&plural))
                && has(&rule["verbs"], &|it| matches!(it, "*" | "update" | "patch"))
        };
        admission::bindings(self, server.namespace(), account).any(|binding| {
            let role = &binding["roleRef"];
            let role =
                ObjectId::new(RBAC, role["kind"].text(), binding.namespace(), role["name"].text());
            self.get(&self.canonical(role))
                .is_some_and(|role| role["rules"].items().iter().any(allows))
        })
    }
}
